"""Plays one chunk of one table's games. Its outcome depends on the job alone, wherever and whenever it is played."""

import contextlib
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium import Agent, Batch, Game, Step, TextAgent
from ludarium.agents.protocol import needs_events
from ludarium.core.stream import derive
from ludarium_training.arena.entrants import Entrant, printable
from ludarium_training.arena.schedule import Table, deal_seeds, seatings


class AgentError(ValueError):
    """An agent raised an exception, or chose an illegal action."""

    def __init__(self, label: str, cause: str) -> None:
        super().__init__(label, cause)
        self.label, self.cause = label, cause

    def __str__(self) -> str:
        return f"agent {printable(self.label)} {self.cause}"


@dataclass(frozen=True)
class Job:
    table: Table
    entrants: tuple[Entrant, ...]
    """In the order of `members(table)`."""
    deals: range
    seed: int

    @property
    def games(self) -> int:
        return len(self.deals) * len(self.table)


class Outcome(NamedTuple):
    """A job's games: deal after deal, and within a deal rotation after rotation."""

    winners: NDArray[np.bool_]
    """[games, seats]"""
    scores: NDArray[np.int32]
    """[games, seats]"""
    actions: list[bytes]
    """For each game, little-endian unsigned 16-bit numbers."""
    replies: tuple[list[int], ...] = ()
    """For each entrant, the `Replies` that a `TextAgent` got in these games; nothing if there was none."""


@contextlib.contextmanager
def _blaming(entrant: Entrant) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"raised {type(error).__name__}: {str(error)[:500]} ({Path(place.filename).name}, line {place.lineno})"
        raise AgentError(entrant.label, cause) from error


@contextlib.contextmanager
def _one_torch_thread(wanted: bool) -> Iterator[None]:
    """Torch rounds its sums differently on more threads, and a worker has only one."""
    torch = sys.modules.get("torch") if wanted else None
    if torch is None or (threads := torch.get_num_threads()) == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def make_agents(game: Game, job: Job) -> list[Agent]:
    agents = []
    for entrant in job.entrants:
        with _blaming(entrant):
            agents.append(entrant.make(game, derive(job.seed, "agent", entrant.key, *job.table, job.deals.start)))
    return agents


def _decide(entrant: Entrant, agent: Agent, batch: Batch, step: Step, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    with _blaming(entrant):
        actions = np.asarray(agent.act(batch.view(rows)))
    if actions.shape != rows.shape or actions.dtype.kind not in "iu":
        cause = f"returned {actions.dtype} of shape {actions.shape}, where {len(rows)} whole numbers were due"
        raise AgentError(entrant.label, cause)
    known = (actions >= 0) & (actions < batch.game.num_actions)
    legal = known & step.action_mask[rows, np.where(known, actions, 0)]
    if not legal.all():
        first = int(legal.argmin())
        refusal = batch._state(int(rows[first]))._refusal(int(actions[first]))
        raise AgentError(entrant.label, f"played illegally: {refusal}")
    return actions


def play(game: Game, job: Job, agents: list[Agent]) -> Outcome:
    """Plays all the job's games side by side. Each agent decides for all its seats in one call."""
    sitting = seatings(job.table, job.deals).reshape(job.games, -1)
    batch = Batch(game, job.games, seed=0, record=any(map(needs_events, agents)))
    step = batch.reset(deals=deal_seeds(job.seed, job.deals).repeat(game.num_players))
    winners, scores = step.win_shares > 0, step.scores.copy()
    everyone, lengths, history = np.arange(job.games), np.zeros(job.games, np.int64), []
    replies = np.zeros((len(agents), 3), np.int64)
    with _one_torch_thread(all(entrant.is_named for entrant in job.entrants)):
        while step.active.any():
            deciding = np.where(step.active, sitting[everyone, step.seat], -1)
            actions = np.zeros(job.games, "<u2")
            for index, (entrant, agent) in enumerate(zip(job.entrants, agents, strict=True)):
                if len(rows := np.flatnonzero(deciding == index)):
                    before = agent.replies if isinstance(agent, TextAgent) else None
                    actions[rows] = _decide(entrant, agent, batch, step, rows)
                    if isinstance(agent, TextAgent) and before:
                        replies[index] += np.subtract(agent.replies, before)
            history.append(actions)
            lengths += step.active
            step = batch.step(actions)
            if step.done.any():
                winners[step.done], scores[step.done] = step.win_shares[step.done] > 0, step.scores[step.done]
    by_game = np.array(history, "<u2").reshape(-1, job.games).T
    played = [row[:length].tobytes() for row, length in zip(by_game, lengths, strict=True)]
    return Outcome(winners, scores, played, tuple(replies.tolist()) if replies.any() else ())
