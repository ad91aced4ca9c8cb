"""What a seat knows, and what it does not."""

from collections import Counter

import numpy as np
import pytest

from games.alea.alea_scene import Scene
from ludarium.games.alea.rules.components import CARD_NAMES
from ludarium.render import Picture


def shown(scene, seat):
    """All that a seat is given, and a determinization."""
    state = scene.state
    return (
        state.observe(seat).tolist(),
        state.action_mask(seat).tolist(),
        state.describe(seat),
        state.events(seat),
        state.determinize(seat, 7)._positions.records.tobytes(),
    )


def who_can_tell(one, other):
    """The seats to which two scenes differ. Each of those must see it in its observation."""
    assert one.state.describe() == other.state.describe()
    seats = [seat for seat in range(4) if shown(one, seat) != shown(other, seat)]
    assert seats == [seat for seat in range(4) if (one.state.observe(seat) != other.state.observe(seat)).any()]
    return seats


def senate(cards, *picks):
    """Seat 0 picks first and seat 1 second, from these three cards."""
    scene = Scene()
    rest = scene.table.deck - [cards.count(name) for name in CARD_NAMES]
    scene.deck(*cards).places(1, "1", "senate 1").rolls(0, "2").play("senate 2")
    scene.table.deck[:] = rest
    return scene.play(*(f"card {name}" for name in picks))


def temple(value):
    scene = Scene()
    rest = scene.table.fortuna_supply[:3] - [value == tile for tile in (1, 2, 3)]
    scene.fortuna(value).places(2, "1", "temple 1").table.fortuna_supply[:3] = rest
    return scene


THREE = ["colony", "census", "triumph"]


def test_only_its_bidder_sees_a_fortuna_tile_until_it_is_kept():
    assert who_can_tell(temple(1), temple(3)) == [2]
    low, high = (temple(value).rolls(0, "1").play("forum 1") for value in (1, 3))
    assert all((low.state.observe(seat) != high.state.observe(seat)).any() for seat in range(4))


def test_only_the_first_picker_sees_the_three_cards():
    assert who_can_tell(senate(THREE), senate(["colony", "census", "thrift"])) == [0]


def test_the_second_picker_does_not_learn_the_first_ones_card():
    other = ["piety", "census", "triumph"]
    assert who_can_tell(senate(THREE, "colony"), senate(other, "piety")) == [0]
    assert who_can_tell(senate(THREE, "colony", "census"), senate(other, "piety", "census")) == [0]


def test_the_first_picker_does_not_learn_the_second_ones_card():
    assert who_can_tell(senate(THREE, "colony", "census"), senate(THREE, "colony", "triumph")) == [1]


def test_both_pickers_remember_the_card_that_left_the_game():
    other = ["colony", "census", "thrift"]
    assert who_can_tell(senate(THREE, "colony", "census"), senate(other, "colony", "census")) == [0, 1]
    scene = senate(THREE, "colony", "census")
    assert scene.cards_seen(0, "cards_passed") == {"census": 0.5, "triumph": 0.5}
    assert scene.seen(0, "cards_passed").sum(axis=1).tolist() == [1, 0, 0]
    assert scene.cards_seen(1, "cards_gone") == {"triumph": 1}
    assert scene.seen(3, "card_counts").tolist() == [0, 0.25, 0.25, 0]


def test_a_lone_picker_remembers_both_other_cards():
    scene = Scene().deck(*THREE).rolls(0, "2").play("senate 2", "card colony")
    assert scene.cards_seen(0, "cards_gone") == {"census": 1, "triumph": 1}


def test_the_others_see_a_housing_without_its_senate_cards():
    scene = Scene().owns(0, ["red 4"], ["green man 3", "blue woman 2"], ["mandate_men"])
    assert scene.seen(0, "housing")[0].tolist() == [1 / 4, 0, 1 / 4, 2 / 4]
    assert scene.seen(1, "housing")[3].tolist() == [1 / 4, 1 / 2, 2 / 4, 5 / 4]


def held(state, seat):
    return CARD_NAMES[state._positions.records[0].players[seat].estate.cards.argmax()]


def test_determinizing_draws_cards_from_those_not_seen():
    state = senate(["piety", "thrift", "oratory"], "piety", "thrift").state
    first, second, other = ([state.determinize(seat, seed) for seed in range(400)] for seat in range(3))
    assert {held(guess, 0) for guess in first} == {"piety"}
    kept = Counter(held(guess, 1) for guess in first)
    assert set(kept) == {"thrift", "oratory"} and 160 < kept["thrift"] < 240
    assert {held(guess, 1) for guess in second} == {"thrift"}
    assert {held(guess, 0) for guess in second} == set(CARD_NAMES) - {"thrift", "oratory"}
    assert {held(guess, 1) for guess in other} == set(CARD_NAMES)
    assert np.mean([held(guess, 0) == "colony" for guess in other]) == pytest.approx(3 / 19, abs=0.06)


def test_determinizing_draws_fortuna_tiles_as_the_supply_would():
    state = temple(1).state
    drawn = np.mean(
        [state.determinize(0, seed)._positions.records[0].players[2].drawn[:3] for seed in range(600)], axis=0
    )
    assert drawn == pytest.approx(np.array([8, 14, 8]) / 30, abs=0.07)


