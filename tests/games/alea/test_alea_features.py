"""The action features, in positions where they can be worked out by hand."""

import numpy as np
import pytest

from games.alea.alea_scene import Scene, alea

CONTEXT = ("fewest_dice", "rival_dice", "rounds_left")


def assert_features(scene, name, **expected):
    """Every feature of the action itself that is not named must be zero."""
    features = {key: value for key, value in scene.features(name).items() if key not in CONTEXT}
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
            index, player = rng.integers(len(legal.action)), state._records[0].players[seat]
            features = dict(zip(game.action_feature_names, legal.features[index], strict=True))
            word, hand, points = state.action_name(legal.action[index]), player.hand, player.points
            state.step(legal.action[index])
            if word.startswith(("card", "province", "patrician")) and word != "card thrift":
                assert features["points"] * 4 == player.points - points
            elif features["dice_spent"] and not features["last_die"]:
                assert (features["dice_spent"] * 2, features["dice_left"] * 4) == (hand - player.hand, player.hand)
            checked.add(word.split()[0])
    assert checked >= set(game.action_layout) - {"latrine"}
