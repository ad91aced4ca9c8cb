"""Logs, new events and information keys."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game
from ludarium.core import logs
from ludarium.core.game import positions_of


def as_values(game, events):
    return [[game.event_kinds.index(e.kind), -1 if e.seat is None else e.seat, *e.values] for e in events]


@every_game
@pytest.mark.parametrize("threads", [1, 2])
def test_a_recording_batch_plays_as_a_plain_one_and_tells_each_seat_all_its_events(name, threads, monkeypatch):
    monkeypatch.setattr(logs.Logs.blank.__func__, "__defaults__", (1,))  # so that even the deal finds no room
    plain, batch = (ludarium.batch(name, 160, seed=0, threads=threads, record=record) for record in (False, True))
    agent, told, checked = ludarium.agent("random", batch.game, seed=0), {}, set()
    assert all(map(np.array_equal, plain.reset(), batch.reset()))
    for number in range(450):
        view = batch.view()
        rows, values = view.new_events()
        assert values.dtype == np.int32 and np.array_equal(view.new_events().values, values)
        for row in (0, 159):
            (seen := told.setdefault(view.episode[row], [])).extend(values[rows == row].tolist())
            if number % 40 == 0:
                assert seen == as_values(batch.game, view.events(row))
                checked.add(view.episode[row] // 8)
        actions = agent.act(view)
        assert all(map(np.array_equal, plain.step(actions), batch.step(actions)))
    assert len(checked) > 2, "some rows have started new games"


def test_memory_follows_the_longest_game_and_not_the_number_of_games():
    batch = ludarium.batch("cetatea", 4, seed=0, record=True)
    batch.reset()
    agent, kept, longest = ludarium.agent("random", batch.game, seed=0), positions_of(batch).logs, 0
    for _ in range(4000):
        batch.step(agent.act(batch.view()))
        longest = max(longest, kept.heads[:, logs.LENGTH].max())
    assert longest <= kept.entries.shape[1] < min(2 * longest, 4000)


def test_a_key_tells_apart_what_a_seat_chose_but_not_what_another_chose_in_secret():
    one, other = (ludarium.game("aleph").new_state(seed, record=True) for seed in (0, 1))
    mover = one.seat
    one.step("army sol")
    other.step("army luna")
    assert one.information_key(mover) != other.information_key(mover)
    assert one.information_key(1 - mover) == other.information_key(1 - mover) != one.information_key(mover)


def test_a_key_remembers_an_order_that_the_observation_forgets():
    one, other = (ludarium.game("aleph").new_state(0, record=True) for _ in range(2))
    for state, order in ((one, 1), (other, -1)):
        state.step("army sol")
        while not (placing := [a for a in state.legal_actions() if state.action_name(a).startswith("obstacle")]):
            state.step(state.legal_actions()[-1])
        for action in [placing[0], placing[-1]][::order]:
            state.step(action)
    assert np.array_equal(one.observe(0), other.observe(0)) and one.information_key(0) != other.information_key(0)


def test_a_copied_batch_has_logs_of_its_own():
    (batch := ludarium.batch("alea", 3, seed=0, record=True)).reset()
    keys = batch.view().information_key
    for twin in (copy.copy(batch), pickle.loads(pickle.dumps(batch))):
        assert np.array_equal(twin.view().information_key, keys)
        twin.reset()
        assert np.array_equal(batch.view().information_key, keys) and not set(twin.view().information_key) & set(keys)


def test_rows_without_a_decision_have_no_news_and_no_key():
    (batch := ludarium.batch("alea", 3, record=True)).reset(deals=[7], rows=[1])
    assert set(batch.view().new_events().row) == {1} and batch.view().information_key.nonzero()[0].tolist() == [1]
    assert batch.view([]).new_events().values.shape == (0, 5)


def test_without_recording_they_are_refused():
    state = ludarium.game("alea").new_state(0)
    for read in (state.view().new_events, lambda: state.view().information_key, lambda: state.information_key(0)):
        with pytest.raises(ValueError, match="record=True"):
            read()


def test_the_gymnasium_env_tells_the_learner_all_its_events():
    env = gymnasium.make("ludarium/cetatea-v0", opponents="random", events=True)
    (_, info), ended = env.reset(seed=0), False
    told = info["events"].tolist()
    while not ended:
        *_, ended, _, info = env.step(info["action_mask"].argmax())
        told += info["events"].tolist()
    *_, end = env.unwrapped.replay().states()
    assert told == as_values(end.game, end.events(info["seat"]))
    _, info = env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeited"):
        assert env.step(info["action_mask"].argmin())[-1]["events"].shape == (0, 5)


@pytest.mark.parametrize("kind", ["NextStep", "SameStep", "SB3"])
def test_so_do_the_vector_envs(kind):
    options = {"opponents": "random", "events": True, "replays": True, "seat": 1}
    if kind == "SB3":
        envs = pytest.importorskip("ludarium_training.sb3").Sb3VecEnv("cetatea", 2, seed=0, **options)
        envs.reset()
        told, games = envs.reset_infos[0]["events"].tolist(), envs._games
    else:
        envs = gymnasium.make_vec("ludarium/cetatea-v0", 2, autoreset_mode=kind, **options)
        told, games = envs.reset(seed=0)[1]["events"][0].tolist(), envs.unwrapped._games
    ended = [False]
    while not ended[0]:
        _, _, ended, *_, infos = envs.step(envs.action_masks().argmax(axis=1))
        if kind == "SB3":
            told += infos[0]["terminal_events" if ended[0] else "events"].tolist()
        else:
            told += (infos["final_info"] if ended[0] and kind == "SameStep" else infos)["events"][0].tolist()
    *_, end = games.replay(0, last_ended=True).states()
    assert told == as_values(end.game, end.events(1))


def test_no_byte_of_a_determinizations_log_depends_on_a_secret():
    one, other = (ludarium.game("aleph").new_state(0, record=True) for _ in range(2))
    reader = 1 - one.seat
    for state, pick in ((one, 0), (other, -1)):
        while state.seat != reader:
            state.step(state.legal_actions()[pick])
    assert len(positions_of(one).log(0)) != len(positions_of(other).log(0))
    assert len({pickle.dumps(positions_of(state.determinize(reader, 0)).logs) for state in (one, other)}) == 1
