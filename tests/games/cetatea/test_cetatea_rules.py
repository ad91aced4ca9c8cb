"""The worked examples, and a scenario for each numbered rule."""

from collections import Counter

import pytest

from games.cetatea.cetatea_scene import Scene, cetatea, members
from ludarium.games.cetatea.rules.state import Phase

PASS_ONLY = ["pass"]


def marches(*labels):
    return [f"march {label}" for label in labels]


def cards(*values):
    return [f"card {value}" for value in values]


def turned(state):
    return [(event.seat, event.values[0]) for event in state.events() if event.kind == "card_turned"]


def test_example_1_the_index_moves_the_pawn_and_not_the_soldier():
    scene = Scene().moves((0, 6 - 3))
    assert scene.pawns == [1, 0, 0]
    assert scene.asked == (0, marches(3, 13, 23))


def test_example_2_an_index_applies_once():
    assert Scene(pawns=[17]).moves((0, 2)).pawns == [15, 0, 0]


def test_example_3_an_attack_with_one_choice_is_not_asked():
    state = cetatea().new_state(0, record=True)
    a = state.seat
    b, c = (a + 1) % 3, (a + 2) % 3
    state.step(f"attack player {b}")
    state.step(f"attack player {a}")
    assert [seat for seat, _ in turned(state)] == [a, b, a, c, b, c]


def test_example_4_a_retreat_goes_on_past_pawns_and_nothing_happens_there():
    scene = Scene(pawns=[8, 6, 5], holders={9: 1}, traps={0: [4, 9]}).dice(2, 5).moves((0, 1)).play("march 1")
    assert scene.pawns == [4, 6, 5]
    assert scene.table.holder[9] == 1
    assert scene.turn_is_over


def test_example_5_stars_connect():
    assert Scene().moves((0, 2)).asked == (0, marches(2, 9, 12, 22, 24))


def test_c1_the_starts_hold_any_number_of_pieces():
    scene = Scene(pawns=[1], soldiers=[1], track={"index": {2: -5}}).moves((0, 1)).play("march 0")
    assert scene.pawns == scene.soldiers == [0, 0, 0]
    assert not scene.told("die_duel") and not scene.told("card_game")


def test_c2_a_new_round_keeps_what_was_won_and_resets_the_rest():
    scene = Scene(
        pawns=[27, 3, 1],
        soldiers=[8, 16, 20],
        holders={4: 1, 9: 2},
        seals={1: [4]},
        carries={1: [14], 2: [30]},
        hands={0: [2, 6]},
    )
    scene.moves((1, 1), (0, 2)).play("march 31")
    assert scene.table.round == 1
    assert scene.pawns == scene.soldiers == scene.carried == [0, 0, 0]
    assert scene.lying() == [4, 8, 19, 23, 26, 28, 30]
    assert scene.points(1) == {"gates": 10, "treasures": 7, "seals": 2}
    assert scene.points(2) == {"objectives": 5}
    assert scene.hand(0) == [2, 6]
    assert sorted(trap for seat in range(3) for trap in scene.traps(seat)) == scene.parts["traps"]["squares"]


@pytest.mark.parametrize(("players", "each"), [(2, 4), (3, 4), (6, 2)])
def test_c2_traps_are_dealt_evenly(players, each):
    table = cetatea(players).new_state(0)._positions.records[0]
    assert [int(player.traps).bit_count() for player in table.players[:players]] == [each] * players


def test_c2_a_played_trap_is_not_dealt_again():
    scene = Scene(pawns=[0, 28], traps={0: [1]}).moves((0, 1), (1, 1)).play("march 1", "trap player 2")
    hands = [scene.traps(seat) for seat in range(3)]
    assert [len(hand) for hand in hands] == [3, 3, 3]
    assert all(1 not in hand for hand in hands)


