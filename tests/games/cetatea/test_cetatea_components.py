"""Which components are accepted, and that others than the default ones play as they should."""

import itertools

import numpy as np
import pytest

import ludarium
from games.cetatea.cetatea_scene import Scene, cetatea, changed

BARE = {"stars": [], "treasures": {}}
SHORT_TRACK = {"index": {}, "gates": [1], "objectives": {}}


def make(players=3, **changes):
    return ludarium.game("cetatea", num_players=players, components=changed(**changes))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rounds": 0}, "rounds: must be a whole number from 1 to 10"),
        ({"turns_per_round": 101}, "turns_per_round: must be a whole number from 1 to 100"),
        ({"main_cards": [2, 3, 4, 5]}, "main_cards: has 4 cards.*multiple of 3"),
        ({"main_cards": [2, 3, 3]}, "main_cards: has 3 more than once"),
        ({"main_cards": [1, 2, 14]}, "main_cards: gives a move of 13 steps.*at most 12"),
        ({"battle_cards": [1]}, "battle_cards: must be a list of 2 to 12"),
        ({"battle_cards": list(range(13))}, "battle_cards: must be a list of 2 to 12"),
        ({"track": {"last_square": 101}}, "track.last_square: must be a whole number from 1 to 100"),
        ({"track": {"gates": []}}, "track.gates: must be a list of 1 to 8"),
        ({"track": {"gates": [4, 4]}}, "track.gates: has 4 more than once"),
        ({"track": {"gates": [2]}}, "track.gates: square 2 has an objective"),
        ({"track": {"gates": [29]}}, "track.gates: has square 29; squares from 1 to 28"),
        ({"track": {"index": {29: 1}}}, "track.index: has square 29"),
        ({"track": {"index": {0: 1}}}, "track.index.0: the key must be a whole number from 1"),
        ({"track": {"index": {3: -13}}}, "track.index.3: must be a whole number from -12 to 12"),
        ({"track": {"objectives": {30: "Moat"}}}, "track.objectives: has square 30"),
        ({"track": {"towers": []}}, "track: unknown key 'towers'"),
        ({"traps": {"squares": [29]}}, "traps.squares: has square 29"),
        ({"traps": {"setback": 13}}, "traps.setback: must be a whole number from 0 to 12"),
        ({"time_map": {"exit": 0}}, "time_map.exit: is 0, as the start is"),
        ({"time_map": {"exit": 40}}, "time_map.exit: position 40 is on no road"),
        ({"time_map": {"stars": [2, 40]}}, "time_map.stars: position 40 is on no road"),
        ({"time_map": {"treasures": {40: 5}}}, "time_map.treasures: position 40 is on no road"),
        ({"time_map": {"treasures": {31: 5}}}, "time_map.treasures: position 31 is a portal"),
        ({"time_map": {"roads": [list(range(65))]}}, "time_map.roads: have 65 positions; at most 64"),
        ({"time_map": {"roads": [[0, 1, 1, 31]], **BARE}}, "time_map.roads.0: links 1 to itself"),
        ({"time_map": {"roads": list(itertools.combinations(range(32), 2))}}, "time_map.roads: .*1,000,000 paths"),
        ({"points": {"gate": 101}}, "points.gate: must be a whole number from 0 to 100"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_bad_components_are_refused_with_the_key_and_what_is_allowed(changes, message):
    with pytest.raises(ValueError, match=message):
        make(**changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"track": {"last_square": 4, **SHORT_TRACK}},
        {"track": {"last_square": 8, **SHORT_TRACK, "index": {2: 7}}},
        {"main_cards": [1, 9], "time_map": {"roads": [[0, 1, 31]], **BARE}},
    ],
)
def test_two_players_need_a_board_that_asks_a_decision_and_three_always_have_one(changes):
    with pytest.raises(ValueError, match="no decision"):
        make(2, traps={"squares": []}, **changes)
    game = make(3, traps={"squares": []}, **changes | {"main_cards": [1, 5, 9]})
    assert not any(game.new_state(seed).is_over for seed in range(50))


def test_a_map_too_small_for_the_longest_moves_is_accepted_for_two():
    game = make(2, time_map={"roads": [[0, 1, 2, 31]], **BARE})
    assert not any(game.new_state(seed).is_over for seed in range(200))


def test_counts_may_be_zero():
    nothing = dict.fromkeys(cetatea().components["points"], 0)
    game = make(traps={"squares": [], "hand": 0}, track={"index": {}, "objectives": {}}, time_map=BARE, points=nothing)
    state, agent = game.new_state(0), ludarium.agent("heuristic", game, 0)
    while not state.is_over:
        assert np.isfinite(state.view().action_features().features).all()
        state.step(agent.act(state.view())[0])
    assert state.winners == [0, 1, 2]


def test_components_that_change_no_count_keep_the_spaces():
    chart = cetatea().components["time_map"]
    other = make(
        rounds=5,
        main_cards=[1, 3, 5, 8, 9, 13],
        battle_cards=[0, 10, 20, 30, 40, 50],
        track={"last_square": 40, "index": {7: 5}, "gates": [1, 3, 5, 40]},
        traps={"hand": 1, "squares": list(range(20, 32))},
        time_map={"roads": [list(range(32))], "stars": [], "treasures": dict.fromkeys(chart["treasures"], 1)},
    )
    assert other.layout_hash == cetatea().layout_hash
    assert other.components_hash != cetatea().components_hash


def test_positions_may_have_any_labels():
    ring = {"start": 500, "exit": 7, "roads": [[500, 90, 7, 1000, 500]], "stars": [], "treasures": {1000: 9}}
    scene = Scene(time_map=ring).moves((0, 1), (0, 3))
    assert scene.asked == (0, ["march 90", "march 1000"])
    assert scene.play("march 1000", "march 7").points(0) == {"treasures": 9}


def test_a_position_is_under_4_kb():
    assert cetatea(6).new_state(0)._positions.records.itemsize < 4000
