"""Many games a call."""

import copy
import pickle

import numpy as np
import pytest

import ludarium

GAME = ludarium.game("alea")


def choices(step):
    """A legal action for each row that depends only on what the row shows."""
    masks = step.action_mask
    turn = (abs(step.observation) * 64).astype(int).sum(axis=1) % np.maximum(masks.sum(axis=1), 1)
    return (masks.cumsum(axis=1) > turn[:, None]).argmax(axis=1)


def history(batch, calls, step=None):
    """Each field of every step, as [calls, rows, ...]."""
    step, steps = step or batch.reset(), []
    for _ in range(calls):
        step = batch.step(choices(step))
        steps.append(copy.deepcopy(step))
    return ludarium.Step(*map(np.stack, zip(*steps, strict=True)))


def assert_same(one, other, rows=slice(None)):
    for name, ours, theirs in zip(one._fields, one, other, strict=True):
        assert np.array_equal(ours[:, rows], theirs[:, rows]), name


@pytest.mark.parametrize(
    "options", [{"size": 3}, {"size": 130, "threads": 3}, {"size": 3, "threads": 8}, {"size": 3, "record": True}]
)
def test_size_threads_and_recording_change_no_result(options):
    plain = history(ludarium.batch(GAME, 5, seed=1), 450)
    assert plain.done.sum(axis=0).min() >= 1
    assert_same(history(ludarium.batch(GAME, seed=1, **options), 450), plain, slice(3))


def test_two_seeds_share_no_deal():
    deals = set()
    for seed in (0, 1):
        batch = ludarium.batch(GAME, 100, seed=seed)
        for _ in range(3):
            deals |= {row.tobytes() for row in batch.reset().observation}
    assert len(deals) == 600


def test_a_finished_game_reports_once_and_the_row_shows_the_next_deal():
    steps = history(ludarium.batch(GAME, 4, seed=0), 450)
    assert steps.active.all() and steps.done.any()
    for results in (steps.rewards, steps.scores, steps.win_shares):
        assert not results[~steps.done].any()
    assert np.allclose(steps.win_shares[steps.done].sum(axis=1), 1)
    assert np.allclose(steps.rewards[steps.done], (steps.win_shares[steps.done] * 4 - 1) / 3)
    assert (steps.seat[steps.done] == 0).all()
    assert (steps.observation[steps.done][:, GAME.layout["hand"]] == 1).all()


def test_deals_are_played_once_and_spare_rows_are_inactive():
    batch = ludarium.batch(GAME, 3)
    step = batch.reset(deals=[5, 2**64 - 1])
    assert step.active.tolist() == [True, True, False]
    assert (step.observation[1] == GAME.new_state(2**64 - 1).observe(0)).all()
    steps = history(batch, 600, step)
    assert steps.done.sum(axis=0).tolist() == [1, 1, 0]
    step = batch.step([-7, 10**6, 0])
    assert not (step.active.any() or step.done.any() or step.action_mask.any() or step.observation.any())
    assert (step.seat == -1).all() and (batch.view().episode == -1).all()
    assert batch.observe(1)[:2].any() and not batch.observe(1)[2].any()


def test_states_are_copied_with_their_future_dice():
    state = GAME.new_state(3)
    for _ in range(10):
        state.step(state.legal_actions()[0])
    batch, before = ludarium.batch(GAME, 2), state.observe(0)
    step, scores = batch.reset(states=[state, state.copy(seed=1)]), 0
    while step.active.any():
        step = batch.step(step.action_mask.argmax(axis=1))
        scores = scores + step.scores
    assert (state.observe(0) == before).all()
    while not state.is_over:
        state.step(state.legal_actions()[0])
    assert scores[0].tolist() == state.scores != scores[1].tolist()
    step = batch.reset(states=[state])
    assert (step.done[0], step.active[0], step.scores[0].tolist()) == (True, False, state.scores)


@pytest.mark.parametrize("rows", [[2, 0], np.array([True, False, True])])
def test_other_rows_wait(rows):
    batch, states = ludarium.batch(GAME, 3), [GAME.new_state(seed) for seed in range(3)]
    step, numbers = batch.reset(deals=range(3)), np.arange(3)[rows]
    actions = choices(step)[numbers]
    step = batch.step(actions, rows)
    for row, action in zip(numbers, actions, strict=True):
        states[row].step(action)
    assert (step.observation == [state.observe(state.seat) for state in states]).all()
    assert (batch.view(rows).observation == step.observation[numbers]).all()
    assert (batch.observe([3, 1], rows) == [states[numbers[0]].observe(3), states[numbers[1]].observe(1)]).all()
    states[2] = GAME.new_state(9)
    assert (batch.reset(deals=[9], rows=[2]).observation == [state.observe(state.seat) for state in states]).all()