def test_c3_moves_are_made_in_the_order_of_the_duels():
    scene = Scene().moves((2, 1), (0, 5), (1, 2))
    assert (scene.state.seat, scene.pawns) == (2, [0, 0, 1])
    scene.play("march 1")
    assert (scene.state.seat, scene.pawns) == (0, [6, 0, 1])


def test_c3_a_finish_ends_the_turn_before_the_march():
    scene = Scene(pawns=[27, 1], soldiers=[5], carries={0: [30]}, rounds=1).moves((0, 2), (1, 1))
    assert scene.state.is_over
    assert scene.state.scores == [8, 0, 0]
    assert scene.pawns[1] == 1


def test_c3_the_last_square_is_not_beyond_the_track_but_an_index_can_lead_there():
    assert not Scene(pawns=[27], rounds=1, track={"index": {}}).moves((0, 1)).state.is_over
    assert Scene(pawns=[26], rounds=1, track={"index": {27: 2}}).moves((0, 1)).state.scores == [8, 0, 0]


def test_c3_a_meeting_can_end_the_round_for_the_pawn_that_was_met():
    scene = Scene(pawns=[26, 27], rounds=1).dice(1, 3).moves((0, 1)).play("march 1")
    assert scene.state.scores == [0, 8, 0]


def test_c4_the_furthest_pawn_attacks_first_and_lots_decide_among_equals():
    def opener(pawns, seed):
        return Scene(pawns=pawns, seed=seed).moves().state.seat

    assert {opener([3, 7, 5], seed) for seed in range(6)} == {1}
    assert {opener([7, 3, 7], seed) for seed in range(12)} == {0, 2}


