"""Plays one chunk of one lineup's games. Its outcome depends on the job alone, wherever and whenever it is played."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium import Agent, Batch, Game, TextAgent, View
from ludarium.agents.protocol import needs_events
from ludarium.agents.search import SearchAgent
from ludarium.agents.seating import UNSEATED, AnswerError, decide
from ludarium.core.stream import derive
from ludarium.text.agent import asker_of, settle
from ludarium.text.asking import Decision, Session
from ludarium.text.calls import Calls
from ludarium.text.keys import safe_message
from ludarium_training.arena.play.entrants import Entrant, printable, working_in
from ludarium_training.arena.play.schedule import Lineup, deal_seeds, seatings
from ludarium_training.arena.play.tally import COUNTS
from ludarium_training.arena.play.transcripts import GameTranscript, TranscriptError, path_of

FreeCores = Callable[[], contextlib.AbstractContextManager[int]]
"""Lends a search the cores that nobody else is using, for one call. It gives their number, the job's own included."""
Part = Iterator[list[Future[Decision]]]
"""Games that are played side by side. Whenever they must wait for a model, it yields what they wait for."""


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
    transcripts: Path | None = None
    """The stem of the files that keep its games' replies."""

    @property
    def games(self) -> int:
        return len(self.deals) * len(self.lineup)

    @property
    def is_played_apart(self) -> bool:
        """Whether each game goes at its own pace, with opponents of its own, so that a model has all of them to answer.

        Otherwise they move in step, and only some wait for it at any time. That stays so for plain functions, whose
        seeded results must not change, and beside a live agent, whose results would depend on the order of replies.
        """
        askings = [entrant.asking for entrant in self.entrants if entrant.asking]
        has_no_state = all(entrant.asking or entrant.is_named for entrant in self.entrants)
        return has_no_state and not all(asking.is_plain for asking in askings)


class Outcome(NamedTuple):
    """A job's games: deal after deal, and within a deal rotation after rotation."""

    winners: NDArray[np.bool_]
    """[games, seats]"""
    scores: NDArray[np.int32]
    """[games, seats]"""
    actions: list[bytes]
    """For each game, little-endian unsigned 16-bit numbers."""
    replies: tuple[list[int], ...] = ()
    """For each entrant, a `TextAgent`'s `Replies` and `Tokens` in these games; nothing if there was none."""


@contextlib.contextmanager
def _blaming(entrant: Entrant) -> Iterator[None]:
    """Around an agent's own code. Only Ctrl-C and the disk are not its fault."""
    try:
        with working_in(entrant.working_folder):
            yield
    except (KeyboardInterrupt, TranscriptError):
        raise
    except BaseException as error:
        told = traceback.TracebackException.from_exception(error)  # which also survives a failing __str__
        place = f"{Path(told.stack[-1].filename).name}, line {told.stack[-1].lineno}"
        said = (safe_message(str(told)) if entrant.asking else str(told))[:500]
        raise AgentError(entrant.label, f"raised {type(error).__name__}: {said} ({place})") from error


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
    """An entrant's agent in some games of a job. It is blamed for whatever it raises."""

    def __init__(self, entrant: Entrant, agent: Agent, free_cores: FreeCores) -> None:
        self.entrant, self._agent, self._free_cores = entrant, agent, free_cores
        with _blaming(entrant):
            self.needs_events = needs_events(agent)
        self.counts = np.zeros(COUNTS, np.int64)
        """Of a `TextAgent`'s replies and tokens in these games."""

    def _choose(self, view: View) -> NDArray[np.int64]:
        return self._agent.act(view)

    def act(self, view: View) -> NDArray[np.int64]:
        agent = self._agent
        before = (*agent.replies, *agent.tokens) if isinstance(agent, TextAgent) else None
        with contextlib.ExitStack() as stack:
            if isinstance(agent, SearchAgent) and self.entrant.is_named:
                agent.threads = stack.enter_context(self._free_cores())
            with _blaming(self.entrant):
                actions = np.asarray(self._choose(view))
        if isinstance(agent, TextAgent) and before:
            self.counts += np.subtract((*agent.replies, *agent.tokens), before)
        return actions


class _TextPlayer(_Player):
    """It is asked first, and acts once the replies are in."""

    def __init__(self, entrant: Entrant, agent: TextAgent, session: Session, rng: np.random.Generator) -> None:
        super().__init__(entrant, agent, lambda: contextlib.nullcontext(1))
        self._text_agent, self._session, self._rng = agent, session, rng
        self._asked: list[Future[Decision]] = []

    def ask(self, view: View, transcripts: list[GameTranscript] | None) -> list[Future[Decision]]:
        for transcript, seat in zip(transcripts or (), view.seat.tolist(), strict=False):
            transcript.seat = seat
        with _blaming(self.entrant):
            self._asked = self._session.ask(view, transcripts)
        return self._asked

    def _choose(self, view: View) -> NDArray[np.int64]:
        return settle(self._text_agent, self._asked, self._rng)


