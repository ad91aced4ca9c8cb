"""Gets tables played: from the store, in this process or by workers, always with the same results."""

import contextlib
import itertools
import pickle
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from types import TracebackType
from typing import NamedTuple, Self

import numpy as np
from tqdm import tqdm

from ludarium import Game
from ludarium_training.arena.entrants import Entrant, printable
from ludarium_training.arena.playing import AgentError, Job, Outcome, make_agents, play
from ludarium_training.arena.schedule import LARGEST_CHUNK, Table, chunks, members
from ludarium_training.arena.store import Store
from ludarium_training.arena.tally import Tally
from ludarium_training.arena.workers import LocalWorkers, RayWorkers, Reply, Unavailable, Workers, cores

SECONDS_A_WORKER = 6.0
"""A worker takes a few seconds to start, so it is started only for this much work."""
MOST_ATTEMPTS = 4


class _Sent(NamedTuple):
    order: int
    job: Job
    attempt: int = 1


class Runner:
    """Plays `deals` deals at any tables, and keeps their tallies."""

    def __init__(
        self,
        game: Game,
        seed: int,
        deals: int,
        store: Store | None,
        workers: int | None,
        cluster: str | None,
        progress: bool,
    ) -> None:
        self.game, self.seed, self.deals = game, seed, deals
        self.tallies: dict[Table, Tally] = {}
        self.played = 0
        """How many games were played rather than found in the store."""
        self._store, self._wanted, self._cluster = store, workers, cluster
        self._counted: set[tuple[Table, int]] = set()
        self._workers: Workers | None = None
        self._only_here: set[str | None] = set()
        self._in_play: dict[Future[Reply], _Sent] = {}
        self._failures: dict[int, AgentError] = {}
        self._games_left, self._timed_games, self._timed_seconds = 0, 0, 0.0
        self._warm: set[str] = set()
        self._bar = tqdm(unit=" games", disable=None if progress else True, leave=False, delay=2, smoothing=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: TracebackType | None) -> None:
        if self._store and isinstance(error, KeyboardInterrupt | OSError):
            error.add_note(f"The finished games are in {self._store.path}; the same command goes on from there.")
        with contextlib.ExitStack() as stack:
            for resource in (self._bar, self._store, self._workers):
                if resource is not None:
                    stack.callback(resource.close)

    def play(self, entrants: Sequence[Entrant], tables: Sequence[Table], largest: int = LARGEST_CHUNK) -> None:
        """Completes these tables' tallies, or raises the `AgentError` that one process would have met first."""
        self._games_left = 0
        for job in self._jobs(entrants, tables, largest):
            if self._store and (outcome := self._store.load(job)):
                self._count(job, outcome)
            else:
                self._games_left += job.games
        self._bar.total = self.played + self._games_left
        self._failures.clear()
        for order, job in enumerate(self._jobs(entrants, tables, largest)):
            self._start(_Sent(order, job))
            while self._workers and len(self._in_play) >= 2 * self._workers.size:
                self._collect()
            if self._failures:
                break
        while self._in_play:
            self._collect()
        if self._failures:
            raise self._failures[min(self._failures)]

    def _jobs(self, entrants: Sequence[Entrant], tables: Sequence[Table], largest: int) -> Iterator[Job]:
        """Those not yet counted. Every table's first chunk comes early, and with it any agent that fails at once."""
        by_key = {entrant.key: entrant for entrant in entrants}
        slow = {entrant.key for entrant in entrants if entrant.may_be_slow}
        cuts = (chunks(self.deals, small_first=not slow.isdisjoint(table), largest=largest) for table in tables)
        for turn in itertools.zip_longest(*cuts):
            for table, deals in zip(tables, turn, strict=True):
                if deals and (table, deals.start) not in self._counted:
                    yield Job(table, tuple(by_key[key] for key in members(table)), deals, self.seed)

    def _count(self, job: Job, outcome: Outcome) -> None:
        if job.table not in self.tallies:
            self.tallies[job.table] = Tally(job.table, self.deals)
        self.tallies[job.table].add(job.deals, outcome.winners, outcome.scores)
        if outcome.replies:
            self.tallies[job.table].replies += np.array(outcome.replies)
        self._counted.add((job.table, job.deals.start))

    def _finish(self, job: Job, outcome: Outcome) -> None:
        if self._store:
            self._store.save(job, outcome)
        self._count(job, outcome)
        self.played += job.games
        self._games_left -= job.games
        self._bar.update(job.games)

    def _start(self, sent: _Sent) -> None:
        job = sent.job
        portable = all(entrant.is_named for entrant in job.entrants) and self._only_here.isdisjoint((None, *job.table))
        if portable and self._workers is None:
            self._workers = self._hire()
        if portable and self._workers:
            self._in_play[self._workers.submit(pickle.dumps(self.game), job)] = sent
            return
        began = time.perf_counter()
        try:
            outcome = play(self.game, job, make_agents(self.game, job))
        except AgentError as error:
            self._failures[sent.order] = error
            return
        if self._warm.issuperset(job.table):  # an agent's first job includes compiling
            self._timed_games += job.games
            self._timed_seconds += time.perf_counter() - began
        self._warm.update(job.table)
        self._finish(job, outcome)

    def _hire(self) -> Workers | None:
        if self._cluster is not None:
            return RayWorkers(self._cluster, self._wanted)
        size = self._wanted
        if size is None and self._timed_seconds > SECONDS_A_WORKER / 6:
            size = min(cores(), int(self._games_left * self._timed_seconds / self._timed_games / SECONDS_A_WORKER))
        return LocalWorkers(size) if size and size > 1 else None

    def _collect(self) -> None:
        assert self._workers is not None
        for future in wait(self._in_play, timeout=1, return_when=FIRST_COMPLETED).done:  # Windows needs it for Ctrl-C
            sent = self._in_play.pop(future)
            try:
                reply = future.result()
            except self._workers.losses:
                self._retry(sent)
                continue
            if isinstance(reply, Unavailable):
                self._keep_here(sent, reply)
            elif isinstance(reply, AgentError):
                self._failures[sent.order] = reply
            else:
                self._finish(sent.job, reply)

    def _retry(self, sent: _Sent) -> None:
        if sent.attempt == MOST_ATTEMPTS:
            names = ", ".join(printable(entrant.label) for entrant in sent.job.entrants)
            raise OSError(
                f"a worker died {MOST_ATTEMPTS} times during the games of {names}. "
                "Either an agent crashes its process, or memory is short and fewer workers are needed."
            )
        self._start(sent._replace(attempt=sent.attempt + 1))

    def _keep_here(self, sent: _Sent, reply: Unavailable) -> None:
        if reply.key not in self._only_here:
            self._only_here.add(reply.key)
            what = next((f"agent {e.label}" for e in sent.job.entrants if e.key == reply.key), "the game")
            message = f"the workers cannot make {printable(what)} ({reply.cause}), so its games are played here"
            warnings.warn(message, stacklevel=1)
        self._start(sent)
