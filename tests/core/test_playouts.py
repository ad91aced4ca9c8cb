"""Random choices and playouts in compiled code."""

import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game
from ludarium.core.game import engine_of, selection_of
from ludarium.core.generic_loops import count_actions, list_actions, sample_legal
from ludarium.core.loops import new_stream
from ludarium.core.stream import below, derive, mix, numbered_seeds
from ludarium.core.threads import share_out


def pick(legal, stream):
    return legal[below(stream, len(legal))] if len(legal) else 0


def advanced(name, decisions, deal=3):
    state, rng = ludarium.game(name).new_state(deal), np.random.default_rng(0)
    while decisions and not state.is_over:
        state.step(rng.choice(state.legal_actions()))
        decisions -= 1
    return state


@pytest.mark.parametrize("width", [1, 7, 16, 17, 49, 63, 64, 65, 128, 568])
def test_a_masks_actions_are_listed_and_a_random_choice_is_the_drawn_one_of_them(width):
    rng, rows, stream = np.random.default_rng(width), np.arange(300), new_stream()
    masks = rng.random((300, width)) < np.linspace(0, 1.1, 300)[:, None]
    count = count_actions()(masks, rows, starts := np.empty(301, np.int64))
    list_actions()(masks, rows, starts, *(listed := np.empty((2, count), np.int64)))
    np.testing.assert_equal(tuple(listed), masks.nonzero())

    rows = masks.any(axis=1).nonzero()[0].copy()
    share_out(sample_legal(), 1, 0, masks, rows, 5, actions := np.empty(len(rows), np.int64))
    stream.counter = mix(np.uint64(5))
    assert actions.tolist() == [pick(mask.nonzero()[0], stream) for mask in masks[rows]]


@every_game
def test_a_playout_is_a_determinization_played_at_random(name):
    state = advanced(name, 60)
    game, playouts = state.game, state.view().play_out(3, seed=7)
    for number, seed in enumerate(numbered_seeds(derive(7, "play out"), range(3))):
        guess, stream, decisions = state.copy(), new_stream(), 0
        stream.counter = seed
        engine_of(game).loops._redraw(guess._positions.records[0], game._engine.boxes[0], state.seat, stream)
        guess._positions.refresh()
        while not guess.is_over:
            guess.step(pick(guess.legal_actions(), stream))
            decisions += 1
        assert (playouts.rewards[0, number].tolist(), playouts.decisions[0, number]) == (guess.rewards, decisions)


@every_game
@pytest.mark.parametrize("decisions", [3, 14, 60])
def test_playouts_depend_on_the_seed_and_on_nothing_that_the_seat_cannot_know(name, decisions):
    state = advanced(name, decisions)
    view, twin = state.view(), state.determinize(state.seat, 1).view()
    before, playouts = selection_of(view).positions.records.tobytes(), view.play_out(20, seed=0)
    np.testing.assert_equal(twin.play_out(20, seed=0), playouts)
    assert view.play_out(20, seed=1).decisions.tolist() != playouts.decisions.tolist()
    assert selection_of(view).positions.records.tobytes() == before


def test_the_first_action_is_played_and_counted():
    state, rng = ludarium.game("alea", reward="margin").new_state(0), np.random.default_rng(0)
    while not state.is_over:
        last = state.copy()
        state.step(action := rng.choice(state.legal_actions()))
    assert last.view().play_out(4, seed=0, first=[action]).decisions.tolist() == [[1] * 4]

    view = (start := last.game.new_state(0)).view()
    low, high = (view.play_out(20, seed=0, first=[start.legal_actions()[index]]) for index in (0, -1))
    assert low.rewards.tolist() != high.rewards.tolist()


def test_rows_have_their_own_playouts_and_finished_ones_have_none():
    state, batch = advanced("alea", 10), ludarium.batch("alea", 4)
    batch.reset(states=[state, advanced("alea", 10_000), state])
    rewards, decisions = batch.view().play_out(5, seed=0, first=[state.legal_actions()[0], -1] * 2)
    assert rewards.shape == (4, 5, 4) and decisions.all(axis=1).tolist() == [True, False, True, False]
    assert not rewards[1::2].any() and not decisions[1::2].any() and decisions[0].tolist() != decisions[2].tolist()
    assert batch.view([]).play_out(5, seed=0).rewards.shape == (0, 5, 4)


@pytest.mark.parametrize(
    ("count", "seed", "first", "message"),
    [
        (0, 0, None, "count must be"),
        (1.5, 0, None, "count must be"),
        (1, -1, None, "a seed is"),
        (1, 0, [1.0], "first must be 1 whole"),
        (1, 0, [1, 2], "first must be 1 whole"),
        (1, 0, [-1], "row 0: action -1 is illegal"),
        (1, 0, [206], "row 0: action 206 .* is illegal"),
    ],
)
def test_bad_input_is_refused(count, seed, first, message):
    with pytest.raises(ValueError, match=message):
        advanced("alea", 0).view().play_out(count, seed, first)
