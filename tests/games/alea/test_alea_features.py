"""The action features, in positions where they can be worked out by hand."""

import itertools
import math

import numpy as np
import pytest

from games.alea.alea_scene import Scene, alea
from ludarium.games.alea.analysis import odds
from ludarium.games.alea.rules.placing import straight_number

CONTEXT = ("fewest_dice", "rival_dice", "rounds_left")


def assert_features(scene, name, **expected):
    """Every feature of the action itself that is not named must be zero. Those after the context tell of the round."""
    names = scene.game.action_feature_names
    features = {key: value for key, value in scene.features(name).items() if key in names[: names.index(CONTEXT[0])]}
    assert features == pytest.approx({**dict.fromkeys(features, 0), **expected}, abs=1e-6)


def test_a_first_temple_bid_is_worth_the_mean_tile():
    scene = Scene().rolls(0, "35")
    assert_features(scene, "temple 3", dice_spent=0.5, dice_left=0.25, height=0.5, size=0.5, prizes=1, points=2 / 4)


def test_outbidding_two_dice_wins_two_tiles_and_takes_one():
    scene = Scene().places(0, "1", "temple 1").places(1, "11", "temple 2").rolls(2, "222")
    features = scene.features("temple 6")
    assert [features[name] for name in ("prizes", "displaces", "last_die", "dice_spent")] == [2, 1, 1, 1.5]


def test_a_straight_that_comes_second_displaces_the_old_second():
    scene = Scene().places(1, "123", "senate 1-2-3").places(2, "6", "senate 6").rolls(0, "23")
    assert_features(scene, "senate 2-3", dice_spent=1, last_die=1, height=0.5, size=1, rank=0.25, prizes=1, displaces=1)
    assert_features(scene, "senate 3", dice_spent=0.5, dice_left=0.25, height=0.5, size=0.5, rank=0.5, room=-0.25)


def test_a_group_is_due_the_province_of_its_rank():
    scene = Scene(2).offer("province", "red 4", "blue 2").places(1, "55", "castrum 5-5").rolls(0, "666")
    shared = {"height": 1, "prizes": 1}
    assert_features(scene, "castrum 6-6", dice_spent=1, dice_left=0.25, size=1, room=0.25, points=3 / 4, **shared)
    assert_features(scene, "castrum 6", dice_spent=0.5, dice_left=0.5, size=0.5, rank=0.25, points=1 / 4, **shared)


def test_pushing_out_an_own_die_wins_nothing():
    features = Scene(3).forum((1, 1), (1, 1), (1, 4), (0, 5), (1, 6)).rolls(0, "23").features("forum 2+3")
    assert [features[name] for name in ("prizes", "displaces", "rank", "room")] == [1, 1, 0.75, 0.25]


def test_every_placement_and_mark_tells_the_others_dice_and_the_rounds_left():
    scene = Scene(3).places(1, "1", "forum 1").owns(0, tokens=1).rolls(0, "23")
    for name in scene.choices():
        assert [scene.features(name)[key] for key in CONTEXT] == [1 / 4, 4.5 / 4, 5 / 4]


def test_marking_tells_what_stays():
    scene = Scene().owns(0, tokens=1).rolls(0, "2234").play("mark 2")
    assert_features(scene, "reroll", dice_left=0.75, set_kept=0.5, run_kept=1.5)
    assert_features(scene, "mark 3", dice_left=0.5, height=0.5, set_kept=0.5, run_kept=0.5)


def test_a_pick_tells_its_points_here_and_to_a_rival_whose_cards_are_unknown():
    scene = Scene().offer("patrician", "red man 3", "blue man 2").owns(0, ["red 1"])
    scene.owns(1, ["blue 1"], cards=["mandate_men"]).rolls(0, "1").play("forum 1")
    assert_features(scene, "patrician red man 3", points=4 / 4, beds=-0.5)
    assert_features(scene, "patrician blue man 2", rival_points=3 / 4, homeless=2 / 4)


