"""Gets lineups played: from the store, in this process or by workers, always with the same results."""

import contextlib
import heapq
import multiprocessing
import os
import pickle
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, Self

import numpy as np
from tqdm import tqdm

from ludarium import Game
from ludarium.core.checks import whole_number
from ludarium.text.calls import checked_concurrency
from ludarium_training.arena.play.entrants import Entrant, printable
from ludarium_training.arena.play.jobs import AgentError, Job, Outcome, play
from ludarium_training.arena.play.schedule import LARGEST_CHUNK, Lineup, chunks, members
from ludarium_training.arena.play.store import Store
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.play.waiting import Waiting
from ludarium_training.arena.play.workers import LocalWorkers, RayWorkers, Reply, Unavailable, Workers, cores
from ludarium_training.cluster import LOCAL, check_address

SECONDS_A_WORKER = 6.0
"""A worker takes a few seconds to start, so it is started only for this much work."""
MOST_ATTEMPTS = 4
MOST_LOCAL_WORKERS = 1024
Folder = str | os.PathLike[str] | None


class Venue:
    """Where games are played and stored, as `evaluate` takes it. No result depends on it."""

    def __init__(
        self,
        out: Folder = None,
        workers: int | None = None,
        cluster: str | None = None,
        progress: bool = False,
        concurrency: int | None = None,
    ) -> None:
        self.out = None if out is None else Path(out).expanduser()
        self.workers = None if workers is None else whole_number("workers", workers, 1)
        self.cluster = cluster
        self.progress = progress
        self.concurrency = None if concurrency is None else checked_concurrency(concurrency)
        if cluster in (None, LOCAL) and (self.workers or 0) > MOST_LOCAL_WORKERS:
            raise ValueError(f"workers must be at most {MOST_LOCAL_WORKERS:,} on one machine, not {self.workers:,}")
        if cluster is not None:
            check_address(cluster)
        elif multiprocessing.current_process().daemon:
            if (self.workers or 1) > 1:
                message = "a process of a multiprocessing.Pool may start no workers, so it plays all the games itself"
                warnings.warn(message, stacklevel=3)
            self.workers = 1

    @property
    def wants_workers(self) -> bool:
        return self.cluster is not None or (self.workers or 1) > 1

    def asks_here(self, entrant: Entrant) -> bool:
        """Whether it is a text agent that only this process asks, so that one limit holds for all its calls.

        A plain function without a limit is called by each of the workers that were asked for, one call at a time.
        """
        if entrant.asking is None:
            return False
        is_unlimited = self.concurrency is None and entrant.asking.is_plain and entrant.asking.concurrency == 1
        return not (is_unlimited and self.wants_workers)

    def check(self, entrants: Sequence[Entrant]) -> None:
        """Refuses a concurrency that nothing would obey, and warns of what a text agent keeps from being obeyed."""
        asked = [entrant for entrant in entrants if entrant.asking]
        if self.concurrency is not None and not asked:
            raise ValueError("concurrency is for text agents, such as text:module:function and chat@MODEL; none plays")
        for entrant in asked:
            assert entrant.asking is not None
            label = printable(entrant.label)
            if entrant.working_folder and (self.concurrency or entrant.asking.concurrency) > 1:
                raise ValueError(f"{label} changes the working folder, which threads share; give it a concurrency of 1")
            if self.wants_workers and entrant.is_named and self.asks_here(entrant):
                warnings.warn(f"{label} is asked from this process, so workers play none of its games", stacklevel=4)
            if self.out is not None and not entrant.is_named:
                advice = "to resume without paying twice, name it, as in text:__main__:ask"
                warnings.warn(f"{label} is a live agent, so its replies are never reused; {advice}", stacklevel=4)


class _Sent(NamedTuple):
    order: int
    job: Job
    attempt: int = 1


@dataclass
class _Counted:
    """Which of a lineup's chunks are in its tally. They arrive nearly in order, so this stays small."""

    up_to: int = 0
    beyond: dict[int, int] = field(default_factory=dict)
    """Where each later chunk stops, by its first deal."""

    def add(self, deals: range) -> None:
        self.beyond[deals.start] = deals.stop
        while self.up_to in self.beyond:
            self.up_to = self.beyond.pop(self.up_to)


