"""Finished games in an SQLite file. Each chunk is one transaction, so a kill loses only the games in play."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ludarium import Game
from ludarium.core.engine import OPTIONS
from ludarium.render.replays import Exchange
from ludarium_training.arena.play.database import LONGEST, ChunkRow, Database
from ludarium_training.arena.play.entrants import Entrant, digest
from ludarium_training.arena.play.jobs import Job, Outcome
from ludarium_training.arena.play.schedule import Lineup, deal_seeds, seatings
from ludarium_training.arena.play.transcripts import FOLDER, GameTranscript, path_of

FILE = "games.sqlite"


class StoredGame(NamedTuple):
    """A finished game. `game.new_state(seed)` and these actions play it again."""

    seed: int
    seats: list[str]
    """The label of the agent in each seat."""
    actions: list[int]
    scores: list[int]
    winners: list[int]


def _check_writable(folder: Path) -> None:
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is a file; name a folder")
    if not os.access(nearest, os.W_OK):
        raise OSError(f"{nearest} cannot be written to; choose another folder")


def _transcripts(folder: Path, setting: dict[str, Any], ids: list[str]) -> Path:
    """Replies arrive before any game has ended and fixed the folder's setting, so their files are named for it too."""
    return (folder / FOLDER / digest(setting, ids)[:16]).absolute()


class Store:
    """The games at one table with one seed, between any agents. The file is made when a game has ended."""

    def __init__(self, folder: Path, game: Game, seed: int, entrants: Sequence[Entrant]) -> None:
        self.path, self.replies = folder / FILE, folder / FOLDER
        self._entrants = entrants
        self._ids = {entrant.key: entrant.id for entrant in entrants}
        setting: dict[str, Any] = {"game": game.id, "num_players": game.num_players, "variant": game.variant}
        setting |= {"reward": game.reward, "seed": seed, "components": game.options["components"] or game.components}
        self._setting = {name: json.dumps(value) for name, value in setting.items()}
        self._claimed = False
        self._file: Database | None = None
        if self.path.exists():
            self._open()
        else:
            _check_writable(folder)

    def close(self) -> None:
        if self._file:
            self._file.connection.close()

    def _open(self) -> Database:
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = file = Database(self.path, may_create=True)
            with contextlib.ExitStack() as undo, file.explaining(), file.connection:
                undo.callback(self.close)
                if not file.labels():  # it is new
                    file.connection.executemany("INSERT OR IGNORE INTO setting VALUES (?, ?)", self._setting.items())
                self._check_setting(file.setting())
                undo.pop_all()
        return self._file

    def _check_setting(self, found: dict[str, Any]) -> None:
        for name, value in self._setting.items():
            if found[name] != json.loads(value):
                stored = json.dumps(found[name])
                change = "other components" if name == "components" else f"{name} {stored}, not {value}"
                raise ValueError(f"{self.path.parent} holds a tournament with {change}; choose another folder")

    def claim(self) -> Database:
        """Makes the file if there is none, and lists the entrants in it under their present labels."""
        file = self._open()
        if not self._claimed:
            agents = [(one.id, json.dumps({"label": one.label, **one.about()})) for one in self._entrants]
            with file.explaining(), file.connection:
                file.connection.executemany("INSERT OR REPLACE INTO agents VALUES (?, ?)", agents)
            self._claimed = True
        return file

    def _agents(self, lineup: Lineup) -> str:
        return json.dumps([self._ids[key] for key in lineup])

    def transcripts(self, lineup: Lineup) -> Path:
        """The stem of the files that keep this lineup's replies."""
        setting = {name: json.loads(value) for name, value in self._setting.items()}
        return _transcripts(self.path.parent, setting, [self._ids[key] for key in lineup])

    def deals_of(self, lineup: Lineup) -> int:
        """How many deals are stored for this lineup."""
        if self._file is None:
            return 0
        chunks = self._file.rows(ChunkRow, f"WHERE agents = ? AND {LONGEST}", self._agents(lineup))
        return sum(chunk.deals for chunk in chunks)

    def load(self, job: Job) -> Outcome | None:
        """The job's results, without their actions, if it has been played."""
        clause = "WHERE agents = ? AND first_deal = ? AND deals = ?"
        key = self._agents(job.lineup), job.deals.start, len(job.deals)
        if self._file is None or (chunk := next(self._file.rows(ChunkRow, clause, *key), None)) is None:
            return None
        games = self._file.games(chunk)
        winners = np.zeros((job.games, len(job.lineup)), np.bool_)
        for game in games:
            winners[game.number, game.winners] = True
        return Outcome(winners, np.array([game.scores for game in games], np.int32), [], self._file.replies(chunk))

    def save(self, job: Job, outcome: Outcome) -> None:
        ids = np.array([entrant.id for entrant in job.entrants])
        seats = ids[seatings(job.lineup, job.deals).reshape(job.games, -1)].tolist()
        seeds = deal_seeds(job.seed, job.deals).repeat(len(job.lineup)).tolist()
        winners = [np.flatnonzero(row).tolist() for row in outcome.winners]
        lists = zip(seats, outcome.scores.tolist(), winners, strict=True)
        key = self._agents(job.lineup), job.deals.start, len(job.deals)
        file = self.claim()
        with file.explaining(), file.connection as database:
            inserted = database.execute("INSERT OR IGNORE INTO chunks VALUES (NULL, ?, ?, ?)", key)
            if not inserted.rowcount:  # another process has just stored the same games
                return
            chunk = inserted.lastrowid
            rows = (
                (chunk, number, seeds[number], *map(json.dumps, columns), outcome.actions[number])
                for number, columns in enumerate(lists)
            )
            database.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            if outcome.replies:
                file.add_replies(chunk, outcome.replies)