def test_dice_spent_and_points_are_what_then_happens():
    game, rng, checked = alea(), np.random.default_rng(0), set()
    for seed in range(3):
        state = game.new_state(seed)
        while not state.is_over:
            legal, seat = state.view().action_features(), state.seat
            index, player = rng.integers(len(legal.action)), state._positions.records[0].players[seat]
            features = dict(zip(game.action_feature_names, legal.features[index], strict=True))
            word, hand, points = state.action_name(legal.action[index]), player.hand, player.points
            state.step(legal.action[index])
            if word.startswith(("card", "province", "patrician")) and word != "card thrift":
                assert features["points"] * 4 == player.points - points
            elif features["dice_spent"] and not features["last_die"]:
                assert (features["dice_spent"] * 2, features["dice_left"] * 4) == (hand - player.hand, player.hand)
            checked.add(word.split()[0])
    assert checked >= set(game.action_layout) - {"latrine"}


def test_the_chances_of_a_throw_are_those_of_counting_all_throws():
    throws = list(itertools.product(range(1, 7), repeat=4))
    for size, face in itertools.product(range(1, 6), range(1, 7)):
        better = [any((throw.count(shown), shown) > (size, face) for shown in throw) for throw in throws]
        assert odds.BEATS_GROUP[4, size * 7 + face] == pytest.approx(np.mean(better), abs=1e-6)
    assert odds.BEATS_DIE[4, 2] == pytest.approx(np.mean([min(throw) <= 2 for throw in throws]))
    over_345 = [{4, 5, 6} <= set(throw) or sorted(throw) in ([1, 2, 3, 4], [2, 3, 4, 5]) for throw in throws]
    assert odds.BEATS_STRAIGHT[4, 0, straight_number(3, 3)] == pytest.approx(np.mean(over_345))
    from_12 = [{3, 4} <= set(throw) for throw in throws]
    assert odds.BEATS_STRAIGHT[4, 1 + straight_number(1, 2), straight_number(3, 3)] == pytest.approx(np.mean(from_12))


def test_a_tile_that_nobody_else_can_house_is_due_even_to_the_last_column():
    scene = Scene(2).offer("patrician", "red man 3", "blue man 2").owns(0, ["red 1"]).owns(1, ["blue 1"])
    features = scene.forum((1, 1)).rolls(0, "6").features("forum 6")
    assert [4 * features["due_points"], 8 * features["others_due_points"], features["due_patricians"]] == [4, 3, 1]
    assert (features["throws"], features["held_patricians"]) == (0, 1)  # its last die ends the round


def test_a_province_is_due_with_the_patrician_that_it_will_house():
    scene = Scene(2).offer("province", "red 1", "blue 4").offer("patrician", "red man 3").forum((0, 1))
    scene.rolls(0, "5").play("castrum 5")
    assert [4 * scene.features(f"province {tile}")["due_points"] for tile in ("red 1", "blue 4")] == [4, 3]


def test_an_entry_holds_unless_more_throws_pass_it_than_it_has_room_for():
    scene = Scene(2).offer("province", "red 4").rolls(1, "11").rolls(0, "55")
    features = scene.features("castrum 5")
    passes = (1 - 5 * 4 / 36) / 3  # two dice fail to beat a lone 5 when they differ and neither is a 6
    assert 4 * features["throws"] == 1
    assert features["held_provinces"] == pytest.approx(math.exp(-passes))
    assert 4 * features["held_province_points"] == pytest.approx(3 * math.exp(-passes))
    assert 4 * features["held_tokens"] == pytest.approx(1 - math.exp(-passes))


def test_marking_tells_how_well_the_unmarked_dice_would_hold():
    scene = Scene(2).offer("province", "red 4").owns(0, tokens=1).rolls(1, "11").rolls(0, "166")
    assert scene.features("mark 1")["group_holds"] == 1
    assert scene.features("mark 6")["group_holds"] == pytest.approx(math.exp(-1 / 6 / 3))


def test_the_tiles_due_to_the_last_picker_are_what_it_then_scores():
    game, rng, checked = alea(), np.random.default_rng(0), 0
    for seed in range(6):
        state = game.new_state(seed)
        while not state.is_over:
            legal, table = state.view().action_features(), state._positions.records[0]
            index, player = rng.integers(len(legal.action)), table.players[state.seat]
            is_last = state.action_name(legal.action[index]).startswith("patrician") and table.forum.count == 1
            points = player.points
            state.step(legal.action[index])
            if is_last:
                assert (
                    4 * legal.features[index, game.action_feature_names.index("due_points")] == player.points - points
                )
                checked += 1
    assert checked > 20