@pytest.mark.parametrize("players", [2, 3, 6])
def test_c5_a_chain_turns_every_card_and_each_duel_gives_the_difference(players):
    for seed in range(20):
        state = cetatea(players).new_state(seed, record=True)
        while state._positions.records[0].phase == Phase.ATTACK:
            assert len(state.legal_actions()) > 1
            state.step(state.legal_actions()[seed % len(state.legal_actions())])
        chain = turned(state)
        assert sorted(card for _, card in chain) == [2, 3, 4, 5, 6, 7]
        assert Counter(seat for seat, _ in chain) == dict.fromkeys(range(players), 6 // players)
        duels = [(chain[index], chain[index + 1]) for index in range(5)]
        assert all(first[0] != second[0] for first, second in duels)
        won = [(max(duel, key=lambda side: side[1])[0], abs(duel[0][1] - duel[1][1])) for duel in duels]
        assert [(move.seat, move.steps) for move in state._positions.records[0].moves[:5]] == won


def test_c6_a_pawn_on_the_square_cancels_its_index():
    assert Scene(pawns=[6, 8]).moves((0, 2)).pawns == [8, 8, 0]


def test_c6_the_index_may_lead_to_a_meeting():
    scene = Scene(pawns=[6, 11]).moves((0, 2))
    assert scene.pawns == [11, 11, 0]
    assert scene.dice(1, 4).play("march 12").pawns == [11, 14, 0]


def test_c7_a_march_never_visits_a_position_twice():
    assert "march 20" not in ends(20, 4)  # although 20, 19, 29, 30 is a ring
    for origin in range(31):
        for steps in range(1, 6):
            assert Scene(soldiers=[origin]).moves((0, steps)).asked == (0, ends(origin, steps))


def ends(origin, steps):
    """C7 again, as plainly as it can be put."""
    chart = cetatea().components["time_map"]
    links = {frozenset(road[index : index + 2]) for road in chart["roads"] for index in range(len(road) - 1)}
    paths = [[origin]]
    for _ in range(steps):
        paths = [[*p, to] for p in paths for to in range(32) if frozenset((p[-1], to)) in links and to not in p]
    reached = {path[-1] for path in paths}
    return marches(*sorted(reached | set(chart["stars"]) if reached & set(chart["stars"]) else reached))


def test_c7_a_soldier_may_end_on_the_star_that_it_stands_on():
    line = {"roads": [[0, 1, 2, 3]], "exit": 3, "stars": [1, 2], "treasures": {}}
    assert Scene(soldiers=[1], time_map=line).moves((0, 1)).asked == (0, marches(0, 1, 2))


def test_c7_a_soldier_with_nowhere_to_go_is_not_asked_and_its_pawn_still_settles():
    line = {"roads": [[0, 1]], "exit": 1, "stars": [], "treasures": {}}
    scene = Scene(time_map=line).moves((0, 2))
    assert scene.turn_is_over
    assert scene.table.holder[2] == 0


def test_c7_only_the_end_of_a_march_counts():
    scene = Scene(soldiers=[3, 5]).moves((0, 3)).play("march 6")
    assert (scene.soldiers, scene.carried) == ([6, 5, 0], [0, 0, 0])
    assert Scene(soldiers=[3]).moves((0, 1)).play("march 4").carried == [5, 0, 0]


def test_c7_the_exit_saves_what_is_carried_and_leads_to_the_start():
    scene = Scene(soldiers=[5, 16], carries={0: [4, 19]}).moves((0, 1), (1, 5)).play("march 31")
    assert (scene.soldiers[0], scene.carried[0], scene.points(0)) == (0, 0, {"treasures": 25})
    assert Scene(soldiers=[16]).moves((0, 1)).play("march 31").soldiers == [0, 0, 0]


@pytest.mark.parametrize(("attack", "winner", "soldiers"), [(5, 0, [4, 0, 0]), (2, 2, [0, 0, 4])])
def test_c7_the_winner_of_a_fight_takes_the_loads_and_chooses_a_seal(attack, winner, soldiers):
    scene = Scene(pawns=[1], soldiers=[3, 0, 4], carries={0: [14], 2: [30]}).moves((0, 1)).play("march 4")
    assert scene.asked == (0, cards(1, 2, 3, 4, 5, 6))
    assert scene.play(f"card {attack}").asked == (2, cards(1, 2, 3, 4, 5, 6))
    assert scene.play("card 3").asked == (winner, ["seal 4", "seal 11", "seal 18", "seal 25"])
    scene.play("seal 18")
    assert (scene.soldiers, scene.carried[winner], scene.seals(winner)) == (soldiers, 37, [18])
    assert 4 in scene.lying()  # only the first clause that applies
    assert scene.table.holder[2] == 0  # the newcomer's pawn settles, whoever won


def test_c8_the_winner_of_a_meeting_settles_and_the_loser_does_nothing():
    scene = Scene(pawns=[5, 6, 7]).dice(1, 2, 6, 4).moves((0, 1)).play("march 1")
    assert scene.pawns == [6, 9, 7]
    assert (scene.table.holder[6], scene.table.holder[9]) == (-1, 1)
    assert scene.soldiers == [1, 0, 0]


def test_c8_a_negative_index_or_a_lost_gate_attack_does_not_cost_the_window():
    assert "trap player 1" in Scene(traps={0: [1]}).moves((0, 3)).play("march 3").asked[1]
    assert "trap player 1" in Scene(traps={0: [4]}).moves((0, 4)).play("march 4", "card 2", "card 3").asked[1]


def test_c9_a_round_ends_after_its_last_turn_with_no_finish_points():
    scene = Scene(rounds=1)
    scene.table.turn = 59
    assert scene.moves().turn_is_over
    assert scene.table.turn == 60
    assert scene.moves().state.scores == [0, 0, 0]


def test_c10_level_totals_are_rolled_again():
    scene = Scene(pawns=[0, 1]).dice(3, 3, 6, 1).moves((0, 1)).play("march 1")
    assert scene.told("die_duel") == [(0, 1, 3, 3), (0, 1, 6, 1)]
    assert scene.pawns == [6, 1, 0]


@pytest.mark.parametrize(("third", "rests"), [(0, 9), (9, 10)])
def test_c10_the_index_applies_unless_it_leads_to_a_pawn(third, rests):
    assert Scene(pawns=[6, 7, third]).dice(4, 1).moves((0, 1)).play("march 1").pawns == [rests, 7, third]


def test_c11_an_objective_is_taken_kept_or_fought_for():
    assert Scene().moves((0, 2)).play("march 12").points(0) == {"objectives": 5}
    assert not Scene(holders={2: 0}).moves((0, 2)).play("march 12").told("die_duel")
    scene = Scene(pawns=[0, 20], holders={2: 1}).dice(4, 3).moves((0, 2)).play("march 12")
    assert (scene.pawns, scene.points(0), scene.points(1)) == ([2, 20, 0], {"objectives": 5}, {})


def test_c12_a_free_gate_is_defended_by_the_next_seat_who_gains_no_gate():
    scene = Scene().moves((2, 4)).play("march 14", "card 2")
    assert scene.state.seat == 0
    scene.play("card 3")
    assert (scene.pawns, scene.points(0), scene.table.holder[4]) == ([0, 0, 4], {"card_games": 1}, -1)


def test_c12_a_winning_attacker_takes_the_gate_a_seal_and_the_points():
    scene = Scene(holders={4: 2}).moves((0, 4)).play("march 14", "card 4")
    assert scene.state.seat == 2
    scene.play("card 3")
    assert scene.points(0) == {"gates": 10, "seals": 2, "conquests": 2, "card_games": 1}
    assert (scene.seals(0), scene.points(2)) == ([4], {})


def test_c12_ones_own_gate_does_nothing():
    assert Scene(holders={4: 0}).moves((0, 4)).play("march 14").turn_is_over


def test_c13_the_previous_holder_is_asked_first_and_then_the_others_in_order():
    scene = Scene(6, holders={4: 5}, seals={0: [4], 1: [4], 2: [4], 3: [11], 4: [4], 5: [4]})
    scene.moves((2, 4)).play("march 14", "card 4", "card 3")
    for seat in (5, 4, 0, 1):
        assert scene.asked == (seat, ["retake", "pass"])
        scene.play("pass")
    assert scene.turn_is_over
    assert scene.table.holder[4] == 2


@pytest.mark.parametrize(("others", "refuge"), [([0, 0], 3), ([3, 0], 5), ([3, 5], 2)])
def test_c13_a_seal_takes_the_gate_and_expels_the_invader(others, refuge):
    scene = Scene(pawns=[0, *others], seals={1: [4], 2: [4]}, traps={0: [2, 4]})
    scene.moves((0, 4)).play("march 14", "card 4", "card 3", "retake")
    assert scene.pawns == [refuge, *others]
    assert scene.points(0) == {"seals": 2, "conquests": 2, "card_games": 1}
    assert scene.points(1) == {"gates": 10}
    assert scene.turn_is_over  # no answer, no index, no objective and no window


def test_c13_an_invader_with_no_free_square_goes_to_the_start():
    track = {"last_square": 2, "index": {}, "gates": [1], "objectives": {}}
    scene = Scene(pawns=[0, 2], seals={2: [1]}, track=track, trap_cards={"squares": []})
    assert scene.moves((0, 1)).play("march 1", "card 4", "card 3", "retake").pawns == [0, 2, 0]


@pytest.mark.parametrize(
    ("attack", "defence", "holder", "winner"),
    [(6, 5, 1, 0), (1, 6, 1, 0), (6, 1, 1, 1), (1, 2, 1, 1), (5, 1, 1, 0), (3, 3, 1, 1), (3, 3, None, 0)],
)
def test_c14_who_wins_the_card_game(attack, defence, holder, winner):
    scene = Scene(holders={} if holder is None else {4: holder})
    scene.moves((0, 4)).play("march 14", f"card {attack}", f"card {defence}")
    assert scene.told("cards_shown") == [(winner, attack, defence, 0)]
    assert scene.points(winner)["card_games"] == 1
    assert attack not in scene.hand(0) and defence not in scene.hand(1)


def test_c14_the_defender_wins_a_tie_on_the_time_map_even_beside_a_free_gate():
    scene = Scene(soldiers=[0, 14]).moves((0, 4)).play("march 14", "card 3", "card 3")
    assert scene.told("cards_shown") == [(1, 3, 3, 0)]


def test_c14_lowest_and_highest_are_those_of_the_set_and_a_last_card_brings_all_back():
    scene = Scene(hands={0: [2], 1: [3, 5]}).moves((0, 4)).play("march 14")
    assert scene.asked == (0, cards(2))
    scene.play("card 2", "card 5")
    assert scene.told("cards_shown") == [(1, 2, 5, 0)]
    assert (scene.hand(0), scene.hand(1)) == ([1, 2, 3, 4, 5, 6], [3])
    scene = Scene(battle_cards=[30, 10, 20]).moves((0, 4)).play("march 14", "card 30", "card 10")
    assert scene.told("cards_shown") == [(1, 30, 10, 0)]


def test_c15_a_window_opens_for_any_trap_holder_on_a_square_whose_trap_is_unplayed():
    def arrive(**traps):
        return Scene(**traps).moves((0, 1)).play("march 1")

    assert arrive(traps={0: [1]}).asked == (0, ["trap player 1", "trap player 2", "pass"])
    assert arrive(traps={0: [23], 1: [1]}).asked == arrive(traps={0: [23]}).asked == (0, PASS_ONLY)
    assert arrive(traps={1: [1]}).turn_is_over
    scene = Scene(pawns=[0, 0, 0], traps={0: [1], 1: [23]}).moves((0, 1), (0, 5), (1, 1))
    assert scene.play("march 1", "trap player 2", "march 6", "march 1").turn_is_over


def test_c15_a_trap_sets_a_pawn_back_and_returns_its_treasures():
    scene = Scene(pawns=[0, 9, 6], soldiers=[0, 20, 30], traps={0: [1]}, carries={1: [19, 30]})
    scene.moves((0, 1)).play("march 1", "trap player 1")
    assert (scene.pawns, scene.soldiers, scene.carried) == ([1, 5, 6], [1, 20, 30], [0, 0, 0])
    assert {19, 30} <= set(scene.lying())
    assert 1 not in members(scene.table.unplayed, scene.parts["traps"]["squares"])


def test_c15_before_a_meeting_a_trap_adds_two_to_every_roll_of_that_duel():
    scene = Scene(pawns=[0, 1, 7], traps={0: [1]}).dice(1, 3, 6, 2, 1, 3).moves((0, 1)).play("march 1")
    assert scene.asked == (0, ["trap duel", "pass"])
    scene.play("trap duel")
    assert scene.told("die_duel") == [(0, 1, 3, 3), (0, 1, 8, 2), (0, 2, 1, 3)]


def test_c16_a_retreat_stops_at_the_start():
    scene = Scene(pawns=[0, 4, 0], traps={0: [1]}).moves((0, 1)).play("march 1", "trap player 1")
    assert scene.pawns == [1, 0, 0]


def test_c17_scoring():
    scene = Scene(
        pawns=[0, 0, 28],
        soldiers=[5],
        holders={4: 0, 11: 0, 18: 0, 25: 0, 2: 0, 9: 1},
        seals={0: [4, 4, 25]},
        carries={0: [19], 1: [30]},
        rounds=1,
    )
    scene.moves((0, 1), (2, 1)).play("march 31")
    assert scene.points(0) == {"gates": 40, "all_gates": 20, "objectives": 5, "treasures": 20, "seals": 6}
    assert (scene.state.scores, scene.state.winners) == ([91, 5, 8], [0])


def test_c17_level_players_share_the_win():
    scene = Scene(pawns=[28], seals={1: [4] * 4, 2: [11] * 4}, rounds=1).moves((0, 1))
    assert (scene.state.scores, scene.state.winners, scene.state.rewards) == ([8, 8, 8], [0, 1, 2], [0, 0, 0])