@contextlib.contextmanager
def _reading(folder: str | os.PathLike[str]) -> Iterator[Database]:
    path = Path(folder).expanduser() / FILE
    if not path.is_file():
        raise ValueError(f"{folder} holds no stored games: it has no {FILE}")
    with contextlib.closing((file := Database(path)).connection):
        yield file


def stored_table(folder: str | os.PathLike[str], name: str | None = None) -> Game:
    """The game that a folder's games were played at. One that is not registered needs its `name`."""
    with _reading(folder) as file:
        setting = file.setting()
    if ":" in setting["game"]:  # which would import a module
        raise ValueError(f"{file.path} is damaged: game: it does not say which game was played")
    return Game(name or setting["game"], **{key: setting[key] for key in OPTIONS})


def _chunks(file: Database) -> list[ChunkRow]:
    """In a list, as an open query would keep a tournament from storing more."""
    return list(file.rows(ChunkRow, f"WHERE {LONGEST} ORDER BY agents, first_deal"))


def stored_exchanges(folder: str | os.PathLike[str], number: int) -> list[Exchange]:
    """The prompts and replies of one of `stored_games`."""
    with _reading(folder) as file:
        for chunk in _chunks(file):
            if number < chunk.deals * len(chunk.agents):
                stem = _transcripts(file.path.parent, file.setting(), chunk.agents)
                transcript = GameTranscript(path_of(stem, chunk.first_deal * len(chunk.agents) + number))
                return transcript.exchanges(np.frombuffer(file.games(chunk)[number].actions, "<u2").tolist())
            number -= chunk.deals * len(chunk.agents)
    return []


def stored_games(folder: str | os.PathLike[str]) -> Iterator[StoredGame]:
    """The games in the folder that was given as `out`, one at a time, whether or not their tournament has ended."""
    with _reading(folder) as file:
        file.setting()
        chunks, labels = _chunks(file), file.labels()
        for chunk in chunks:
            for game in file.games(chunk):
                actions = np.frombuffer(game.actions, "<u2").tolist()
                yield StoredGame(game.seed, [labels[id_] for id_ in game.seats], actions, game.scores, game.winners)
