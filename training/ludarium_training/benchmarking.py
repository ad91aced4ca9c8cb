"""The benchmark: one fixed protocol for each table, so that results from different papers can be compared."""

import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ludarium import Game
from ludarium.core.formats import read_stored
from ludarium.core.game import as_game
from ludarium.core.stream import derive
from ludarium.core.wording import shown
from ludarium_training.arena import Evaluation
from ludarium_training.arena.matches import match
from ludarium_training.arena.play.entrants import Entrant, Given, enter, pinned, printable
from ludarium_training.arena.play.running import Venue
from ludarium_training.arena.play.schedule import LARGEST_CHUNK, deals_for
from ludarium_training.arena.reports.latex import latex_row
from ludarium_training.arena.reports.sheets import Sheet, at_random, percent_range, share_text, training
from ludarium_training.arena.reports.text import sheet_text
from ludarium_training.files import write_atomically

FORMAT, VERSION = "ludarium-benchmark", 1
RESULT_FILE, ROW_FILE = "benchmark.json", "row.tex"


@dataclass(frozen=True)
class Protocol:
    opponents: tuple[str, ...]
    """Built-in agents, whatever the working folder holds."""
    games: dict[tuple[str, int], tuple[int, ...]]
    """By game and number of players, how many against each opponent."""


PROTOCOLS = {
    1: Protocol(
        ("random", "heuristic", "search:100", "pretrained"),
        {
            ("alea-v0", 2): (2000, 10000, 4000, 10000),
            ("alea-v0", 3): (2001, 10002, 1800, 10002),
            ("alea-v0", 4): (2000, 10000, 1600, 10000),
            ("alea-v0", 5): (2000, 10000, 1200, 10000),
            ("cetatea-v0", 2): (2000, 10000, 4000, 10000),
            ("cetatea-v0", 3): (2001, 10002, 750, 10002),
            ("cetatea-v0", 6): (2004, 6000, 96, 3000),
            ("aleph-v0", 2): (2000, 10000, 700, 5000),
        },
    )
}
"""By version. A released version never changes."""
SEARCH_CHUNKS = 32
"""Search is slow, so its games are cut into about this many chunks, which keeps every core busy to the end."""


@dataclass(frozen=True)
class Benchmark:
    """The result of `benchmark`."""

    protocol: int
    game: str
    num_players: int
    agent: str
    """Its label."""
    agent_id: str
    """A hash of what decides its play: a checkpoint's weights, or a factory's name and source."""
    command: str | None
    """What gives this result again. A live agent has none."""
    results: dict[str, Evaluation]
    """By opponent."""

    @property
    def row(self) -> str:
        """For a LaTeX table: the agent, how it was trained, and its win share against each opponent."""
        about = next(iter(self.results.values())).agents[self.agent]
        cells = [printable(self.agent), training(about) or "unknown", *map(share_text, self.results.values())]
        header = ["agent", "training", *self.results]
        caption = f"% Ludarium protocol {self.protocol}, {self.game} for {self.num_players}: {', '.join(header)}"
        return f"{caption}\n{latex_row(cells, 'll' + 'r' * len(self.results))}\n"

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints, and what is saved."""
        own = {name: value for name, value in vars(self).items() if name != "results"}
        results = {opponent: result.as_dict() for opponent, result in self.results.items()}
        return {"format": FORMAT, "version": VERSION, **own, "results": results}

    def __str__(self) -> str:
        rows = [
            [name, f"{100 * result.win_share:.1f}", percent_range(result.interval), f"{result.games:,}"]
            for name, result in self.results.items()
        ]
        title = f"{printable(self.agent)} at {self.game} for {self.num_players}, protocol {self.protocol}"
        title += "".join(at_random(result.agents, result.against) for result in self.results.values())
        note = f"Percent of games won from one seat, the opponent in all others. Fair is {100 / self.num_players:.1f}."
        sheet = Sheet(title, note, ["against", "win share", "95% interval", "games"], rows, "lrrr")
        return f"{sheet_text(sheet)}\n\n{self.row.rstrip()}"


def _games(game: Game, protocol: int) -> dict[str, int]:
    """How many, by opponent."""
    if isinstance(protocol, bool) or protocol not in tuple(PROTOCOLS):
        raise ValueError(f"protocol must be one of {', '.join(map(str, PROTOCOLS))}, not {shown(protocol)}")
    tables = PROTOCOLS[protocol].games
    if (game.id, game.num_players) not in tables:
        known = ", ".join(f"{name} for {players}" for name, players in tables)
        raise ValueError(f"protocol {protocol} has no {game.id} for {game.num_players}; its tables are {known}")
    if game.options != Game(game.id, num_players=game.num_players).options:
        raise ValueError("the benchmark is played with the default components and reward, and no variant; use eval")
    return dict(zip(PROTOCOLS[protocol].opponents, tables[game.id, game.num_players], strict=True))


def _chunk(opponent: Entrant, deals: int) -> int:
    """The most deals that are played together. The agents' seeds follow the chunks, so this is part of the protocol."""
    return -(-deals // SEARCH_CHUNKS) if opponent.may_be_slow else LARGEST_CHUNK


def _command(game: Game, one: Entrant, protocol: int) -> str | None:
    if not one.is_named:
        return None
    words = ["ludarium", "benchmark", game.id, one.about()["agent"], "--players", str(game.num_players)]
    flags = ["--greedy"] * one.greedy + ["--trust"] * one.trust
    return shlex.join([*words, "--protocol", str(protocol), *flags])


class _Saved(BaseModel):
    agent_id: str


def _check_free(folder: Path, one: Entrant) -> None:
    """Refuses to replace another agent's result, or files that no benchmark wrote."""
    if (folder / RESULT_FILE).exists():
        if read_stored(folder / RESULT_FILE, _Saved, FORMAT, VERSION).agent_id != one.id:
            raise ValueError(
                f"{folder} holds the result of another agent, or of another version; choose another folder"
            )
    elif (folder / ROW_FILE).exists():
        raise ValueError(f"{folder} has a {ROW_FILE} but no {RESULT_FILE}, so it is left alone; choose another folder")


def benchmark(
    game: str | Game,
    agent: Given,
    *,
    protocol: int = 1,
    greedy: bool = False,
    trust: bool = False,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    concurrency: int | None = None,
) -> Benchmark:
    """Plays `agent` against each of the protocol's opponents, on deals that neither training nor `evaluate` uses.

    `out` is a folder for the result, its LaTeX row and its games, from which it resumes. `greedy` and `trust` apply to
    `agent` alone. The other arguments are those of `evaluate`.
    """
    game = as_game(game)
    counts = _games(game, protocol)
    seed = derive(protocol, "benchmark") % 2**53  # exact in any reader of JSON
    venue = Venue(out, workers, cluster, progress, concurrency)
    one = enter(agent, game, greedy=greedy, trust=trust)
    opponents = {name: pinned(name, game) for name in counts}
    if (folder := venue.out) is not None:
        _check_free(folder, one)
    results = {
        name: match(game, one, rest, counts[name], seed, venue, _chunk(rest, deals_for(counts[name], game.num_players)))
        for name, rest in opponents.items()
    }
    result = Benchmark(protocol, game.id, game.num_players, one.label, one.id, _command(game, one, protocol), results)
    if folder is not None:
        write_atomically(folder / RESULT_FILE, json.dumps(result.as_dict(), indent=1, allow_nan=False) + "\n")
        write_atomically(folder / ROW_FILE, result.row)
    return result
