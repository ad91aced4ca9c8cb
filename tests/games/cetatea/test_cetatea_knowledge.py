"""What is hidden stays hidden, and what is known shows."""

from collections import Counter

import numpy as np
import pytest

import ludarium
from games.cetatea.cetatea_scene import Scene, cetatea, members

TRAPS = cetatea().components["traps"]["squares"]


def seen(state, seat):
    mask, events = state.action_mask(seat).tolist(), state.events(seat)[-3:]
    features = state.view().action_features().features.tolist() if state.seat == seat else None
    return state.observe(seat).tolist(), mask, state.describe(seat), state.describe(), events, features


def drawn(state, seat, seed):
    return state.determinize(seat, seed)._positions.records.tobytes()


def window(traps):
    return Scene(traps=traps).moves((0, 1), (1, 2), (2, 4)).play("march 1")


def duel(card, traps=()):
    return Scene(hands={0: [1, 4, 6]}, traps=traps, soldiers=[0, 1]).moves((0, 1), (2, 2)).play("march 1", card)


def test_whether_a_seat_holds_the_trap_of_its_window_is_its_secret():
    has, lacks = window({0: [1, 7], 1: [2], 2: [4]}), window({0: [9, 16], 1: [2], 2: [20]})
    for _ in range(2):
        assert seen(has.state, 1) == seen(lacks.state, 1)
        assert drawn(has.state, 1, 5) == drawn(lacks.state, 1, 5)
        assert seen(has.state, 0) != seen(lacks.state, 0)
        if has.state.seat == 0:
            has.play("pass"), lacks.play("pass")


def test_the_face_down_card_is_the_attackers_secret():
    one, six = duel("card 1").state, duel("card 6").state
    for seat in (1, 2):
        assert seen(one, seat) == seen(six, seat)
        assert drawn(one, seat, 3) == drawn(six, seat, 3)
    assert not np.array_equal(one.observe(0), six.observe(0))
    assert "face-down battle card: 6" in six.describe(0)


def test_the_heuristic_reads_neither_that_card_nor_any_trap_into_its_own():
    def answers(state):
        agent = ludarium.agent("heuristic", state.game, 0)
        return [agent.act(state.view())[0] for _ in range(40)]

    first = answers(duel("card 1", {1: [4], 2: [2]}).state)
    assert first == answers(duel("card 6", {1: [2], 2: [4]}).state)
    assert len(set(first)) > 1


def test_a_determinization_draws_the_face_down_card_from_the_attackers_hand():
    state = duel("card 4").state
    laid = Counter(int(state.determinize(1, seed)._positions.records[0].laid) + 1 for seed in range(300))
    assert set(laid) == {1, 4, 6}
    assert min(laid.values()) > 70
    assert {state.determinize(0, seed)._positions.records[0].laid + 1 for seed in range(20)} == {4}


def test_a_determinization_deals_the_unseen_traps_again():
    state = window({0: [1, 7], 1: [2, 6, 9], 2: [4]}).play("trap player 2").state
    counts = Counter()
    for seed in range(400):
        twin = state.determinize(1, seed)
        hands = [members(player.traps, TRAPS) for player in twin._positions.records[0].players[:3]]
        assert hands[1] == [2, 6, 9]
        assert len(hands[0]) == len(hands[2]) == 1 and hands[0] != hands[2]
        counts.update(hands[0] + hands[2])
    assert set(counts) == set(TRAPS) - {1, 2, 6, 9}
    assert min(counts.values()) > 65  # of 100


def test_a_determinization_turns_other_main_cards():
    state, cards = cetatea().new_state(0), set()
    for seed in range(60):
        twin = state.determinize(state.seat, seed)
        twin.step(twin.legal_actions()[0])
        cards.add(int(twin._positions.records[0].card_up))
    assert cards == set(range(6)) - {state._positions.records[0].card_up}


BASE = {"pawns": [0, 7, 9], "soldiers": [0, 5, 6], "traps": {0: [2], 1: [4]}, "carries": {1: [4]}}


@pytest.mark.parametrize(
    "change",
    [
        {"pawns": [0, 9, 7]},
        {"soldiers": [0, 6, 5]},
        {"traps": {0: [6], 1: [4]}},
        {"traps": {0: [2], 2: [4]}},
        {"carries": {1: [23]}},
        {"carries": {2: [4]}},
        {"holders": {27: 2}},
        {"holders": {25: 1}},
        {"seals": {2: [18]}},
        {"hands": {2: [1, 2, 3, 5, 6]}},
    ],
    ids=str,
)
def test_what_a_seat_knows_of_the_position_shows(change):
    before, after = (Scene(**setup).moves((0, 1)).state for setup in (BASE, BASE | change))
    assert not np.array_equal(before.observe(0), after.observe(0))
    assert before.describe(0) != after.describe(0)


def test_the_moves_to_come_show_in_their_order():
    orders = [(1, 2), (2, 3)], [(2, 3), (1, 2)], [(1, 3), (2, 2)], [(1, 2)]
    assert len({Scene().moves((0, 1), *order).state.observe(0).tobytes() for order in orders}) == 4


def test_a_pass_shows_to_all_until_the_round_ends():
    scene = Scene(pawns=[0, 0, 28], traps={0: [7]}).moves((0, 1), (1, 2), (2, 1)).play("march 1", "pass")

    def passed():
        return scene.state.observe(2)[scene.game.layout["traps_passed"]].reshape(3, -1)

    assert np.argwhere(passed()).tolist() == [[1, TRAPS.index(1)]]
    scene.play("march 12")
    assert not passed().any()


def test_an_observation_is_relative_to_its_seat():
    def turned_by(shift):
        def seat(number):
            return (number + shift) % 3

        scene = Scene(
            pawns=np.roll([0, 7, 9], shift),
            soldiers=np.roll([0, 1, 6], shift),
            holders={4: seat(2), 9: seat(1)},
            traps={seat(0): [2], seat(2): [4, 6]},
            seals={seat(1): [11]},
            carries={seat(1): [30]},
            hands={seat(2): [1, 5]},
        )
        state = scene.moves((seat(0), 1), (seat(2), 3)).play("march 1", "card 2").state
        return [state.observe(seat(number)).tolist() for number in range(3)]

    assert turned_by(0) == turned_by(1) == turned_by(2)
