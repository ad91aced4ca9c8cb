"""Chance spelled out: every outcome of a step, found by running the rules on streams that follow a script.

A script's values are 0 from some draw on. So each run finds one way for chance to fall and, by the bounds that it
notes, the scripts that part from it at a later draw.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import Position, reseed
from ludarium.core.engine import Engine
from ludarium.core.logs import ALL_SEEING, Logs
from ludarium.core.loops import PLAY, START
from ludarium.core.positions import Numbers, Positions, Rows
from ludarium.core.record import raw, zeros
from ludarium.core.stream import MOST_DRAWS, Script

MOST_WAYS = 100_000
"""In which the draws of one step may fall, before those that come to the same are merged."""
LOT = 4096  # runs at a time
CHANCE_ENDS = Position.DTYPE["streams"].itemsize  # the streams come first in a position

_PLACES = np.arange(MOST_DRAWS)


class TooManyOutcomesError(ValueError):
    def __str__(self) -> str:
        return f"there are too many outcomes to list: {self.args[0]}"


class Outcomes(NamedTuple):
    """One entry for each outcome, sorted by parent."""

    parents: Numbers
    """Indexes into the rows that were given."""
    chances: NDArray[np.float64]
    positions: Positions


class _Runs(NamedTuple):
    parents: Numbers
    values: NDArray[np.int32]
    chances: NDArray[np.float64]
    digests: NDArray[np.uint64]
    throws: Numbers
    """The draw at which a discarded throw begins, or -1."""
    throw_chances: NDArray[np.float64]


def undealt(engine: Engine, seed: int = 0) -> Positions:
    """For each set of components, the position that the game's `start` is given. Only `START` may follow."""
    positions = Positions.vacant(engine, len(engine.sets), record=True)
    reseed(positions.records[0], np.uint64(seed))
    raw(positions.records)[:] = raw(positions.records)[0]
    positions.records["box_number"] = positions.all
    return positions


def follow(positions: Positions, rows: Rows, actions: Numbers | None, values: NDArray[Any]) -> NDArray[Any]:
    """Plays a legal action in each row or, for `None`, deals. A row's draws are its `values`, and then 0.

    The values must lie within the bounds that an earlier run noted. It returns each row's `Script`. After a discarded
    throw, the rest of that step is left to chance.
    """
    scripts, addresses = zeros(Script, len(rows)), positions.records["streams"]["script"]
    scripts["values"][:, : values.shape[1]] = values
    addresses[rows] = (scripts.ctypes.data + np.arange(len(rows)) * scripts.itemsize)[:, None]
    try:
        positions.advance(rows, *((START, rows) if actions is None else (PLAY, actions)))
    finally:
        addresses[rows] = 0
    if scripts["is_endless"].any():
        raise TooManyOutcomesError(
            f"the step draws a real number, or more than {MOST_DRAWS} times. "
            "A rule that throws again after a tie must call discard_throw"
        )
    return scripts


def _run(source: Positions, rows: Numbers, actions: Numbers | None, parents: Numbers, values: Any) -> tuple[_Runs, Any]:
    """Some runs, and the bounds of their draws. Their logs hold this step alone, as siblings share the rest."""
    positions = source.taken(rows[parents], record=False)
    positions.logs = logs = Logs.blank(len(parents))
    scripts = follow(positions, positions.all, None if actions is None else actions[parents], values)
    if source.logs is None:
        logs = Logs.blank(len(parents))
    digests, words = parents.astype(np.uint64), raw(positions.records)[:, CHANCE_ENDS:].copy().view(np.uint32)
    logs.fold(positions.all, np.full(len(parents), ALL_SEEING), source.engine.faces, words, digests)
    chances, first = scripts["chances"], np.maximum(scripts["taken"] - scripts["discarded"], 0).astype(np.int64)
    taken = scripts["taken"][:, None] > _PLACES
    of_throw = chances.prod(axis=1, where=taken & (first[:, None] <= _PLACES))
    throws = np.where(scripts["discarded"], first, -1)
    return _Runs(parents, values, chances.prod(axis=1, where=taken), digests, throws, of_throw), scripts["bounds"]