@pytest.mark.parametrize("illegal", [GAME.action_layout["reroll"].start, -1, GAME.num_actions, 2**40])
def test_an_illegal_action_moves_no_game(illegal):
    batch = ludarium.batch(GAME, 3, seed=0)
    step = batch.reset()
    with pytest.raises(ValueError, match=f"row 2: action {illegal}.* is illegal .* the legal actions are"):
        batch.step([*choices(step)[:2], illegal])
    assert_same(history(batch, 20, step), history(ludarium.batch(GAME, 3, seed=0), 20))


def test_writing_into_a_step_does_not_make_an_action_legal():
    batch = ludarium.batch(GAME, 1, seed=0)
    batch.reset().action_mask.fill(True)
    batch.view().action_mask.fill(True)
    with pytest.raises(ValueError, match="illegal"):
        batch.step([GAME.action_layout["card"].start])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda batch: batch.step([0]), "2 whole numbers"),
        (lambda batch: batch.step([0.0, 1.0]), "whole numbers"),
        (lambda batch: batch.step([True, True]), "whole numbers"),
        (lambda batch: batch.step([0, 0], rows=[1, 1]), "distinct"),
        (lambda batch: batch.view([2]), "from 0 to 1"),
        (lambda batch: batch.view([-1]), "from 0 to 1"),
        (lambda batch: batch.observe(4), "from 0 to 3"),
        (lambda batch: batch.observe([0, -1]), "from 0 to 3"),
        (lambda batch: batch.observe(0.5), "from 0 to 3"),
        (lambda batch: batch.reset(deals=[1, 2, 3]), "3 games were given for 2 rows"),
        (lambda batch: batch.reset(deals=[-1]), "a seed is"),
        (lambda batch: batch.reset(deals=[1], states=[]), "not both"),
        (lambda batch: batch.reset(states=[1]), "State objects"),
        (lambda batch: batch.reset(states=[ludarium.game("alea", variant="retail").new_state(0)]), "does not fit"),
        (lambda batch: batch.view().events(0), "record=True"),
        (lambda _: ludarium.batch(GAME, 0), "1 or more"),
        (lambda _: ludarium.batch(GAME, 1, threads=0), "1 or more"),
        (lambda _: ludarium.batch(GAME, 1, num_players=2), "already has its options"),
        (lambda _: ludarium.batch("alea", 1, num_player=2), "did you mean 'num_players'"),
        (lambda _: ludarium.batch(GAME, 1).step([0]), r"reset\(\) first"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, message):
    batch = ludarium.batch(GAME, 2, seed=0)
    step = batch.reset()
    with pytest.raises(ValueError, match=message):
        call(batch)
    assert_same(history(batch, 3, step), history(ludarium.batch(GAME, 2, seed=0), 3))


def test_a_view_keeps_what_was_read_and_refuses_the_rest_once_the_batch_moves():
    batch = ludarium.batch(GAME, 2, seed=0)
    step, view = batch.reset(), batch.view()
    read = view.observation.copy()
    batch.step(choices(step))
    assert (view.observation == read).all()
    random = ludarium.agent("random", GAME)
    for use in (lambda: view.action_mask, view.action_features, lambda: view.determinize(0), lambda: random.act(view)):
        with pytest.raises(ValueError, match="out of date"):
            use()


def test_an_episode_is_one_seat_in_one_game_even_on_a_repeated_deal():
    owners = {}
    for number in range(2):
        batch = ludarium.batch(GAME, 3, seed=0)
        step, games = batch.reset(deals=[7, 7, 7]) if number else batch.reset(), np.zeros(3, int)
        for _ in range(450):
            view = batch.view(step.active)
            for row, seat, episode in zip(np.flatnonzero(step.active), view.seat, view.episode, strict=True):
                owners.setdefault(episode, set()).add((number, row, games[row], seat))
            step = batch.step(choices(step))
            games += step.done
    assert all(len(owner) == 1 for owner in owners.values())
    assert len(set.union(*owners.values())) == len(owners) >= 4 * 9
    state = GAME.new_state(0)
    assert state.view().episode == state.view().episode != state.copy().view().episode


def test_a_view_gives_its_seats_events_and_determinizations():
    batch, state = ludarium.batch(GAME, 2, record=True), GAME.new_state(4, record=True)
    step = batch.reset(deals=[3, 4])
    for _ in range(90):
        state.step((actions := choices(step))[1])
        step = batch.step(actions)
    assert batch.view([1]).events(0) == state.view().events(0) == state.events(state.seat) != state.events()
    guesses = batch.view().determinize(0)
    assert ([guess.observe(guess.seat) for guess in guesses] == step.observation).all()
    assert guesses[1].events((state.seat + 1) % 4) == state.events()  # nothing of the others' secrets is left


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_goes_on_alike_through_new_deals(duplicate):
    batch = ludarium.batch(GAME, 2, seed=0)
    step = batch.step(choices(batch.reset()))
    twin, start = duplicate(batch), copy.deepcopy(step)
    assert_same(history(twin, 450, start), history(batch, 450, step))
