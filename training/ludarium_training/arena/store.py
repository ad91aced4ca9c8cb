"""Finished games in an SQLite file. Each chunk is one transaction, so a kill loses only the games in play."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ludarium import Game
from ludarium.core.engine import OPTIONS
from ludarium_training.arena.entrants import Entrant
from ludarium_training.arena.playing import Job, Outcome
from ludarium_training.arena.schedule import deal_seeds, seatings

FILE = "games.sqlite"
APPLICATION_ID, VERSION = int.from_bytes(b"Luda"), 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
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


class StoredGame(NamedTuple):
    """A finished game. `game.new_state(seed)` and these actions play it again."""

    seed: int
    seats: list[str]
    """The label of the agent in each seat."""
    actions: list[int]
    scores: list[int]
    winners: list[int]


@contextlib.contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"{path} cannot be used: {error}") from None
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise ValueError(f"{path} is damaged, or is not a file of stored games: {error}") from None


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise ValueError(f"{path} is not a file of stored games")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) not in range(1, VERSION + 1):
        raise ValueError(f"{path} has format version {version}, and this release reads up to {VERSION}")


def _chunk_key(job: Job) -> tuple[str, int, int]:
    ids = {entrant.key: entrant.id for entrant in job.entrants}
    return json.dumps([ids[key] for key in job.table]), job.deals.start, len(job.deals)


class Store:
    """The games of one game at one table with one seed, between any agents."""

    def __init__(self, folder: Path, game: Game, seed: int, entrants: Sequence[Entrant]) -> None:
        self.path = folder / FILE
        folder.mkdir(parents=True, exist_ok=True)
        with _explaining(self.path):
            self._database = sqlite3.connect(self.path, timeout=60)
            try:
                if not self._database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                    self._database.executescript(_SCHEMA)
                _check_format(self._database, self.path)
                self._claim(game, seed, entrants)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._database.close()

    def _claim(self, game: Game, seed: int, entrants: Sequence[Entrant]) -> None:
        wanted: dict[str, Any] = {"game": game.id, "num_players": game.num_players, "variant": game.variant}
        wanted |= {"reward": game.reward, "seed": seed, "components": game.components}
        with self._database as database:
            rows = [(name, json.dumps(value)) for name, value in wanted.items()]
            database.executemany("INSERT OR IGNORE INTO setting VALUES (?, ?)", rows)
            found = dict(database.execute("SELECT name, value FROM setting"))
            for name, value in rows:
                if json.loads(found[name]) != json.loads(value):
                    change = "other components" if name == "components" else f"{name} {found[name]}, not {value}"
                    raise ValueError(f"{self.path.parent} holds a tournament with {change}; choose another folder")
            agents = [(entrant.id, json.dumps({"label": entrant.label, **entrant.about()})) for entrant in entrants]
            database.executemany("INSERT OR REPLACE INTO agents VALUES (?, ?)", agents)

    def load(self, job: Job) -> Outcome | None:
        """The job's results, without their actions, if it has been played."""
        with _explaining(self.path):
            rows = self._database.execute(
                "SELECT scores, winners FROM chunks JOIN games ON chunk = id "
                "WHERE agents = ? AND first_deal = ? AND deals = ? ORDER BY number",
                _chunk_key(job),
            ).fetchall()
            if not rows:
                return None
            if len(rows) != job.games:
                raise ValueError(f"{self.path} is damaged: a chunk has {len(rows)} of its {job.games} games")
            winners = np.zeros((job.games, len(job.table)), np.bool_)
            for number, row in enumerate(rows):
                winners[number, json.loads(row[1])] = True
            query = (
                "SELECT counts FROM chunks JOIN replies ON chunk = id WHERE agents = ? AND first_deal = ? AND deals = ?"
            )
            (replies,) = self._database.execute(query, _chunk_key(job)).fetchone() or ("[]",)
            scores = np.array([json.loads(row[0]) for row in rows], np.int32)
            return Outcome(winners, scores, [], tuple(json.loads(replies)))

    def save(self, job: Job, outcome: Outcome) -> None:
        ids = np.array([entrant.id for entrant in job.entrants])
        seats = ids[seatings(job.table, job.deals).reshape(job.games, -1)].tolist()
        seeds = deal_seeds(job.seed, job.deals).repeat(len(job.table)).tolist()
        winners = [np.flatnonzero(row).tolist() for row in outcome.winners]
        lists = zip(seats, outcome.scores.tolist(), winners, strict=True)
        with _explaining(self.path), self._database as database:
            chunk = database.execute("INSERT OR IGNORE INTO chunks VALUES (NULL, ?, ?, ?)", _chunk_key(job))
            if chunk.rowcount:  # otherwise another process has just stored the same games
                rows = (
                    (chunk.lastrowid, number, seeds[number], *map(json.dumps, columns), outcome.actions[number])
                    for number, columns in enumerate(lists)
                )
                database.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
                if outcome.replies:
                    database.execute(
                        "INSERT INTO replies VALUES (?, ?)", (chunk.lastrowid, json.dumps(outcome.replies))
                    )


@contextlib.contextmanager
def _reading(folder: str | os.PathLike[str]) -> Iterator[sqlite3.Connection]:
    path = Path(folder).expanduser() / FILE
    if not path.is_file():
        raise ValueError(f"{folder} holds no stored games: it has no {FILE}")
    with _explaining(path), contextlib.closing(sqlite3.connect(path, timeout=60)) as database:
        _check_format(database, path)
        yield database


def stored_table(folder: str | os.PathLike[str], name: str | None = None) -> Game:
    """The game that a folder's games were played at. One that is not registered needs its `name`."""
    with _reading(folder) as database:
        rows = database.execute("SELECT name, value FROM setting")
        setting: dict[str, Any] = {key: json.loads(value) for key, value in rows}
    if {"game", *OPTIONS} - set(setting) or ":" in str(setting["game"]) or not isinstance(setting["components"], dict):
        raise ValueError(f"{Path(folder, FILE)} is damaged: it does not say which game was played")
    return Game(name or setting["game"], **{key: setting[key] for key in OPTIONS})


def stored_games(folder: str | os.PathLike[str]) -> Iterator[StoredGame]:
    """The games in the folder that was given as `out`, one at a time, whether or not their tournament has ended."""
    with _reading(folder) as database:
        labels = {key: json.loads(about)["label"] for key, about in database.execute("SELECT id, about FROM agents")}
        # A last, short chunk is played again in full when more games are asked for.
        longest = database.execute("SELECT id, max(deals) FROM chunks GROUP BY agents, first_deal").fetchall()
        for chunk, _ in longest:
            query = "SELECT seed, seats, scores, winners, actions FROM games WHERE chunk = ? ORDER BY number"
            for seed, seats, scores, winners, actions in database.execute(query, (chunk,)).fetchall():
                names, numbers = [labels[key] for key in json.loads(seats)], np.frombuffer(actions, "<u2").tolist()
                yield StoredGame(seed, names, numbers, json.loads(scores), json.loads(winners))
