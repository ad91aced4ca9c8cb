"""Sharing rows among threads."""

import threading
import time

import pytest

from ludarium.core.threads import Team


@pytest.mark.parametrize("threads", [1, 2, 3, 8])
def test_every_item_is_worked_on_once_however_late_the_helpers_are(threads):
    team, caller = Team(threads), threading.get_ident()
    for count in [*range(12), 1000] * 8:
        items, done = range(count), []

        def work(part, items=items, done=done):
            if threading.get_ident() != caller:
                time.sleep(0.001)
            done.extend(items[part])

        team.share_out(count, work)
        assert sorted(done) == list(items)


def test_a_helpers_error_reaches_the_caller():
    def work(part):
        if part.start:
            raise IndexError("in a helper")

    with pytest.raises(IndexError, match="in a helper"):
        Team(2).share_out(10, work)


def test_an_interrupted_call_waits_for_its_helpers():
    done = []

    def work(part):
        if not part.start:
            raise KeyboardInterrupt
        time.sleep(0.05)
        done.append(part)

    with pytest.raises(KeyboardInterrupt):
        Team(2).share_out(10, work)
    assert done == [slice(5, 10)]
