"""Loops over masks, the same for every game. Each is compiled when first needed."""

from functools import cache

from ludarium.core.jit import entry
from ludarium.core.loops import QUICK_LOT, A, Loop, new_stream
from ludarium.core.masks import count_legal, list_legal, random_legal
from ludarium.core.stream import start_at
from ludarium.core.threads import new_share, next_index


def _first_illegal(masks: A, rows: A, actions: A) -> int:
    """The first index whose action the mask of its row forbids, or -1."""
    for index in range(len(rows)):
        if not 0 <= actions[index] < masks.shape[1] or not masks[rows[index], actions[index]]:
            return index
    return -1


def _sample_legal(job: A, bell: A, role: int, masks: A, rows: A, seed: int, out: A) -> None:
    """Writes a uniformly random legal action for each row, which must have one. Each takes one number of a stream."""
    share, stream = new_share(), new_stream()
    while next_index(share, job, bell, role, len(rows), 2 * QUICK_LOT):
        start_at(stream, seed, share.index)
        out[share.index] = random_legal(masks[rows[share.index]], stream)


def _count_actions(masks: A, rows: A, starts: A) -> int:
    """Writes where each row's legal actions start if all are put end to end, and then their number."""
    starts[0] = 0
    for index in range(len(rows)):
        starts[index + 1] = starts[index] + count_legal(masks[rows[index]])
    return int(starts[len(rows)])


def _list_actions(masks: A, rows: A, starts: A, owners: A, actions: A) -> None:
    """Writes the legal actions of all rows end to end, and the index in `rows` that each belongs to."""
    for index in range(len(rows)):
        list_legal(masks[rows[index]], actions[starts[index] :])
        owners[starts[index] : starts[index + 1]].fill(index)


@cache
def first_illegal() -> Loop:
    return entry(_first_illegal)


@cache
def sample_legal() -> Loop:
    return entry(_sample_legal)


@cache
def count_actions() -> Loop:
    return entry(_count_actions)


@cache
def list_actions() -> Loop:
    return entry(_list_actions)
