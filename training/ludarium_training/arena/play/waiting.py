"""The jobs with text agents. Their games take turns in this process, each going on when its replies are in."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field

from ludarium import Game
from ludarium.text.asking import Decision
from ludarium.text.calls import Calls
from ludarium_training.arena.play.jobs import AgentError, FreeCores, Job, Outcome, Part, Playing

DECISIONS_A_CALL = 2
"""Games are started until so many decisions wait for each call that may be made, so that no thread idles."""


@dataclass(eq=False)
class _Task:
    order: int
    playing: Playing
    part: Part
    futures: list[Future[Decision]] = field(default_factory=list)
    """Those that it still waits for."""


class Waiting:
    """With a `concurrency`, all agents share that many calls. Otherwise those with the same limit of their own do."""

    def __init__(self, game: Game, free_cores: FreeCores, concurrency: int | None, *, stores_replies: bool) -> None:
        self._game, self._free_cores = game, free_cores
        self._concurrency, self._stores_replies = concurrency, stores_replies
        self._calls: dict[int, Calls] = {}
        self._parts_left: dict[Playing, int] = {}
        self._unstarted: deque[_Task] = deque()
        self._started: list[_Task] = []

    def __bool__(self) -> bool:
        return bool(self._parts_left)

    @property
    def answered(self) -> int:
        return sum(calls.answered for calls in self._calls.values())

    @property
    def futures(self) -> list[Future[Decision]]:
        return [future for task in self._started for future in task.futures]

    @property
    def is_full(self) -> bool:
        return len(self.futures) >= DECISIONS_A_CALL * max(self._calls, default=1)

    def _calls_for(self, wanted: int) -> Calls:
        size = self._concurrency or wanted
        return self._calls.setdefault(size, Calls(size))

    def add(self, order: int, job: Job) -> None:
        playing = Playing(self._game, job, self._free_cores, self._calls_for)
        self._parts_left[playing] = len(playing.parts)
        self._unstarted += (_Task(order, playing, part) for part in playing.parts)

    def advance(self) -> Iterator[tuple[int, Job, Outcome | AgentError]]:
        """Plays as far as the replies allow, and yields the jobs that end. A failure drops all jobs of its agent."""
        for task in list(self._started):
            task.futures = [future for future in task.futures if not future.done()]
            if not task.futures and task.playing in self._parts_left:
                yield from self._resume(task)
        while self._unstarted and not self.is_full:
            self._started.append(task := self._unstarted.popleft())
            yield from self._resume(task)

    def _resume(self, task: _Task) -> Iterator[tuple[int, Job, Outcome | AgentError]]:
        playing = task.playing
        try:
            task.futures = playing.resume(task.part)
        except AgentError as error:
            self._drop(error.label)
            yield task.order, playing.job, error
            return
        if not task.futures:
            self._started.remove(task)
            self._parts_left[playing] -= 1
            if not self._parts_left[playing]:
                del self._parts_left[playing]
                yield task.order, playing.job, playing.outcome()

    def _drop(self, label: str) -> None:
        for playing in list(self._parts_left):
            if any(entrant.label == label for entrant in playing.job.entrants):
                playing.stop()
                del self._parts_left[playing]
        self._started = [task for task in self._started if task.playing in self._parts_left]
        self._unstarted = deque(task for task in self._unstarted if task.playing in self._parts_left)

    def close(self) -> None:
        """The calls that are under way have been paid for, so their replies are awaited if they can be stored."""
        for playing in self._parts_left:
            playing.stop()
        for calls in self._calls.values():
            calls.close(wait=self._stores_replies)
