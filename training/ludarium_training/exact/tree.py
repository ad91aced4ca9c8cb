"""The whole tree of a small table, in sequence form.

A sequence is an information set with one of its legal actions, and so stands for all of a seat's choices up to there.
The first few, one for each seat, are the empty ones. An ending needs no more than each seat's last sequence.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium import Game
from ludarium.core import chance
from ludarium.core.base import OVER
from ludarium.core.game import engine_of
from ludarium.core.positions import Numbers, Positions

Floats = NDArray[np.float64]

MOST_ENDINGS = 1_000_000
LOT = 4096  # actions that are played at a time, which bounds the memory
PROBES = 64  # actions that are played at each depth, to estimate a tree's size
KEPT_TREES = 8


class Level(NamedTuple):
    """Information sets that were found together. Each one's parent lies in an earlier level."""

    positions: Positions
    """One of each set's."""
    parent: Numbers
    """[sets]: its seat's sequence so far."""
    starts: Numbers
    """[sets]: where its own sequences begin among this level's."""
    sequences: slice
    owner: Numbers
    """[sequences]: the set."""
    action: Numbers
    """[sequences]"""


class Tree(NamedTuple):
    game: Game
    levels: list[Level]
    num_sequences: int
    last: Numbers
    """[endings, seats]: the sequences that lead there."""
    payoff: Floats
    """[endings, seats]: the `win` reward, times the probability of the draws that lead there."""

    @property
    def endings(self) -> int:
        return len(self.last)

    @property
    def information_sets(self) -> int:
        return sum(len(level.parent) for level in self.levels)


@dataclass(frozen=True)
class _Table:
    """Equal for games with the same tree."""

    identity: tuple[int, int, str, str]
    game: Game = field(compare=False)

    @classmethod
    def of(cls, game: Game) -> "_Table":
        return cls((id(engine_of(game).definition), game.num_players, game.components_hash, game.reward), game)


def check_size(game: Game) -> None:
    """Raises `ValueError`, quickly, if the tree seems to have more than `MOST_ENDINGS`."""
    _check_size(_Table.of(game))


def tree_of(game: Game) -> Tree:
    """The process keeps the last few, so do not write into one."""
    check_size(game)
    return _grown(_Table.of(game))


def _too_large(game: Game, cause: str) -> ValueError:
    minis = engine_of(game).definition.named_components.get("mini", {})
    advice = f"{game.id} has no components named mini"
    if minis:
        advice = f"the components named mini, for {' or '.join(map(str, minis))} players, are small enough"
    return ValueError(f"{game} is too large for an exact answer: {cause}; {advice}")


@lru_cache(KEPT_TREES)
def _check_size(table: _Table) -> None:
    """Knuth's estimate: at each depth, a random sample of the actions stands for them all."""
    rng, weight, endings = np.random.default_rng(0), 1.0, 0.0
    try:
        positions = chance.starts(engine_of(table.game)).positions
        while True:
            rows, actions = positions.masks.nonzero()
            endings += weight * np.count_nonzero(positions.seats == OVER)
            if endings + weight * len(rows) > MOST_ENDINGS:
                raise _too_large(table.game, f"by a sample, its tree has more than {MOST_ENDINGS:,} endings")
            if not len(rows):
                return
            chosen = rng.permutation(len(rows))[:PROBES]
            weight *= len(rows) / len(chosen)
            positions = chance.outcomes(positions, rows[chosen], actions[chosen]).positions
    except chance.TooManyOutcomesError as error:
        raise _too_large(table.game, str(error)) from None


class _Numbering:
    """Gives each information set its sequences, and checks that all of its positions agree."""

    def __init__(self, game: Game) -> None:
        self.game, self.count = game, game.num_players
        self.levels: list[Level] = []
        self._sets: dict[int, tuple[int, int, bytes]] = {}

    def first_sequences(self, positions: Positions, rows: Numbers, parents: Numbers) -> Numbers:
        keys, masks = positions.information_keys(rows, positions.seats[rows]), positions.masks[rows]
        begin, firsts, fresh = self.count, [], []
        choices = zip(map(bytes, np.packbits(masks, axis=1)), masks.sum(axis=1).tolist(), strict=True)
        for index, (key, parent, (mask, width)) in enumerate(
            zip(keys.tolist(), parents.tolist(), choices, strict=True)
        ):
            if key not in self._sets:
                self._sets[key] = self.count, parent, mask
                self.count += width
                fresh.append(index)
            first, *known = self._sets[key]
            if known != [parent, mask]:
                fault = "other legal actions" if known[1] != mask else "other earlier decisions of its seat"
                raise ValueError(f"{self.game} has no exact answer: two positions with one key have {fault}")
            firsts.append(first)
        if fresh:
            owner, action = masks[fresh].nonzero()
            starts, sequences = np.diff(owner, prepend=-1).nonzero()[0], slice(begin, self.count)
            self.levels.append(Level(positions.taken(rows[fresh]), parents[fresh], starts, sequences, owner, action))
        return np.array(firsts, np.int64)


def _win_rewards(positions: Positions, rows: Numbers) -> Floats:
    """In double precision, so that they sum to zero."""
    wins = positions.results(rows)[1] > 0
    seats = wins.shape[1]
    return np.asarray((wins / wins.sum(axis=1, keepdims=True) * seats - 1) / (seats - 1))


@lru_cache(KEPT_TREES)
def _grown(table: _Table) -> Tree:
    game = table.game
    numbering, lasts, payoffs = _Numbering(game), list[Numbers](), list[Floats]()
    waiting: list[tuple[Positions, Numbers, Numbers, Floats, Numbers]] = []
    _, reach, positions = chance.starts(engine_of(game))
    last = np.tile(np.arange(game.num_players), (len(reach), 1))
    while True:
        over, live = (positions.seats == OVER).nonzero()[0], (positions.seats != OVER).nonzero()[0]
        lasts.append(last[over])
        payoffs.append(reach[over, None] * _win_rewards(positions, over))
        if sum(map(len, lasts)) > 2 * MOST_ENDINGS:
            raise _too_large(game, f"its tree has more than {MOST_ENDINGS:,} endings")

        firsts = numbering.first_sequences(positions, live, last[live, positions.seats[live]])
        owner, actions = positions.masks[live].nonzero()
        rows, numbers = live[owner], np.arange(len(owner))
        following = last[rows]
        following[numbers, positions.seats[rows]] = firsts[owner] + numbers - owner.searchsorted(owner)
        for lot in (slice(begin, begin + LOT) for begin in range(0, len(rows), LOT)):
            waiting.append((positions, rows[lot], actions[lot], reach[rows[lot]], following[lot]))
        if not waiting:
            return Tree(game, numbering.levels, numbering.count, np.concatenate(lasts), np.concatenate(payoffs))

        source, rows, actions, reach, last = waiting.pop()
        parents, chances, positions = chance.outcomes(source, rows, actions)
        reach, last = reach[parents] * chances, last[parents]
