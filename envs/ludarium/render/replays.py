"""A game kept as its seed and actions, and the JSON file that holds one."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ludarium.core.files import write_atomically
from ludarium.core.formats import read_stored
from ludarium.core.game import Game, State, alone, engine_of, positions_of
from ludarium.core.logs import Entry
from ludarium.core.stream import checked_seed
from ludarium.core.wording import shown
from ludarium.render.gif import animation
from ludarium.render.pictures import Picture

FORMAT, VERSION = "ludarium-replay", 2
"""Version 2 has `exchanges`. A file without any is written as version 1, which every release reads."""
MAX_BYTES = 64 * 2**20

File = str | os.PathLike[str]


class Exchange(NamedTuple):
    """A prompt and its reply. Both hold the secrets of the seat that was asked."""

    step: int
    """The index of the action that it led to."""
    seat: int
    prompt: str
    reply: str
    refusal: str | None
    """Why the reply is illegal. If a step's last one is, its move was made at random."""


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Options(_Part):
    num_players: int
    variant: str | None
    components: dict[str, Any] | None  # never a path, which loading would read
    reward: str


class _Step(_Part):
    seat: int
    action: str
    events: list[str]


class _Exchange(_Part):
    step: int
    seat: int
    prompt: str
    reply: str
    refusal: str | None


class _Result(_Part):
    scores: list[int]
    winners: list[int]


class _Document(_Part):
    format: str
    version: int
    game: Annotated[str, Field(pattern=r"^\w+-v\d+$")]  # never "module:attribute", which loading would import
    options: _Options
    components_hash: str
    seed: int
    players: list[str] | None
    result: _Result | None
    digest: str
    opening: list[str]
    steps: list[_Step]
    exchanges: list[_Exchange] = []


def _digest(log: list[Entry], opening: list[str], steps: Sequence[_Step]) -> str:
    """Of what happened and of the file's words for it, so a release that rewords its events still reads the file."""
    words = [opening, *([step.seat, step.action, step.events] for step in steps)]
    return hashlib.sha256(json.dumps([log, words]).encode()).hexdigest()[:16]


def _log(state: State) -> list[Entry]:
    return positions_of(state).log(0)


def _told(state: State, start: int) -> list[str]:
    """The events from this one on, secret ones included."""
    narrator = engine_of(state.game).narrator_of(positions_of(state).records[0])
    return [narrator.event_text(kind, who, a, b, c) for kind, who, _, a, b, c in _log(state)[start:]]


def _played(state: State, action: int | str) -> _Step:
    seat = state.seat
    start = len(_log(state))
    number = positions_of(state).legal_number(0, action)
    name = state.action_name(number)
    state.step(number)
    return _Step(seat=seat, action=name, events=_told(state, start))


def _result(state: State) -> _Result | None:
    return _Result(scores=state.scores, winners=state.winners) if state.is_over else None


def _is_intact(document: _Document, log: list[Entry]) -> bool:
    """A release may append kinds of event, so an older file's digest is that of the kinds up to some number."""
    for last in sorted({-1, *(entry[0] for entry in log)}, reverse=True):
        known = [entry for entry in log if entry[0] <= last]
        if _digest(known, document.opening, document.steps) == document.digest:
            return True
    return False


def _differences(where: str, stored: list[str], found: list[str]) -> list[str]:
    return [
        f"{where}, the file has {shown(one, 100)}, but the game gives {shown(other, 100)}"
        for one, other in zip_longest(stored, found)
        if one != other
    ]


def _verify(document: _Document, game: Game) -> None:
    """Plays the file's game, and names the first thing that comes out otherwise."""
    if (game.id, game.num_players) != (document.game, document.options.num_players):
        raise ValueError(f"it is a game of {document.game} for {document.options.num_players}, not of {game}")
    state = game.new_state(document.seed, record=True)
    if document.components_hash not in (game.components_hash, alone(state).components_hash):
        raise ValueError(f"it was played with other components than those of {game}")
    differences = _differences("in the deal", document.opening, _told(state, 0))
    for number, stored in enumerate(document.steps, 1):
        try:
            found = _played(state, stored.action)
        except ValueError as error:
            raise ValueError(differences[0] if differences else f"at step {number}, {error}") from None
        differences += _differences(
            f"at step {number}", [f"seat {stored.seat}", *stored.events], [f"seat {found.seat}", *found.events]
        )
    intact = _is_intact(document, _log(state))
    result = _result(state)
    if differences and not intact:
        raise ValueError(differences[0])
    if result != document.result:
        raise ValueError(f"its result is {document.result or 'none'}, but its steps lead to {result or 'no ending'}")
    if not intact:
        raise ValueError("its digest does not match its steps, so it was changed after it was saved")


