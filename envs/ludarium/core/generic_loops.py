"""Loops over masks, the same for every game. Each is compiled when first needed."""

from functools import cache
from typing import Any

import numpy as np

from ludarium.core.jit import entry
from ludarium.core.loops import A, Loop, list_legal, new_stream, random_legal
from ludarium.core.stream import mix


def _first_illegal(masks: A, rows: A, actions: A) -> int:
    """The first index whose action the mask of its row forbids, or -1."""
    for index in range(len(rows)):
        if not 0 <= actions[index] < masks.shape[1] or not masks[rows[index], actions[index]]:
            return index
    return -1


def _sample_legal(masks: A, rows: A, seed: Any, out: A) -> None:
    """Writes a uniformly random legal action for each row, or 0 where there is none."""
    stream = new_stream()
    stream.counter = mix(np.uint64(seed))
    for index in range(len(rows)):
        out[index] = random_legal(masks[rows[index]], stream)


def _list_actions(masks: A, rows: A, owners: A, actions: A) -> None:
    """Writes the legal actions of all rows end to end, and the index in `rows` that each belongs to."""
    end = 0
    for index in range(len(rows)):
        count = list_legal(masks[rows[index]], actions[end:])
        owners[end : end + count].fill(index)
        end += count


@cache
def list_actions() -> Loop:
    return entry(_list_actions)


@cache
def first_illegal() -> Loop:
    return entry(_first_illegal)


@cache
def sample_legal() -> Loop:
    return entry(_sample_legal)
