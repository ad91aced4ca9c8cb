"""What a match or a tournament gives. Intervals are 95%, and agents are called by their labels."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ludarium_training.arena.statistics.bootstrap import Interval

VERSION = 1
Unbounded = Literal["above", "below", "both"] | None
"""The side on which the games set no limit, as someone never lost or never won. Only the prior ends the interval."""


@dataclass(frozen=True)
class Share:
    """The part of a seat's games that it won. Each of k joint winners has won 1/k."""

    win_share: float
    interval: Interval


@dataclass(frozen=True)
class Payoff(Share):
    """How one seat of `agent` did with `against` in all the others."""

    mean_score: float
    score_interval: Interval
    games: int
    wins: int
    draws: int
    """Wins that were shared."""
    losses: int
    by_seat: list[Share]
    agent: str
    against: str


@dataclass(frozen=True)
class Match(Payoff):
    """A payoff, with the record of how it was played."""

    agents: dict[str, dict[str, Any]]
    """What each agent is: for a checkpoint its hash, its track, and whether it trained against the heuristic."""
    setting: dict[str, Any]
    """The game, its options, the seed and the versions."""

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"format": "ludarium-evaluation", "version": VERSION, **asdict(self)}


@dataclass(frozen=True)
class Rating:
    rating: float
    interval: Interval
    unbounded: Unbounded


@dataclass(frozen=True)
class MixedTable:
    """The games of one mixed lineup."""

    seats: list[str]
    games: int
    shares: dict[str, Share]
    """For each agent, what one of its seats won."""


@dataclass(frozen=True)
class Difference:
    """Between two agents' ratings, or two methods'."""

    higher: str
    lower: str
    difference: float
    interval: Interval
    p_value: float
    """Adjusted, by Holm's method, for the number of pairs."""
    significant: bool
    unbounded: Unbounded


@dataclass(frozen=True)
class Method:
    """The latest checkpoints of several training seeds, pooled. Intervals are over seeds."""

    agents: list[str]
    rating: float
    interval: Interval
    against_heuristic: Share | None
    unbounded: Unbounded


@dataclass(frozen=True)
class MethodDifference(Difference):
    """Between two methods. The test and the intervals are over seeds."""

    against_heuristic: Share | None
    """How much more the higher wins against the heuristic. It may be negative."""


@dataclass(frozen=True)
class Standings:
    """All that a tournament found."""

    ratings: dict[str, Rating]
    """From the highest down."""
    anchor: str | None
    """The heuristic, which is rated 0. Without it, the mean rating is 0."""
    payoffs: list[Payoff]
    mixed: list[MixedTable]
    by_seat: dict[str, list[Share]]
    """For each agent, over all its games."""
    seats: list[Share]
    """For each seat, whoever sat there."""
    differences: list[Difference]
    cycles: list[list[str]]
    """In each, every agent significantly beats the next, and the last the first."""
    methods: dict[str, Method]
    curves: list[list[str]]
    """For each run with several checkpoints in play, those in the order of their steps."""
    failures: dict[str, str]
    """The agents that were withdrawn, and why. None of their games count."""
    games: int
    agents: dict[str, dict[str, Any]]
    setting: dict[str, Any]
    method_differences: list[MethodDifference] = field(default_factory=list)

    def payoff(self, agent: str, against: str) -> Payoff:
        """One cell of the payoff table."""
        for payoff in self.payoffs:
            if (payoff.agent, payoff.against) == (agent, against):
                return payoff
        raise ValueError(f"{agent!r} did not play against {against!r}; the agents are {', '.join(self.ratings)}")

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"format": "ludarium-tournament", "version": VERSION, **asdict(self)}
