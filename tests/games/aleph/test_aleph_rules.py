"""A scenario for each numbered rule of Aleph, and the worked examples."""

import itertools

import numpy as np
import pytest

from games.aleph.aleph_scene import (
    LUNA,
    SOL,
    after,
    aleph,
    battle,
    choices,
    holder,
    life_on,
    load_dice,
    other_game,
    play,
    strike,
    told,
)
from ludarium.games.aleph.rules.state import ROLL_OFF_STREAM

KILL = (10, 1, 1)
MISS = (1,)


def cells(*rows):
    return {f"{column}{row}" for column in "abcdefgh" for row in rows}


def test_l1_the_boards_join_along_their_front_rows():
    state = battle("sol: warrior h4", "luna: commander a8")
    assert choices(state, "move h4") == {"h2", "h3", "h5", "h6", "g3", "g4", "g5", "f4"}


def test_l1_a_cell_holds_one_thing():
    assert "a3" not in choices(after(*SOL[:5]), "obstacle")
    assert "d1" not in choices(after(*SOL, *LUNA, "deploy d1", defender=1), "deploy")


def test_l2_seat_0_musters_first_and_then_all_is_shown():
    state = after()
    for seat, names in enumerate((SOL, LUNA)):
        for name in names:
            assert state.seat == seat and not state.events()
            state.step(name)
    assert [event.text for event in told(state, "army_shown")] == [
        "Player 0 shows the army sol.",
        "Player 1 shows the army luna.",
    ]
    assert [event.seat for event in told(state, "figure_shown")] == [0] * 4 + [1] * 6
    assert [event.text[-3:-1] for event in told(state, "obstacle_shown")] == ["a3", "b3", "c3", "a6", "b6", "c6"]


def test_l3_both_may_take_the_same_army():
    assert choices(after(), "army") == choices(after(*SOL), "army") == {"sol", "luna"}


def test_l3_a_recruit_is_any_kind_but_the_commander_that_the_points_pay_for():
    state = after("army luna")
    assert choices(state) == {"recruit warrior", "recruit archer", "recruit mage", "recruit stalker"}
    play(state, "recruit mage", "recruit mage", "recruit archer")
    assert choices(state) == {"recruit warrior", "recruit archer"}


@pytest.mark.parametrize(("kind", "count"), [("guardian", 3), ("warrior", 6)])
def test_l3_an_army_has_four_to_seven_figures(kind, count):
    state = after("army sol", *[f"recruit {kind}"] * count)
    assert not choices(state, "recruit") and choices(state, "obstacle")


def test_l4_three_obstacles_on_the_own_board_outside_the_camp():
    assert choices(after(*SOL[:4]), "obstacle") == cells(3, 4)
    assert choices(after(*SOL, *LUNA[:8]), "obstacle") == cells(5, 6) - {"a6", "b6"}
    assert not choices(after(*SOL, *LUNA), "obstacle")


@pytest.mark.parametrize(("rolls", "defender"), [((7, 3), 0), ((3, 7), 1), ((5, 5, 1, 10), 1)])
def test_l5_the_higher_roll_defends_and_ties_roll_again(rolls, defender):
    state = after(*SOL, *LUNA[:-1])
    load_dice(state, ROLL_OFF_STREAM, rolls)
    state.step(LUNA[-1])
    assert tuple(roll for event in told(state, "roll_off") for roll in event.values[:2]) == rolls
    assert [(event.seat, event.values[0]) for event in told(state, "aleph")] == [(defender, 0)]


def test_l6_the_attacker_deploys_all_then_the_defender_commander_first():
    state = after(*SOL, *LUNA, defender=0)
    assert state.seat == 1 and choices(state, "deploy") == cells(7, 8)
    play(state, *(f"deploy {column}8" for column in "abcdef"))
    assert state.seat == 0 and choices(state, "deploy") == cells(1, 2)
    play(state, "deploy a1", "deploy b1", "deploy c1")
    assert not told(state, "deployment_shown")
    state.step("deploy d1")
    assert [event.text for event in told(state, "deployment_shown")][4:7] == [
        "Player 1 shows commander a on a8.",
        "Player 1 shows mage b on b8.",
        "Player 1 shows archer c on c8.",
    ]
    assert state.seat == 1 and "end" in choices(state)  # L7: the attacker begins


def test_l7_a_figure_moves_once_and_attacks_once_in_either_order():
    state = battle("sol: commander a1, warrior d4", "luna: commander d5")
    moved = play(state.copy(), "move d4 c4")
    assert not choices(moved, "move c4") and choices(moved, "attack c4") == {"d5"}
    struck = strike(state, "attack d4 d5", *MISS)
    assert not choices(struck, "attack d4") and "c4" in choices(struck, "move d4")
    struck.step("move d4 c4")
    assert not choices(struck, "move c4") and not choices(struck, "attack c4")


def test_l7_figures_interleave_and_are_fresh_in_the_next_turn():
    state = play(battle("sol: commander a1, warrior d3", "luna: commander d5"), "move d3 d4", "move a1 a2")
    assert choices(state) == {"attack d4 d5", "end"}
    play(state, "end", "end")
    assert state.seat == 0 and choices(state, "move d4") and choices(state, "move a2")


