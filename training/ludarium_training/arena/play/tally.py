"""One lineup's results, summed in whole numbers: the order of the games cannot matter, and memory does not grow."""

import math

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS
from ludarium.text.agent import Replies
from ludarium.text.models import Tokens
from ludarium_training.arena.play.schedule import Lineup, members, seatings

MOST_GROUPS = 1024
"""The bootstrap reweights single deals up to this many, and beyond that this many groups of deals."""
WHOLE_WIN = math.lcm(*range(1, MAX_SEATS + 1))
"""A win is counted in so many parts that any share of it is a whole number."""
COUNTS = len(Replies._fields + Tokens._fields)


def group_sizes(deals: int) -> NDArray[np.int64]:
    """Deal number `d` belongs to group `d % MOST_GROUPS`."""
    return (deals - np.arange(min(deals, MOST_GROUPS)) - 1) // MOST_GROUPS + 1


class Tally:
    def __init__(self, lineup: Lineup, deals: int) -> None:
        self.lineup = lineup
        self.members = members(lineup)
        shape = (min(deals, MOST_GROUPS), len(self.members))
        self.won = np.zeros((*shape, len(lineup)), np.int64)
        """[groups, members, seats], in parts of `WHOLE_WIN`"""
        self.scored = np.zeros(shape, np.int64)
        """[groups, members]"""
        self.score_range = math.inf, -math.inf
        """The lowest and the highest score of any seat in any game."""
        self.endings = np.zeros((len(self.members), 3), np.int64)
        """[members, (won alone, shared the win, lost)]"""
        self.replies = np.zeros((len(self.members), COUNTS), np.int64)
        """[members, the fields of `Replies` and of `Tokens`]"""

    def add(self, deals: range, winners: NDArray[np.bool_], scores: NDArray[np.int32]) -> None:
        """Counts the games of these deals, given as in an `Outcome`."""
        sitting = seatings(self.lineup, deals)
        winners, scores = winners.reshape(sitting.shape), scores.reshape(sitting.shape)
        group = (np.arange(deals.start, deals.stop) % MOST_GROUPS)[:, None, None]
        sharing = winners.sum(axis=2, keepdims=True)
        np.add.at(self.won, (group, sitting, np.arange(len(self.lineup))), winners * (WHOLE_WIN // sharing))
        np.add.at(self.scored, (group, sitting), scores)
        np.add.at(self.endings, (sitting, np.where(winners, sharing > 1, 2)), 1)
        self.score_range = min(self.score_range[0], int(scores.min())), max(self.score_range[1], int(scores.max()))

    def wins(self, key: str) -> NDArray[np.float64]:
        """[groups, seats]: the wins of this member."""
        wins: NDArray[np.float64] = self.won[:, self.members.index(key)] / WHOLE_WIN
        return wins