class Replay:
    """One game, finished or not: the deal of `game.new_state(seed)`, and actions by number or by name.

    It holds every seat's secrets. `players` names who sat in each seat, and `exchanges` are a text agent's prompts and
    replies.
    """

    def __init__(
        self,
        game: Game,
        seed: int,
        actions: Iterable[int | str],
        players: Sequence[str] | None = None,
        exchanges: Iterable[Exchange] = (),
    ) -> None:
        if seed is None:
            raise ValueError("a replay needs the seed of its deal")
        if players is not None and len(players) != game.num_players:
            raise ValueError(f"players must be {game.num_players} names, one for each seat, not {shown(players)}")
        self.game, self.seed = game, checked_seed(seed)
        self.players = None if players is None else list(map(str, players))
        self._end = game.new_state(self.seed, record=True)
        self._opening = _told(self._end, 0)
        self._steps = [_played(self._end, action) for action in actions]
        self.exchanges: list[Exchange] = [Exchange(*one) for one in exchanges]
        for one in self.exchanges:
            if not 0 <= one.step < len(self._steps) or self._steps[one.step].seat != one.seat:
                raise ValueError(f"an exchange is of seat {one.seat} at step {one.step}, where that seat made no move")

    @property
    def actions(self) -> list[str]:
        """By name."""
        return [step.action for step in self._steps]

    def states(self) -> Iterator[State]:
        """The deal, and then the state after each action. Each is the caller's to keep, and has its events."""
        state = self.game.new_state(self.seed, record=True)
        yield state.copy()
        for action in self.actions:
            state.step(action)
            yield state.copy()

    def to_json(self) -> str:
        """The text of its file, with one step a line. Of a list of components, it holds only the set in play."""
        game, result = self.game if engine_of(self.game).series else alone(self._end), _result(self._end)
        head = {"format": FORMAT, "version": VERSION if self.exchanges else 1, "game": game.id, "options": game.options}
        rest = {
            "components_hash": game.components_hash,
            "seed": self.seed,
            "players": self.players,
            "result": result and result.model_dump(),
            "digest": _digest(_log(self._end), self._opening, self._steps),
            "opening": self._opening,
        }
        lines = "".join(f'"{key}": {json.dumps(value)},\n' for key, value in (head | rest).items())
        steps = ",\n".join(step.model_dump_json() for step in self._steps)
        exchanges = ",\n".join(json.dumps(one._asdict()) for one in self.exchanges)
        exchanges = exchanges and f',\n"exchanges": [\n{exchanges}\n]'
        return f'{{\n{lines}"steps": [\n{steps}\n]{exchanges}\n}}\n'

    def save(self, path: File) -> None:
        _write(path, self.to_json().encode())

    @classmethod
    def load(cls, path: File, game: Game | str | None = None) -> "Replay":
        """Reads a file and plays it through. `ValueError` names what is damaged or does not match.

        A game that is not registered must be given, as a `Game` or as "module:attribute": a file imports nothing.
        """
        document = read_stored(Path(path).expanduser(), _Document, FORMAT, VERSION, max_bytes=MAX_BYTES)
        try:
            if not isinstance(game, Game):
                game = Game(game or document.game, **document.options.model_dump())
            _verify(document, game)
            exchanges = [Exchange(**dict(one)) for one in document.exchanges]
            return cls(game, document.seed, [step.action for step in document.steps], document.players, exchanges)
        except ValueError as error:
            raise ValueError(f"{path} cannot be replayed: {error}") from None

    def save_gif(self, path: File, seat: int | None = None, fps: float = 2) -> None:
        """Writes the game as one seat saw it or, by default, as a spectator did. Unseen steps take no time."""
        if not isinstance(fps, int | float) or not 0.1 <= fps <= 50:
            raise ValueError(f"fps must be a number from 0.1 to 50, not {shown(fps)}")
        pictures: list[Picture] = []
        last = ""
        for state in self.states():
            picture = Picture(state, seat)
            if (drawn := picture.svg()) != last:
                pictures.append(picture)
                last = drawn
        _write(path, animation(pictures, round(1000 / fps)))

    def __repr__(self) -> str:
        return f"<Replay of {self.game.id}, {len(self._steps)} steps{'' if self._end.is_over else ', unfinished'}>"


def _write(path: File, data: bytes) -> None:
    """An error names the user's file, not its draft."""
    target = Path(path).expanduser()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
