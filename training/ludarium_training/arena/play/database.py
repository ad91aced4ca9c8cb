"""The layout of `games.sqlite`, and the checks of all that is read from it."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, Field, Json

from ludarium.core.formats import check_version, checked
from ludarium_training.arena.play.tally import COUNTS

APPLICATION_ID, VERSION = int.from_bytes(b"Luda"), 2
"""Version 2 may count tokens after replies. A file stays at version 1, which every release reads, until it does."""

_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE IF NOT EXISTS setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS agents (id TEXT PRIMARY KEY, about TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS chunks (
    id INTEGER PRIMARY KEY, agents TEXT NOT NULL, first_deal INTEGER NOT NULL, deals INTEGER NOT NULL,
    UNIQUE (agents, first_deal, deals)
);
CREATE TABLE IF NOT EXISTS games (
    chunk INTEGER NOT NULL REFERENCES chunks, number INTEGER NOT NULL, seed INTEGER NOT NULL,
    seats TEXT NOT NULL, scores TEXT NOT NULL, winners TEXT NOT NULL, actions BLOB NOT NULL,
    PRIMARY KEY (chunk, number)
);
CREATE TABLE IF NOT EXISTS replies (chunk INTEGER PRIMARY KEY REFERENCES chunks, counts TEXT NOT NULL);
COMMIT;
"""
LONGEST = "deals = (SELECT max(deals) FROM chunks c WHERE c.agents = chunks.agents AND first_deal = chunks.first_deal)"
"""A last, short chunk is played again in full when more games are asked for, and is then left out."""


Count = Annotated[int, Field(ge=0, lt=2**63)]


class _Row(BaseModel):
    TABLE: ClassVar[str]


class _SettingRow(_Row):
    TABLE = "setting"
    name: str
    value: str


class _Setting(BaseModel):
    game: Json[str]
    num_players: Json[int]
    variant: Json[str | None]
    reward: Json[str]
    seed: Json[int]
    components: Json[dict[str, Any] | list[dict[str, Any]]]


class _About(BaseModel):
    label: str


class _AgentRow(_Row):
    TABLE = "agents"
    id: str
    about: Json[_About]


class ChunkRow(_Row):
    TABLE = "chunks"
    id: int
    agents: Json[list[str]]
    first_deal: Count
    deals: Count


class GameRow(_Row):
    TABLE = "games"
    chunk: int
    number: Count
    seed: Count
    seats: Json[list[str]]
    scores: Json[list[Annotated[int, Field(ge=-(2**31), lt=2**31)]]]
    winners: Json[Annotated[list[Count], Field(min_length=1)]]
    actions: bytes


class _RepliesRow(_Row):
    TABLE = "replies"
    chunk: int
    counts: Json[list[Annotated[list[Count], Field(min_length=3, max_length=COUNTS)]]]


Row = TypeVar("Row", bound=_Row)


class Database:
    """An open file of stored games. Whatever is wrong with it is an error that names it, and the table or key."""

    def __init__(self, path: Path, *, may_create: bool = False) -> None:
        self.path = path
        with self.explaining(), contextlib.ExitStack() as undo:
            self.connection = undo.enter_context(contextlib.closing(sqlite3.connect(path, timeout=60)))
            if may_create and not self._value("SELECT count(*) FROM sqlite_master"):
                self.connection.executescript(_SCHEMA)
            if self._value("PRAGMA application_id") != APPLICATION_ID:
                raise ValueError(f"{path} is not a file of stored games")
            check_version(path, self._value("PRAGMA user_version"), VERSION)
            for model in _Row.__subclasses__():
                next(self.rows(model), None)
            ids = {id_ for chunk in self.rows(ChunkRow) for id_ in chunk.agents}
            self._require(ids <= self.labels().keys(), "agents: a chunk has an id that the table agents lacks")
            undo.pop_all()

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # A missing table or column is an OperationalError too, with this code.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                raise OSError(f"{self.path} cannot be used: {error}") from None
            raise ValueError(f"{self.path} is damaged, or is not a file of stored games: {error}") from None

    def _require(self, holds: bool, problem: str) -> None:
        if not holds:
            raise ValueError(f"{self.path} is damaged: {problem}")

    def _value(self, query: str) -> Any:
        return self.connection.execute(query).fetchone()[0]

    def rows(self, model: type[Row], clause: str = "", *values: object) -> Iterator[Row]:
        columns = list(model.model_fields)
        with self.explaining():
            for row in self.connection.execute(f"SELECT {', '.join(columns)} FROM {model.TABLE} {clause}", values):
                yield checked(f"{self.path} (table {model.TABLE})", dict(zip(columns, row, strict=True)), model)

    def labels(self) -> dict[str, str]:
        return {row.id: row.about.label for row in self.rows(_AgentRow)}

    def setting(self) -> dict[str, Any]:
        values = {row.name: row.value for row in self.rows(_SettingRow)}
        return dict(checked(f"{self.path} (table setting)", values, _Setting))

    def games(self, chunk: ChunkRow) -> list[GameRow]:
        games, seats = list(self.rows(GameRow, "WHERE chunk = ? ORDER BY number", chunk.id)), len(chunk.agents)
        due = chunk.deals * seats
        self._require(len(games) == due, f"a chunk has {len(games)} of its {due} games")
        for number, game in enumerate(games):
            place = f"in game {number} of chunk {chunk.id}"
            self._require(game.number == number, f"number: it is {game.number} {place}")
            self._require(sorted(game.seats) == sorted(chunk.agents), f"seats: they are not the chunk's agents {place}")
            self._require(len(game.scores) == seats, f"scores: there are not {seats} {place}")
            self._require(max(game.winners) < seats, f"winners: there is no seat {max(game.winners)} {place}")
            self._require(len(game.actions) % 2 == 0, f"actions: the last is cut off {place}")
        return games

    def replies(self, chunk: ChunkRow) -> tuple[list[int], ...]:
        counts = [counts for row in self.rows(_RepliesRow, "WHERE chunk = ?", chunk.id) for counts in row.counts]
        self._require(len(counts) in (0, len(set(chunk.agents))), f"counts: not one for each agent of chunk {chunk.id}")
        return tuple(own + [0] * (COUNTS - len(own)) for own in counts)

    def add_replies(self, chunk: int | None, counts: Sequence[list[int]]) -> None:
        if any(any(own[3:]) for own in counts):
            self.connection.execute(f"PRAGMA user_version = {VERSION}")
        else:
            counts = [own[:3] for own in counts]
        self.connection.execute("INSERT INTO replies VALUES (?, ?)", (chunk, json.dumps(counts)))