def changed(path, value):
    def change(scene):
        target, *keys, last = [scene.table, *path]
        for key in keys:
            target = target[key]
        target[last] = value

    return change


PUBLIC = {
    "round": changed(["round"], 1),
    "starter": changed(["starter"], 2),
    "closing": changed(["closing"], True),
    "turn": changed(["seat"], 3),
    "roll": changed(["roll", 1], 8),
    "marked": changed(["marked", 1], 1),
    "hand": changed(["players", 2, "hand"], 7),
    "latrine": changed(["players", 2, "latrine"], 1),
    "temple sum": changed(["players", 1, "temple_sum"], 2),
    "temple dice": changed(["players", 1, "temple_dice"], 2),
    "straight": changed(["players", 1, "straight_low"], 2),
    "group": changed(["players", 3, "groups", 4], 1),
    "forum face": lambda scene: scene.forum((1, 2)),
    "forum owner": lambda scene: scene.forum((2, 1)),
    "province offered": lambda scene: scene.offer("province", "red 2"),
    "patrician offered": lambda scene: scene.offer("patrician", "red woman 1"),
    "provinces to come": changed(["province_supply", slice(None)], 0),
    "patricians to come": changed(["patrician_supply", slice(None)], 0),
    "token": lambda scene: scene.owns(2, tokens=1),
    "province": lambda scene: scene.owns(2, provinces=["red 1"]),
    "patrician": lambda scene: scene.owns(2, patricians=["red man 1"]),
    "card count": lambda scene: scene.owns(2, cards=["piety"]),
    "fortuna points": lambda scene: scene.owns(2, fortuna=[2]),
}


@pytest.mark.parametrize("what", PUBLIC)
def test_every_seat_observes_what_is_public(what):
    scene = Scene().places(1, "1", "temple 1").places(1, "1", "senate 1").places(1, "1", "forum 1")
    scene.offer("province", "red 1").offer("patrician", "red man 1")
    before = [scene.state.observe(seat) for seat in range(4)]
    PUBLIC[what](scene)
    assert all((scene.state.observe(seat) != before[seat]).any() for seat in range(4))


def test_an_observation_is_relative_to_its_seat():
    def scene(shift):
        a, b, c, d = ((seat + shift) % 4 for seat in range(4))
        made = Scene().owns(a, ["red 2"], ["red man 1"], ["triumph"]).owns(d, fortuna=[1], tokens=3)
        made.table.starter = a
        made.places(a, "1", "temple 1").places(b, "23", "senate 2-3").places(c, "44", "castrum 4-4")
        return made.places(d, "14", "forum 1+4").rolls(b, "25").state

    for shift in (1, 2, 3):
        for seat in range(4):
            assert (scene(shift).observe((seat + shift) % 4) == scene(0).observe(seat)).all()


def last_pick():
    """The game's last decision. Seat 0 holds Colony, seat 1 two Triumphs and Census, and Oratory has left the game."""
    scene = senate(["colony", "census", "oratory"], "colony", "census").owns(1, cards=["triumph", "triumph"])
    scene.table.round = scene.box.rounds - 1
    return scene.offer("patrician", "red man 1").rolls(2, "1").play("forum 1")


@pytest.mark.parametrize("seat", [None, 0, 1, 2, 3])
def test_the_senate_cards_held_are_revealed_to_all_at_the_end(seat):
    state = last_pick().state
    before = state.copy()
    state.step("patrician red man 1")
    assert [(event.kind, event.seat, event.values[0], event.text) for event in state.events(seat)[-4:]] == [
        ("card_revealed", 0, 0, "Player 0 reveals Colony."),
        ("card_revealed", 1, 6, "Player 1 reveals Census."),
        ("card_revealed", 1, 12, "Player 1 reveals Triumph."),
        ("card_revealed", 1, 12, "Player 1 reveals Triumph."),
    ]
    lines = state.describe(seat).splitlines()
    hands = [line.removeprefix("  Senate cards: ") for line in lines if line.startswith("  Senate cards: ")]
    assert hands == ["colony", "census, triumph, triumph", "none", "none"]
    assert all(f"P{other}: {points} points;" in state.describe(seat) for other, points in enumerate(state.scores))
    assert all(f">{name}<" in Picture(state, seat).svg() for name in ("Colony", "Census", "Triumph (2)"))
    assert ("triumph" in all_shown(before, seat)) == (seat == 1)
    assert ("oratory" in all_shown(state, seat)) == (seat in (0, 1))


def all_shown(state, seat):
    events = [event.text for event in state.events(seat)]
    return " ".join([state.describe(seat), *events, Picture(state, seat).svg()]).lower()


def test_kept_fortuna_tiles_are_face_up():
    state = temple(3).rolls(0, "1").play("forum 1").state
    assert "Player 2 keeps a Fortuna tile worth 3." in [event.text for event in state.events()]
    assert "Fortuna tiles 1 worth 3" in state.describe()
    assert "1 Fortuna tile worth 3" in Picture(state).svg()
