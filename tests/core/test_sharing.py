"""Whatever is done with one batch, state or agent from outside, its games stay true."""

import copy
import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game


def started(name, size=8, **options):
    batch = ludarium.batch(name, size, seed=0, **options)
    return batch, batch.reset(), ludarium.agent("random", batch.game, seed=0)


def on_two_threads(work, times):
    """Refusals are allowed: the other thread may move between a choice and its step."""

    def run(_):
        done = 0
        for _ in range(times):
            try:
                work()
                done += 1
            except ValueError as error:
                if "illegal" not in str(error) and "out of date" not in str(error):
                    raise
        return done

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(run, range(2))) > 0


@every_game
@pytest.mark.parametrize("threads", [1, 2])
def test_threads_that_step_one_batch_take_turns(name, threads):
    batch, _, agent = started(name, 256, threads=threads)
    twin, played, order = copy.copy(batch), [], threading.Lock()
    run = batch._run

    def noted(rows, mode, actions):
        assert order.acquire(blocking=False), "two steps at once"
        try:
            step = run(rows, mode, actions)
            played.append(actions)
            return step
        finally:
            order.release()

    batch._run = noted
    on_two_threads(lambda: batch.step(agent.act(batch.view())), 150)
    for actions in played:
        twin.step(actions)
    np.testing.assert_array_equal(batch.view().observation, twin.view().observation)


@every_game
def test_threads_that_step_one_env_take_turns(name):
    envs = gymnasium.make_vec(f"ludarium/{name}-v0", 64, opponents="random")
    envs.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeited"):
        envs.step(np.full(64, -1))
    on_two_threads(lambda: envs.step(envs.action_masks().argmax(axis=1)), 60)


@every_game
def test_threads_may_share_the_heuristic(name):
    game = ludarium.game(name)
    agent = ludarium.agent("heuristic", game, seed=0)

    def play(seed):
        batch = ludarium.batch(game, 128, seed=seed)
        batch.reset()
        return [batch.step(agent.act(batch.view())).active.all() for _ in range(40)]

    with ThreadPoolExecutor(2) as pool:
        assert all(map(all, pool.map(play, range(2))))


@every_game
def test_writing_into_a_step_changes_no_view_and_no_game(name):
    (batch, step, agent), (clean, expected, _) = started(name), started(name)
    for _ in range(20):
        for array in step:
            array[:] = 9
        view = batch.view()
        np.testing.assert_equal((view.seat, view.observation, view.action_mask), expected[:3])
        view.seat[:] = 99
        np.testing.assert_equal(batch.view().episode, view.episode)
        actions = agent.act(view)
        np.testing.assert_equal(batch.step(actions), clean.step(actions))


@every_game
@pytest.mark.parametrize("record", [False, True])
def test_a_shallow_copy_of_a_batch_is_a_separate_batch(name, record):
    batch, step, agent = started(name, record=record)
    twin, before, view = copy.copy(batch), copy.deepcopy(step), batch.view()
    assert not set(twin.view().episode) & set(view.episode)
    moved = twin.step(actions := agent.act(twin.view()))
    np.testing.assert_equal((step, view.observation), (before, before.observation))
    np.testing.assert_equal(batch.step(actions), moved)


def test_a_shallow_copy_of_an_env_is_a_separate_env():
    aec, text = ludarium.env("alea"), ludarium.TextEnv("alea")
    single = gymnasium.make("ludarium/alea-v0").unwrapped
    vector = gymnasium.make_vec("ludarium/alea-v0", 2)
    for env, move, look in (
        (aec, lambda env: env.step(env.last()[0]["action_mask"].argmax()), lambda env: env.state()),
        (text, lambda env: env.step(env.legal_moves()[0]), lambda env: env.prompt(rules=False)),
        (single, lambda env: env.step(env.action_masks().argmax()), lambda env: env.action_masks()),
        (vector, lambda env: env.step(env.action_masks().argmax(axis=1)), lambda env: env.action_masks()),
    ):
        env.reset(seed=0)
        twin, before = copy.copy(env), look(env)
        moved = move(twin)
        np.testing.assert_equal(look(env), before)
        np.testing.assert_equal((move(env), look(env)), (moved, look(twin)))


def test_a_shallow_copy_of_an_agent_has_random_numbers_of_its_own():
    game = ludarium.game("alea")
    view = game.new_state(0, record=True).view()
    for agent in (ludarium.agent("random", game, 0), ludarium.TextAgent(game, lambda _prompt: "?", 0)):
        twin = copy.copy(agent)
        assert [twin.act(view).item() for _ in range(5)] == [agent.act(view).item() for _ in range(5)]


def test_what_is_fixed_cannot_be_changed():
    batch, _, _ = started("alea")
    game, other = batch.game, ludarium.game("aleph")
    envs = gymnasium.make_vec("ludarium/alea-v0", 2, opponents="random")
    single = gymnasium.make("ludarium/alea-v0", opponents="random").unwrapped
    names = [name for name in dir(game) if not name.startswith("_") and name not in ("new_state", "starts")]
    changes = [(game, name, "rank") for name in names] + [(batch, "size", 99), (envs, "num_envs", 99)]
    changes += [(holder, "game", other) for holder in (batch, game.new_state(0), envs, single)]
    for holder, name, value in changes:
        with pytest.raises(AttributeError, match=name):
            setattr(holder, name, value)
        with pytest.raises(AttributeError, match=name):
            delattr(holder, name)
    for spans in (game.layout, game.shapes, game.action_layout):
        spans.clear()
    assert (game.reward, game.layout_hash) == ("win", ludarium.game("alea").layout_hash)
    assert game.layout and game.shapes and game.action_layout


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_processes_have_their_own_episodes_and_their_own_unseeded_deals():
    def make():
        return ludarium.batch("alea", 4), ludarium.env("alea"), gymnasium.make_vec("ludarium/alea-v0", 4)

    def deal(batch, env, envs):
        step, _ = batch.reset(), env.reset()
        episodes = [*batch.view().episode, *batch.game.new_state(0).view().episode]
        return episodes, step.observation.tobytes(), env.state().tobytes(), envs.reset()[0].tobytes()

    deal(*make())  # so that the child need not compile
    made, context = make(), multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=lambda: theirs.send(deal(*made)))
    child.start()
    theirs.close()
    (episodes, *deals), (other_episodes, *other_deals) = deal(*made), ours.recv()
    child.join()
    assert not set(episodes) & set(other_episodes)
    assert all(one != other for one, other in zip(deals, other_deals, strict=True))
