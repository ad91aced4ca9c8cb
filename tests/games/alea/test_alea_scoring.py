"""A16 to A19, and the worked example 5."""

import itertools
from functools import cache

import numpy as np
import pytest

import ludarium
from games.alea.alea_scene import Scene, alea
from ludarium.games.alea.rules.scoring import add_patrician, add_province, house, new_estate, new_housing
from ludarium.games.alea.rules.state import GREY, Card


def score(**estate):
    return Scene().owns(0, **estate).ended().scores[0]


def test_worked_example_5():
    estate = {
        "provinces": ["red 4", "red 1", "blue 2"],
        "patricians": ["red man 3", "red woman 2", "green man 3"],
        "tokens": 5,
    }
    assert score(**estate) == 13
    assert score(**estate, cards=["mandate_men"]) == 17


def test_a16_the_score_has_five_parts():
    state = Scene().owns(0, ["red 4"], ["red man 2"], ["triumph"], fortuna=[3, 2], tokens=3).ended()
    assert state.breakdown(0) == {"provinces": 4, "patricians": 2, "fortuna": 5, "senate": 3, "tokens": 1}
    assert state.scores == [15, 0, 0, 0]


@pytest.mark.parametrize(
    ("provinces", "patricians", "points"),
    [
        (["red 4"], [], 3),
        (["grey"], [], -1),
        ([], ["red man 3"], 0),
        (["red 4"], ["blue man 3"], 3),
        (["red 4"], ["red man 3", "red man 2", "red woman 1"], 8),
        (["grey"], ["red man 3", "blue woman 3"], 3),
        (["grey"], ["red man 3", "blue man 2", "blue woman 2"], 4),
    ],
)
def test_a17_a_province_houses_a_man_and_a_woman_of_its_colour(provinces, patricians, points):
    assert score(provinces=provinces, patricians=patricians) == points


def test_a18_the_score_decides_and_then_the_value_without_a_home():
    scene = Scene().owns(0, patricians=["red man 3"], tokens=2).owns(1, patricians=["red man 1"], tokens=4)
    scene.owns(2, patricians=["red man 2"], tokens=4)
    assert scene.ended().winners == [2]


@pytest.mark.parametrize(
    ("reward", "expected"),
    [
        ("win", [1 / 9, 1 / 9, -1 / 3, 1 / 9]),
        ("rank", [1 / 3, 1 / 3, -1, 1 / 3]),
        ("margin", [0.05, 0.05, -0.15, 0.05]),
    ],
)
def test_a18_three_players_level_on_every_tie_break_have_each_won_a_third(reward, expected):
    scene = Scene()
    for seat, colour in [(0, "red"), (1, "blue"), (3, "green")]:
        scene.owns(seat, patricians=[f"{colour} man 2"], tokens=6)
    assert scene.ended().winners == [0, 1, 3]
    step = ludarium.batch("alea", 1, reward=reward).reset(states=[scene.state])
    assert step.win_shares[0] == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3])
    assert step.rewards[0] == pytest.approx(expected)


ESTATE = {
    "provinces": ["red 1", "red 2", "blue 1", "grey"],
    "patricians": [
        *("red man 1", "red woman 1", "green man 1", "green man 2", "green woman 3"),
        *("yellow man 3", "yellow man 2"),
    ],
    "fortuna": [3, 3],
    "tokens": 8,
}


@pytest.mark.parametrize(
    ("cards", "points"),
    [
        (["colony"], 1 + 3),  # the yellow man 3 moves in
        (["mandate_men"], 1 + 5),  # men 3, 2, 2, 1 in place of 2, 1, and blue is no longer empty
        (["mandate_women"], 1 + 1),  # the green woman moves to blue, and the yellow man 3 takes the grey one
        (["conquest"], 4),
        (["expanse"], 2),
        (["stronghold"], 4),
        (["census"], 3),
        (["census", "census"], 6),
        (["dynasty"], 3),
        (["marriage"], 4),
        (["piety"], 2),
        (["thrift"], 2),
        (["thrift", "thrift"], 4),
        (["oratory"], 1),
        (["oratory", "oratory", "triumph"], 9),
        (["colony", "conquest", "expanse"], 4 + 4 + 2),
    ],
)
def test_a19_what_cards_add(cards, points):
    assert score(**ESTATE, cards=cards) - score(**ESTATE) == points


def test_a19_grey_is_no_colour():
    assert Scene(grey_provinces=2).owns(0, ["grey", "grey"], cards=["stronghold", "expanse"]).ended().scores[0] == -2


def best_by_trial(provinces, patricians, mandates):
    """(points, -value housed), from every colour of every grey province and every choice of its residents."""

    @cache
    def best(index, free):
        if index == len(provinces):
            return 0, 0
        found = []
        for colour in range(6) if provinces[index] == GREY else [provinces[index]]:
            men, women = (
                [None, *(p for p in free if p[1] == sex and (mandates[sex] or p[0] == colour))] for sex in (0, 1)
            )
            for pair in itertools.product(men, women):
                residents = {p for p in pair if p}
                value = sum(p[2] for p in residents)
                points, housed = best(index + 1, free - residents)
                found.append((points + value - (not residents), housed - value))
        return max(found)

    return best(0, frozenset(patricians))


@pytest.mark.parametrize("values", [[1, 2, 3], [0, 1, 2, 7], [0, 1, 2, 3, 5, 8, 13, 21, 34]])
def test_housing_agrees_with_trying_every_way(values):
    box = ludarium.game("alea", components={**alea().components, "patrician_values": values})._engine.boxes[0]
    everyone = list(itertools.product(range(3), (0, 1), values))
    rng = np.random.default_rng(0)
    for _ in range(300):
        provinces = rng.choice([0, 1, 2, GREY, GREY], rng.integers(6)).tolist()
        patricians = [everyone[index] for index in rng.choice(len(everyone), rng.integers(8), replace=False)]
        mandates = rng.random(2) < 0.25
        estate, housing = new_estate(), new_housing()
        estate.cards[Card.MANDATE_MEN], estate.cards[Card.MANDATE_WOMEN] = mandates
        tiles = [(add_province, colour * box.province_ranks) for colour in provinces]
        tiles += [(add_patrician, (c * 2 + sex) * len(values) + values.index(value)) for c, sex, value in patricians]
        for index in rng.permutation(len(tiles)):
            add, tile = tiles[index]
            add(estate, box, tile)
        points, housed = best_by_trial(provinces, patricians, mandates)
        assert house(estate, box, True, housing) - estate.province_points == points, (provinces, patricians, mandates)
        assert housing.homeless_value == sum(p[2] for p in patricians) + housed, (provinces, patricians, mandates)