class Runner:
    """Plays `deals` deals with any lineups of these entrants, and keeps their tallies."""

    def __init__(self, game: Game, entrants: Sequence[Entrant], seed: int, deals: int, venue: Venue) -> None:
        venue.check(entrants)
        self.tallies: dict[Lineup, Tally] = {}
        self._game = game
        self._entrants = {entrant.key: entrant for entrant in entrants}
        self._seed = seed
        self._deals = deals
        self._venue = venue
        self._store = None if venue.out is None else Store(venue.out, game, seed, entrants)
        self._counted: dict[Lineup, _Counted] = {}
        self._workers: Workers | None = None
        self._only_here: set[str | None] = set()
        self._in_play: dict[Future[Reply], _Sent] = {}
        self._waiting = Waiting(game, self._free_cores, venue.concurrency, stores_replies=venue.out is not None)
        self._failures: dict[int, AgentError] = {}
        self._games_left = 0
        self._timed_games = 0
        self._timed_seconds = 0.0
        self._warm: set[str] = set()
        self._bar = tqdm(unit=" games", disable=None if venue.progress else True, leave=False, delay=2, smoothing=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: TracebackType | None) -> None:
        with contextlib.ExitStack() as stack:
            for resource in (self._waiting, self._bar, self._store, self._workers):
                if resource is not None:
                    stack.callback(resource.close)
            if self._store and error is None:
                self._store.claim()  # labels may have changed, even if no game was played
            elif self._store and isinstance(error, KeyboardInterrupt | OSError | AgentError):
                self._say_what_is_kept(self._store, error)

    def _say_what_is_kept(self, store: Store, error: BaseException) -> None:
        if any(one.asking and one.is_named for one in self._entrants.values()) and os.path.exists(store.replies):
            error.add_note(f"The replies so far are in {store.replies}; the same command goes on from there.")
        elif not isinstance(error, AgentError) and os.path.exists(store.path):
            error.add_note(f"The finished games are in {store.path}; the same command goes on from there.")

    def play(self, lineups: Sequence[Lineup], largest: int = LARGEST_CHUNK) -> None:
        """Completes these lineups' tallies, or raises the `AgentError` that one process would have met first."""
        self._games_left = sum(self._deals_left(lineup) * len(lineup) for lineup in lineups)
        self._bar.total = self._bar.n + self._games_left
        self._failures.clear()
        # Every lineup's first chunk comes early, and with it any agent that fails at once.
        jobs = heapq.merge(*(self._jobs(lineup, largest) for lineup in lineups), key=lambda job: job.deals.start)
        for order, job in enumerate(jobs):
            if self._store and (outcome := self._store.load(job)):
                self._count(job, outcome)
                continue
            self._start(_Sent(order, job))
            while self._waiting.is_full or (self._workers and len(self._in_play) >= self._workers.room):
                self._collect()
            if self._failures:
                break
        while self._in_play or self._waiting:
            self._collect()
        if self._failures:
            raise self._failures[min(self._failures)]

    def _deals_left(self, lineup: Lineup) -> int:
        """Roughly, for the progress bar and the number of workers."""
        stored = self._store.deals_of(lineup) if self._store else 0
        return max(0, self._deals - max(stored, self._counted.get(lineup, _Counted()).up_to))

    def _jobs(self, lineup: Lineup, largest: int) -> Iterator[Job]:
        """Those not yet counted, one at a time."""
        entrants = tuple(self._entrants[key] for key in members(lineup))
        slow = any(entrant.may_be_slow for entrant in entrants)
        counted = self._counted.setdefault(lineup, _Counted())
        transcripts = self._store.transcripts(lineup) if self._store else None
        for deals in chunks(self._deals, small_first=slow, largest=largest, start=counted.up_to):
            if deals.start >= counted.up_to and deals.start not in counted.beyond:
                yield Job(lineup, entrants, deals, self._seed, transcripts)

    def _count(self, job: Job, outcome: Outcome) -> None:
        if job.lineup not in self.tallies:
            self.tallies[job.lineup] = Tally(job.lineup, self._deals)
        self.tallies[job.lineup].add(job.deals, outcome.winners, outcome.scores)
        if outcome.replies:
            self.tallies[job.lineup].replies += np.array(outcome.replies)
        self._counted[job.lineup].add(job.deals)

    def _finish(self, job: Job, outcome: Outcome) -> None:
        if self._store:
            self._store.save(job, outcome)
        self._count(job, outcome)
        self._games_left -= job.games
        self._bar.update(job.games)

    def _start(self, sent: _Sent) -> None:
        job = sent.job
        named = all(entrant.is_named for entrant in job.entrants)
        if any(map(self._venue.asks_here, job.entrants)):
            self._waiting.add(sent.order, job)
            self._advance()
            while self._waiting and not (named or job.is_played_apart):  # a live agent meets its jobs one by one
                self._collect()
            return
        portable = named and self._only_here.isdisjoint((None, *job.lineup))
        if portable and self._workers is None:
            self._workers = self._hire()
        if portable and self._workers:
            self._in_play[self._workers.submit(pickle.dumps(self._game), job)] = sent
            return
        began = time.perf_counter()
        try:
            outcome = play(self._game, job, self._free_cores)
        except AgentError as error:
            self._failures[sent.order] = error
            return
        if self._warm.issuperset(job.lineup):  # an agent's first job includes compiling
            self._timed_games += job.games
            self._timed_seconds += time.perf_counter() - began
        self._warm.update(job.lineup)
        self._finish(job, outcome)

    def _free_cores(self) -> contextlib.nullcontext[int]:
        """For a job in this process: all that may be used, unless workers are playing."""
        return contextlib.nullcontext(1 if self._in_play else min(self._venue.workers or cores(), cores()))

    def _hire(self) -> Workers | None:
        size = self._venue.workers
        if self._venue.cluster is not None:
            return RayWorkers(self._venue.cluster, size)
        if size is None and self._timed_seconds > SECONDS_A_WORKER / 6:
            size = min(cores(), int(self._games_left * self._timed_seconds / self._timed_games / SECONDS_A_WORKER))
        return LocalWorkers(size) if size and size > 1 else None

    def _collect(self) -> None:
        awaited: list[Future[Any]] = [*self._in_play, *self._waiting.futures]
        wait(awaited, timeout=1, return_when=FIRST_COMPLETED)  # Windows needs the limit for Ctrl-C
        self._advance()
        for future in [future for future in self._in_play if future.done()]:
            assert self._workers is not None
            sent = self._in_play.pop(future)
            try:
                reply = future.result()
            except self._workers.losses as loss:
                self._retry(sent, loss)
                continue
            if isinstance(reply, Unavailable):
                self._keep_here(sent, reply)
            elif isinstance(reply, AgentError):
                self._failures[sent.order] = reply
            else:
                self._finish(sent.job, reply)

    def _advance(self) -> None:
        for order, job, result in self._waiting.advance():
            if isinstance(result, AgentError):
                self._failures[order] = result
            else:
                self._finish(job, result)
        if self._waiting:
            self._bar.set_postfix_str(f"{self._waiting.answered:,} replies", refresh=False)
            self._bar.update(0)

    def _retry(self, sent: _Sent, loss: BaseException) -> None:
        if sent.attempt == MOST_ATTEMPTS:
            names = ", ".join(printable(entrant.label) for entrant in sent.job.entrants)
            raise OSError(
                f"a worker died {MOST_ATTEMPTS} times during the games of {names} ({type(loss).__name__}). "
                "Either an agent crashes its process, or memory is short and fewer workers are needed."
            ) from loss
        self._start(sent._replace(attempt=sent.attempt + 1))

    def _keep_here(self, sent: _Sent, reply: Unavailable) -> None:
        if reply.key not in self._only_here:
            self._only_here.add(reply.key)
            what = "the game" if reply.key is None else f"agent {self._entrants[reply.key].label}"
            message = f"the workers cannot make {printable(what)} ({reply.cause}), so its games are played here"
            warnings.warn(message, stacklevel=1)
        self._start(sent)
