"""Sharing a loop's rows among threads."""

import threading
import time

import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game
from ludarium.core.jit import entry
from ludarium.core.threads import CALLER, new_share, next_index, share_out


@entry
def visit(job, bell, role, visits, faulty):
    share = new_share()
    while next_index(share, job, bell, role, len(visits), 8):
        if share.index == faulty:
            raise IndexError("in a lot")
        visits[share.index] += 1


@pytest.mark.parametrize("threads", [1, 2, 3, 8])
def test_every_item_is_worked_on_once_however_late_a_thread_is(threads):
    def late(job, bell, role, *arguments):
        time.sleep(0.001 * (role == sleeper))
        visit(job, bell, role, *arguments)

    for count in [0, 1, 7, 8, 9, 31, 32, 33, 1000, 100_000]:
        for sleeper in (CALLER, 1, None):  # noqa: B007
            share_out(late, threads, count // 8, visits := np.zeros(count, np.int64), -1)
            assert (visits == 1).all()


def test_a_helpers_error_reaches_the_caller():
    failed = threading.Event()

    def helper_first(job, bell, role, *arguments):
        if role == CALLER:
            failed.wait()
        try:
            visit(job, bell, role, *arguments)
        finally:
            failed.set()

    with pytest.raises(IndexError, match="in a lot"):
        share_out(helper_first, 2, 10, np.zeros(80, np.int64), 79)


def test_an_interrupted_call_waits_for_its_helpers():
    def interrupted(job, bell, role, *arguments):
        if role == CALLER:
            raise KeyboardInterrupt
        time.sleep(0.05)
        visit(job, bell, role, *arguments)

    with pytest.raises(KeyboardInterrupt):
        share_out(interrupted, 2, 10, visits := np.zeros(80, np.int64), -1)
    assert visits.all()


@every_game
@pytest.mark.parametrize("agent", ["random", "heuristic"])
def test_threads_change_no_step_no_feature_and_no_choice(name, agent):
    batches = [ludarium.batch(name, 520, threads=threads) for threads in (1, 3)]
    agents = [ludarium.agent(agent, batches[0].game, 0) for _ in batches]
    for batch in batches:
        batch.reset(deals=range(512))  # and some rows without a game
    for number in range(60):
        views = [batch.view() for batch in batches]
        if number % 20 == 19:
            np.testing.assert_equal(*(view.action_features() for view in views))
        actions = [one.act(view) for one, view in zip(agents, views, strict=True)]
        np.testing.assert_equal(*actions)
        np.testing.assert_equal(*(batch.step(actions[0]) for batch in batches))
