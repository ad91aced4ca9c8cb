"""A batch as a pool of nodes: `Batch.load` and `Batch.state`."""

import threading

import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game
from ludarium.conformance.comparing import facts, whole


def under_way(name, size=6, steps=25, **options):
    batch = ludarium.batch(name, size, seed=0, **options)
    batch.reset()
    agent = ludarium.agent("random", batch.game, seed=0)
    for _ in range(steps):
        batch.step(agent.act(batch.view()))
    return batch


def states_of(batch):
    return [whole(batch.state(row)) for row in range(batch.size)]


@every_game
def test_a_copy_is_played_once_and_ends_as_its_state_does(name):
    source, pool = under_way(name), ludarium.batch(name, 9)
    step, state = pool.load(source, [7], source_rows=[2]), source.state(2)
    assert step.active.nonzero()[0].tolist() == [7]
    while not state.is_over:
        state.step(action := state.legal_actions()[-1])
        step = pool.step([action], [7])
    assert (step.done[7], step.active[7], step.rewards[7].tolist()) == (True, False, state.rewards)
    assert whole(pool.state(7)) == whole(state)


def test_a_batch_loads_from_itself_as_if_all_were_read_first():
    batch = under_way("cetatea", record=True)
    before, events = states_of(batch), [batch.state(row).events(0) for row in range(6)]
    batch.load(batch, [0, 1, 2, 3], source_rows=[1, 0, 0, 2])
    assert states_of(batch) == [before[row] for row in (1, 0, 0, 2, 4, 5)]
    assert [batch.state(row).events(0) for row in range(6)] == [events[row] for row in (1, 0, 0, 2, 4, 5)]
    keys = batch.view().information_key
    batch.load(batch.view([5, 4]), [4, 5], seed=0)
    assert batch.view().information_key.tolist() == keys[[0, 1, 2, 3, 5, 4]].tolist()


def test_each_copy_of_a_view_is_a_determinization_and_an_episode_of_its_own():
    source, pool = under_way("cetatea"), ludarium.batch("cetatea", 40)
    step = pool.load(view := source.view([3]), source_rows=[0] * 40, seed=5)
    assert (step.observation == view.observation).all() and (step.action_mask == view.action_mask).all()
    assert len({facts(pool.state(row)) for row in range(40)}) > 5
    assert len({*pool.view().episode, *view.episode}) == 41
    first = states_of(pool)
    pool.load(view, source_rows=[0] * 40, seed=5)
    assert states_of(pool) == first
    pool.load(view, source_rows=[0] * 40, seed=6)
    assert not set(states_of(pool)) & set(first)


def test_threads_change_no_copy():
    source, pools = under_way("alea", 300), [ludarium.batch("alea", 300, threads=threads) for threads in (1, 2)]
    steps = [pool.load(source.view(), seed=0) for pool in pools]
    assert states_of(pools[0]) == states_of(pools[1]) and all(map(np.array_equal, *steps))


def test_finished_and_empty_rows_are_copied_as_they_are():
    source, pool = ludarium.batch("aleph", 3), under_way("aleph", 4)
    end = source.game.new_state(0)
    while not end.is_over:
        end.step(end.legal_actions()[0])
    source.reset(states=[end, source.game.new_state(1)])
    for step in (pool.load(source), pool.load(source.view(), seed=0)):
        assert (step.done.tolist(), step.active.tolist()) == ([True, False, False, False], [False, True, False, False])
        assert step.scores[0].tolist() == end.scores and not step.observation[2:].any()
    with pytest.raises(ValueError, match="row 2 has no game"):
        pool.state(2)


def test_a_large_pool_shows_the_results_of_its_last_call_alone():
    source, pool = ludarium.batch("cetatea", 2), ludarium.batch("cetatea", 20_000)
    end = source.game.new_state(0)
    while not end.is_over:
        end.step(end.legal_actions()[0])
    source.reset(states=[end, source.game.new_state(1)])
    step = pool.load(source, [19_000, 5])
    assert step.done.nonzero()[0].tolist() == [19_000] and step.scores[19_000].any()
    episode = pool.view([5]).episode
    step.done[:], step.rewards[5] = np.arange(20_000) == 5, 7
    step = pool.step(step.action_mask[[5]].argmax(axis=1), [5])
    assert not (step.done.any() or step.rewards.any() or step.scores.any() or step.win_shares.any())
    assert pool.view([5]).episode // 8 == episode // 8


def test_bad_calls_are_refused_and_change_nothing():
    source, pool = under_way("cetatea"), under_way("cetatea", 4, record=True)
    recorded, before = under_way("cetatea", record=True), states_of(pool)
    stale = recorded.view([0])
    recorded.reset()
    for arguments, keywords, problem in [
        ((recorded.view([0]),), {}, "need a seed"),
        ((stale,), {"seed": 0}, "out of date"),
        ((recorded.state(0),), {}, "a Batch or a View"),
        ((recorded,), {}, "6 games were given for 4 rows"),
        ((recorded, [0, 1]), {"source_rows": [0]}, "1 games were given for 2 rows"),
        ((recorded, [0, 0]), {"source_rows": [0, 1]}, "distinct"),
        ((recorded, [0]), {"source_rows": [6]}, "from 0 to 5"),
        ((recorded, [0]), {"source_rows": [-1]}, "from 0 to 5"),
        ((recorded, [0]), {"source_rows": [0.5]}, "from 0 to 5"),
        ((recorded, [0]), {"source_rows": [0], "seed": -1}, "a seed is"),
        ((source, [0]), {"source_rows": [0]}, "without record=True"),
        ((under_way("cetatea", 1, num_players=2, record=True),), {}, "does not fit"),
        ((ludarium.batch("cetatea", 1),), {}, "reset"),
    ]:
        with pytest.raises(ValueError, match=problem):
            pool.load(*arguments, **keywords)
    for row in (-1, 4, 1.0, True):
        with pytest.raises(ValueError, match="a row is"):
            pool.state(row)
    assert states_of(pool) == before


def test_two_threads_can_load_from_each_others_batches():
    one, other = under_way("aleph"), under_way("aleph")
    threads = [
        threading.Thread(target=lambda pair=pair: [pair[0].load(pair[1]) for _ in range(300)], daemon=True)
        for pair in ((one, other), (other, one))
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert not any(thread.is_alive() for thread in threads) and states_of(one) == states_of(other)