def _all_runs(source: Positions, rows: Numbers, actions: Numbers | None, most: int = MOST_WAYS) -> _Runs:
    """Sorted by parent, and then by their draws."""
    waiting: list[tuple[Any, ...]] = [
        (np.arange(len(rows)), np.zeros((len(rows), 0), np.int32), np.zeros(len(rows), np.int64))
    ]
    found, ways = list[_Runs](), np.ones(len(rows))
    while waiting:
        lot = waiting.pop()
        if len(lot[0]) > LOT:
            waiting.append((lot[0][LOT:], lot[1][LOT:], lot[2][LOT:]))
        parents, values, given = (part[:LOT] for part in lot)
        runs, bounds = _run(source, rows, actions, parents, values)
        found.append(runs)
        run, place = ((bounds > 0) & (given[:, None] <= _PLACES)).nonzero()
        others = bounds[run, place] - 1
        np.add.at(ways, parents[run], others)
        if (ways.sum() if actions is None else ways[parents].max(initial=0)) > most:
            raise TooManyOutcomesError(f"chance can fall in more than {most:,} ways")
        if len(run):
            run, place = run.repeat(others), place.repeat(others)
            branches, numbers = _widened(values[run], int(place.max()) + 1), np.arange(len(run))
            branches[numbers, place] = 1 + numbers - (others.cumsum() - others).repeat(others)
            waiting.append((parents[run], branches, place + 1))
    width = max(runs.values.shape[1] for runs in found)
    columns = zip(*(runs._replace(values=_widened(runs.values, width)) for runs in found), strict=True)
    runs = _Runs(*map(np.concatenate, columns))
    order = np.lexsort((*runs.values.T[::-1], runs.parents))
    return _Runs._make(column[order] for column in runs)


def _widened(values: NDArray[np.int32], width: int) -> NDArray[np.int32]:
    return np.pad(values, ((0, 0), (0, max(0, width - values.shape[1]))))


def _listed(source: Positions, rows: Numbers, actions: Numbers | None) -> Outcomes:
    runs = _all_runs(source, rows, actions)
    chances, parts = runs.chances, np.diff(runs.parents, prepend=-1) != 0
    for place in range(runs.throws.max(initial=-1) + 1):  # the others share a discarded throw's weight
        forks = parts.cumsum()
        chances /= 1 - np.bincount(forks, runs.throw_chances * (runs.throws == place))[forks]
        parts |= np.diff(runs.values[:, place], prepend=-1) != 0
    kept = (runs.throws < 0).nonzero()[0]
    _, firsts, outcome = np.unique(runs.digests[kept], return_index=True, return_inverse=True)
    order = firsts.argsort()
    parents, values = runs.parents[kept[firsts[order]]], runs.values[kept[firsts[order]]]
    positions = source.taken(rows[parents])
    for begin in range(0, len(parents), LOT):
        lot = slice(begin, begin + LOT)
        follow(positions, positions.all[lot], None if actions is None else actions[parents[lot]], values[lot])
    return Outcomes(parents, np.bincount(outcome, chances[kept])[order].astype(np.float64), positions)


def is_listable(positions: Positions, actions: Numbers | None, most: int) -> bool:
    """Whether chance falls in at most so many ways after each row's legal action or, for `None`, in all the deals."""
    try:
        _all_runs(positions, positions.all, actions, most)
    except TooManyOutcomesError:
        return False
    return True


def outcomes(positions: Positions, rows: Numbers, actions: Numbers) -> Outcomes:
    """Of an action in each of some rows, which may repeat. The caller holds the lock, and nothing changes."""
    positions.check_legal(rows, actions)
    return _listed(positions, rows, actions)


def starts(engine: Engine) -> Outcomes:
    """Every deal, with its events. An outcome's parent is its set of components."""
    source = undealt(engine)
    listed = _listed(source, source.all, None)
    return listed._replace(chances=listed.chances / len(engine.sets))