def test_l7_a_turn_with_nothing_left_ends_without_a_decision():
    state = play(battle("sol: commander a1", "luna: commander h8"), "move a1 a2")
    assert state.seat == 1 and [event.values[0] for event in told(state, "end")] == [0]


def test_l7_a_side_that_cannot_act_is_not_asked_and_its_turns_count():
    state, decisions = battle("sol: commander a1", "luna: commander h8", obstacles="g8 h7 g7"), 0
    while not state.is_over:
        assert state.seat == 0
        state.step("end")
        decisions += 1
    assert decisions == 40


def test_l8_a_move_is_up_to_so_many_straight_steps():
    assert choices(battle("sol: warrior a1", "luna: commander h8"), "move a1") == {"a2", "a3", "b1", "c1", "b2"}
    assert len(choices(battle("sol: commander d4", "luna: commander h8"), "move d4")) == 24


@pytest.mark.parametrize(
    ("first", "second", "obstacles"),
    [
        ("sol: commander a1", "luna: commander h8", "a2"),
        ("sol: commander a1, warrior a2", "luna: commander h8", ""),
        ("sol: commander a1", "luna: commander a2", ""),
    ],
)
def test_l8_obstacles_and_figures_of_both_sides_block(first, second, obstacles):
    assert choices(battle(first, second, obstacles=obstacles), "move a1") == {"b1", "c1", "d1", "b2", "c2", "b3"}


def test_l8_there_is_no_step_along_a_diagonal():
    assert not choices(battle("sol: commander h1, knight a1", "luna: commander h8", obstacles="a2 b1"), "move a1")


def test_l9_red_and_green_cells_lie_at_the_listed_distances():
    reached = {
        where
        for where in cells(*range(1, 9)) - {"d4"}
        if choices(battle("sol: archer d4", f"luna: commander {where}"), "attack d4")
    }
    red = {"d6", "d7", "d2", "d1", "b4", "a4", "f4", "g4"}
    assert reached == red | {"c3", "b2", "e5", "f6", "c5", "b6", "e3", "f2"}


def test_l9_a_line_does_not_wrap_round_the_edge():
    assert not choices(battle("sol: commander h4", "luna: commander a5, warrior a4, warrior a6"), "attack")


def test_l9_an_obstacle_between_blocks_and_a_figure_does_not():
    second = "luna: commander d7, warrior f6, warrior g4, warrior e4"
    state = battle("sol: archer d4, warrior d5", second, obstacles="e5")
    assert choices(state, "attack d4") == {"d7", "g4"}
    assert choices(battle("sol: archer d4", second, obstacles="d6 f4"), "attack d4") == {"f6"}


def test_l9_a_diagonal_passes_between_obstacles_that_touch_at_their_corners():
    assert choices(battle("sol: archer d4", "luna: commander f6", obstacles="d5 e4"), "attack") == {"d4 f6"}


def test_l9_a_friend_is_no_target():
    assert not choices(battle("sol: commander d4, warrior d5", "luna: commander h8"), "attack")


@pytest.mark.parametrize(
    ("rolls", "damage"),
    [
        pytest.param((7, 5, 4), 13, id="worked example 1"),
        pytest.param((3, 2, 9), 0, id="worked example 2"),
        ((1,), 0),
        ((10, 8), 0),
        ((10, 10), 0),
        ((3, 7, 1), 9),
        ((2, 1, 1), 4),
        ((5, 1, 5), 0),
    ],
)
def test_l10_attack_9_against_defence_2(rolls, damage):
    state = strike(battle("sol: commander d4", "luna: commander h8, stalker d5"), "attack d4 d5", *rolls)
    assert life_on(state, "d5") == 14 - damage
    assert told(state, "rolls")[0].values == (*rolls, 0, 0)[:3]


def test_worked_example_3_an_attack_gets_through_63_times_in_100_and_then_hurts_half_the_time():
    start, through, hurt = battle("sol: commander d4", "luna: commander h8, stalker d5"), 0, 0
    attack = next(action for action in start.legal_actions() if start.action_name(action) == "attack d4 d5")
    for seed in range(3000):
        state = play(start.copy(seed), attack)
        through += told(state, "rolls")[0].values[2] > 0
        hurt += len(told(state, "damage"))
    assert through / 3000 == pytest.approx(0.63, abs=0.03)
    assert hurt / through == pytest.approx(0.5, abs=0.04)


def test_l10_damage_lasts_and_a_fallen_figure_frees_its_cell():
    state = strike(battle("sol: commander d4", "luna: commander h8, stalker d5"), "attack d4 d5", 7, 5, 4)
    play(state, "end", "end")
    assert life_on(state, "d5") == 1
    strike(state, "attack d4 d5", 2, 1, 1)
    assert "d5" in choices(state, "move d4")
    assert not choices(play(state, "end"), "move d5")