def _decide(view: View, players: list[_Player], seated: NDArray[np.int64]) -> NDArray[np.int64]:
    try:
        return decide(view, players, seated)
    except AnswerError as error:
        cause = f"played illegally: {error.refusal}" if error.refusal else error.problem
        raise AgentError(players[error.agent].entrant.label, cause) from None


class Playing:
    """A job that is being played, in `parts`. `calls_for(concurrency)` gives the calls for a text agent."""

    def __init__(self, game: Game, job: Job, free_cores: FreeCores, calls_for: Callable[[int], Calls]) -> None:
        self.job = job
        self._game, self._free_cores, self._calls_for = game, free_cores, calls_for
        self._sitting = seatings(job.lineup, job.deals).reshape(job.games, -1)
        self._seeds = deal_seeds(job.seed, job.deals).repeat(game.num_players)
        self._first_game = job.deals.start * game.num_players
        self._text_agents: dict[str, tuple[TextAgent, Session]] = {}
        self._winners, self._scores = np.zeros(self._sitting.shape, np.bool_), np.zeros(self._sitting.shape, np.int32)
        self._actions = [b""] * job.games
        self._counts = np.zeros((len(job.entrants), COUNTS), np.int64)
        if job.is_played_apart:
            self.parts = [self._play(slice(n, n + 1), "game", self._first_game + n) for n in range(job.games)]
        else:
            self.parts = [self._play(slice(0, job.games), job.deals.start)]

    def resume(self, part: Part) -> list[Future[Decision]]:
        """Plays on, and returns what the part then waits for: at its end, nothing."""
        with _one_torch_thread(all(entrant.is_named for entrant in self.job.entrants)):
            return next(part, [])

    def stop(self) -> None:
        """No further call is made for it."""
        for _, session in self._text_agents.values():
            session.stop()

    def outcome(self) -> Outcome:
        counts = tuple(self._counts.tolist()) if self._counts.any() else ()
        return Outcome(self._winners, self._scores, self._actions, counts)

    def _player(self, entrant: Entrant, name: tuple[str | int, ...]) -> _Player:
        """A text agent is made once for the job, as it may have loaded a model. Only its random moves are a game's."""
        seed = derive(self.job.seed, "agent", entrant.key, *self.job.lineup, *name)
        if entrant.key not in self._text_agents:
            with _blaming(entrant):
                made = entrant.make(self._game, seed)
            if not isinstance(made, TextAgent) or (asker := asker_of(made)) is None:
                return _Player(entrant, made, self._free_cores)
            self._text_agents[entrant.key] = made, Session(asker, self._calls_for(asker.concurrency))
        agent, session = self._text_agents[entrant.key]
        rng = np.random.default_rng(seed) if self.job.is_played_apart else session.asker.rng
        return _TextPlayer(entrant, agent, session, rng)

    def _transcripts(self, games: slice) -> list[GameTranscript]:
        if self.job.transcripts is None or not self._text_agents:
            return []
        numbers = range(self.job.games)[games]
        return [GameTranscript(path_of(self.job.transcripts, self._first_game + number)) for number in numbers]

    def _play(self, games: slice, *name: str | int) -> Part:
        """Each agent decides for all its seats in these games in one call. `name` decides the agents' seeds."""
        players = [self._player(entrant, name) for entrant in self.job.entrants]
        sitting, winners, scores = self._sitting[games], self._winners[games], self._scores[games]
        transcripts, size = self._transcripts(games), len(sitting)
        batch = Batch(self._game, size, seed=0, record=any(map(needs_events, players)))
        step = batch.reset(deals=self._seeds[games])
        winners[:], scores[:] = step.win_shares > 0, step.scores
        lengths = np.zeros(size, np.int64)
        history = []
        while step.active.any():
            seated = np.where(step.active, sitting[np.arange(size), step.seat], UNSEATED)
            asked = []
            for index, player in enumerate(players):
                if isinstance(player, _TextPlayer) and len(rows := np.flatnonzero(seated == index)):
                    asked += player.ask(batch.view(rows), [transcripts[row] for row in rows] if transcripts else None)
            if not all(future.done() for future in asked):
                yield asked
            actions = _decide(batch.view(), players, seated)
            for transcript, action in zip(transcripts, actions, strict=False):
                transcript.follow(action)
            history.append(actions.astype("<u2"))
            lengths += step.active
            step = batch.step(actions)
            if step.done.any():
                winners[step.done], scores[step.done] = step.win_shares[step.done] > 0, step.scores[step.done]
        by_game = np.array(history, "<u2").reshape(-1, size).T
        self._actions[games] = [row[:length].tobytes() for row, length in zip(by_game, lengths, strict=True)]
        self._counts += [player.counts for player in players]


def play(game: Game, job: Job, free_cores: FreeCores) -> Outcome:
    """Plays a job to its end. A text agent makes one call at a time, so nothing waits."""
    playing = Playing(game, job, free_cores, lambda _: Calls(1))
    for part in playing.parts:
        playing.resume(part)
    return playing.outcome()
