"""Plays one chunk of one lineup's games. Its outcome depends on the job alone, wherever and whenever it is played."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium import Batch, Game, TextAgent, View
from ludarium.agents.protocol import needs_events
from ludarium.agents.search import SearchAgent
from ludarium.agents.seating import UNSEATED, AnswerError, decide
from ludarium.core.stream import derive
from ludarium_training.arena.play.entrants import Entrant, printable, working_in
from ludarium_training.arena.play.schedule import Lineup, deal_seeds, seatings

FreeCores = Callable[[], contextlib.AbstractContextManager[int]]
"""Lends a search the cores that nobody else is using, for one call. It gives their number, the job's own included."""


class AgentError(ValueError):
    """An agent raised an exception, or chose an illegal action."""

    def __init__(self, label: str, cause: str) -> None:
        super().__init__(label, cause)
        self.label, self.cause = label, cause

    def __str__(self) -> str:
        return f"agent {printable(self.label)} {self.cause}"


@dataclass(frozen=True)
class Job:
    lineup: Lineup
    entrants: tuple[Entrant, ...]
    """In the order of `members(lineup)`."""
    deals: range
    seed: int

    @property
    def games(self) -> int:
        return len(self.deals) * len(self.lineup)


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
    """Around an agent's own code. Only Ctrl-C is not its fault."""
    try:
        with working_in(entrant.working_folder):
            yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        told = traceback.TracebackException.from_exception(error)  # which also survives a failing __str__
        place = f"{Path(told.stack[-1].filename).name}, line {told.stack[-1].lineno}"
        raise AgentError(entrant.label, f"raised {type(error).__name__}: {str(told)[:500]} ({place})") from error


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


class _Player:
    """An entrant's agent for one job, which is blamed for whatever it raises."""

    def __init__(self, entrant: Entrant, game: Game, job: Job, free_cores: FreeCores) -> None:
        self.entrant = entrant
        self._free_cores = free_cores
        with _blaming(entrant):
            self._agent = entrant.make(game, derive(job.seed, "agent", entrant.key, *job.lineup, job.deals.start))
            self.needs_events = needs_events(self._agent)
        self.replies = np.zeros(3, np.int64)
        """The `Replies` that a `TextAgent` has got in this job."""

    def act(self, view: View) -> NDArray[np.int64]:
        agent = self._agent
        before = agent.replies if isinstance(agent, TextAgent) else None
        with contextlib.ExitStack() as stack:
            if isinstance(agent, SearchAgent) and self.entrant.is_named:
                agent.threads = stack.enter_context(self._free_cores())
            with _blaming(self.entrant):
                actions = np.asarray(agent.act(view))
        if isinstance(agent, TextAgent) and before:
            self.replies += np.subtract(agent.replies, before)
        return actions


def _decide(view: View, players: list[_Player], seated: NDArray[np.int64]) -> NDArray[np.int64]:
    try:
        return decide(view, players, seated)
    except AnswerError as error:
        cause = f"played illegally: {error.refusal}" if error.refusal else error.problem
        raise AgentError(players[error.agent].entrant.label, cause) from None


def play(game: Game, job: Job, free_cores: FreeCores) -> Outcome:
    """Plays all the job's games side by side. Each agent decides for all its seats in one call."""
    players = [_Player(entrant, game, job, free_cores) for entrant in job.entrants]
    sitting = seatings(job.lineup, job.deals).reshape(job.games, -1)
    batch = Batch(game, job.games, seed=0, record=any(map(needs_events, players)))
    step = batch.reset(deals=deal_seeds(job.seed, job.deals).repeat(game.num_players))
    winners, scores = step.win_shares > 0, step.scores.copy()
    lengths = np.zeros(job.games, np.int64)
    history = []
    with _one_torch_thread(all(entrant.is_named for entrant in job.entrants)):
        while step.active.any():
            seated = np.where(step.active, sitting[np.arange(job.games), step.seat], UNSEATED)
            actions = _decide(batch.view(), players, seated)
            history.append(actions.astype("<u2"))
            lengths += step.active
            step = batch.step(actions)
            if step.done.any():
                winners[step.done], scores[step.done] = step.win_shares[step.done] > 0, step.scores[step.done]
    by_game = np.array(history, "<u2").reshape(-1, job.games).T
    played = [row[:length].tobytes() for row, length in zip(by_game, lengths, strict=True)]
    replies = np.array([player.replies for player in players])
    return Outcome(winners, scores, played, tuple(replies.tolist()) if replies.any() else ())