def test_l11_the_aleph_goes_to_the_commander_and_the_turn_goes_on():
    state = strike(battle("sol: commander a1, knight d4", "luna: commander d5, mage h8"), "attack d4 d5", *KILL)
    assert holder(state) == (0, "a1") and state.seat == 0 and choices(state, "move d4")


def test_l11_without_a_commander_it_goes_to_the_striker_and_may_change_hands_again():
    state = battle("sol: warrior a1, knight d4", "luna: commander d5, archer h8, mage d6")
    assert holder(strike(state, "attack d4 d5", *KILL)) == (0, "d4")
    assert holder(strike(play(state, "end"), "attack d6 d4", *KILL)) == (1, "d6")
    assert play(state, "end").seat == 0  # L7: turns alternate, whatever happens to the roles


def test_l11_only_the_holders_fall_moves_it():
    state = battle("sol: commander d4, knight a1", "luna: commander h8, mage d5, mage d6")
    assert holder(strike(state, "attack d4 d5", *KILL)) == (1, "h8")
    assert holder(strike(play(state, "end"), "attack d6 d4", *KILL)) == (1, "h8")


@pytest.mark.parametrize("defender", [0, 1])
def test_l12_whoever_has_no_figures_has_lost(defender):
    state = battle("sol: commander a1 5, knight d4", "luna: commander d5", defender=defender)
    strike(state, "attack d4 d5", *KILL)
    assert (state.winners, state.rewards, state.scores) == ([0], [1, -1], [17, 0])
    assert holder(state) == (0, "a1")
    assert state.breakdown(0) == {"commander": 5, "recruits": 12}


@pytest.mark.parametrize("defender", [0, 1])
@pytest.mark.parametrize("variant", [None, "siege"])
def test_l13_after_40_turns_each_it_is_a_draw_or_in_a_siege_the_holders_win(variant, defender):
    state, seats = after(*SOL, *LUNA, defender=defender, game=aleph(variant)), []
    while "end" not in choices(state):
        state.step(state.legal_actions()[0])
    while not state.is_over:
        seats.append(state.seat)
        state.step("end")
    assert seats == [1 - defender, defender] * 40
    assert state.winners == ([defender] if variant else [0, 1])
    assert state.scores == [14 + 3 * 12, 13 + 13 + 4 * 4]
    assert variant or state.rewards == [0, 0]


def test_siege_is_won_by_the_last_holder_not_the_first():
    state = battle("sol: knight d4 1", "luna: commander d5, mage h8", turn=78, game=aleph("siege"))
    assert play(strike(state, "attack d4 d5", *KILL), "end", "end").winners == [0]


def test_a_battle_in_which_nobody_can_act_is_over_at_once():
    frozen = {"move": 0, "red": {}, "green": {}}
    names = [f"{army} {kind}" for army, kinds in aleph().components["armies"].items() for kind in kinds]
    state = after(*SOL, *LUNA, game=other_game(figures=dict.fromkeys(names, frozen)))
    for _ in range(10):
        state.step(state.legal_actions()[0])
    assert state.winners == [0, 1] and len(told(state, "turn")) == 80


def test_both_seats_see_a_mirrored_position_alike():
    one = battle("sol: commander b2, archer c4 3", "luna: commander g7, mage c6", obstacles="a3 e5", defender=1)
    other = battle(
        "luna: commander b2, mage f3", "sol: commander g7, archer f5 3", obstacles="h6 d4", seat=1, defender=0
    )
    assert one.legal_actions() == other.legal_actions()
    for seat in (0, 1):
        assert np.array_equal(one.observe(seat), other.observe(1 - seat))
    assert np.array_equal(one.view().action_features().features, other.view().action_features().features)


def test_every_fact_of_a_battle_shows_in_the_observation():
    first, second = "sol: commander d4, knight b2", "luna: commander d5, mage g7"
    base = battle(first, second)
    values = [{"attack": 12}, {"defence": 4}, {"move": 5}, {"life": 11}]
    patterns = [{"green": {line: [1, far]}} for line in ("straight", "diagonal") for far in (2, 3, 4, 5, 7)]
    states = [
        base,
        battle(first + " 11", second + " 12"),
        battle(first, second + " 12"),
        battle(first, second.replace("g7", "g6")),
        battle(first, second.replace("g7", "f7")),
        battle(first, second.replace("mage", "stalker") + " 13"),
        battle(first, "luna: commander d5"),
        battle(first, second, obstacles="a3"),
        battle(first, second, obstacles="h6"),
        battle(first, second, defender=0),
        battle(first, second, turn=1),
        battle(first, second, turn=2),
        battle(first, second, game=aleph("siege")),
        strike(base.copy(), "attack d4 d5", *MISS),
        play(battle(first.replace("b2", "b1"), second), "move b1 b2"),
        *(battle(first, second, game=other_game(figures={"sol knight": change})) for change in values + patterns),
    ]
    for seat, (one, other) in itertools.product((0, 1), itertools.combinations(states, 2)):
        assert not np.array_equal(one.observe(seat), other.observe(seat)), (one.describe(), other.describe())
