"""The benchmark: one fixed protocol for each table, so that results from different papers can be compared."""

import copy
import json
import os
import shlex
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ludarium import Game
from ludarium.agents.lookup import split_label
from ludarium.core.formats import read_stored
from ludarium.core.game import as_game, engine_of
from ludarium.core.sets import reference
from ludarium.core.stream import derive
from ludarium.core.wording import shown
from ludarium_training.arena import Evaluation
from ludarium_training.arena.matches import match, pooled
from ludarium_training.arena.play.entrants import Entrant, Given, digest, enter, pinned
from ludarium_training.arena.play.jobs import AgentError
from ludarium_training.arena.play.roster import seeds_of
from ludarium_training.arena.play.running import Venue
from ludarium_training.arena.play.schedule import LARGEST_CHUNK, deals_for
from ludarium_training.arena.reports.benchmarks import FORMAT, VERSION, Benchmark, Headline, Scorecard
from ludarium_training.arena.statistics.pooling import worst_of
from ludarium_training.checkpoints import sets_named
from ludarium_training.files import write_atomically

RESULT_FILE, ROW_FILE = "benchmark.json", "row.tex"
TEST = "test"
ON_TEST = f" on {TEST}"
Counts = dict[tuple[str, int], tuple[int, ...]]
"""By game and number of players, how many games each column has."""


@dataclass(frozen=True)
class Protocol:
    opponents: tuple[str, ...]
    """The columns: built-in agents, whatever the working folder holds. A name may end in `ON_TEST`."""
    games: Counts
    quick: Counts = field(default_factory=dict)
    """The seeds of a sweep share these games between them."""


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
    ),
    2: Protocol(
        ("heuristic", "search:100", "pretrained-v1", f"heuristic{ON_TEST}"),
        {
            ("alea-v0", 2): (10000, 4000, 10000, 10000),
            ("alea-v0", 3): (10002, 3000, 10002, 10002),
            ("alea-v0", 4): (10000, 2400, 10000, 10000),
            ("alea-v0", 5): (10000, 2000, 10000, 10000),
            ("cetatea-v0", 2): (10000, 4000, 10000, 10000),
            ("cetatea-v0", 3): (10002, 1500, 10002, 10002),
            ("cetatea-v0", 6): (6000, 480, 6000, 6000),
            ("aleph-v0", 2): (10000, 1200, 5000, 5000),
        },
        {
            ("alea-v0", 2): (600, 160, 600, 600),
            ("alea-v0", 3): (600, 75, 600, 600),
            ("alea-v0", 4): (600, 60, 600, 600),
            ("alea-v0", 5): (600, 40, 600, 600),
            ("cetatea-v0", 2): (600, 160, 600, 600),
            ("cetatea-v0", 3): (600, 30, 600, 600),
            ("cetatea-v0", 6): (240, 6, 240, 240),
            ("aleph-v0", 2): (300, 20, 300, 300),
        },
    ),
}
"""By version. A released version never changes."""
SEARCH_CHUNKS = 32
"""Search is slow, so its games are cut into about this many chunks, which keeps every core busy to the end."""


def _games(game: Game, protocol: int, quick: bool) -> dict[str, int]:
    """How many, by column."""
    if isinstance(protocol, bool) or protocol not in tuple(PROTOCOLS):
        raise ValueError(f"protocol must be one of {', '.join(map(str, PROTOCOLS))}, not {shown(protocol)}")
    if not (tables := PROTOCOLS[protocol].quick if quick else PROTOCOLS[protocol].games):
        raise ValueError(f"protocol {protocol} has no quick form; ask for protocol {max(PROTOCOLS)}")
    if (game.id, game.num_players) not in tables:
        known = ", ".join(f"{name} for {players}" for name, players in tables)
        raise ValueError(f"protocol {protocol} has no {game.id} for {game.num_players}; its tables are {known}")
    if game.options != Game(game.id, num_players=game.num_players).options:
        raise ValueError("the benchmark is played with the default components and reward, and no variant; use eval")
    return dict(zip(PROTOCOLS[protocol].opponents, tables[game.id, game.num_players], strict=True))


def _play(game: Game, one: Entrant, rest: Entrant, games: int, seed: int, venue: Venue) -> Evaluation:
    """The agents' seeds follow the chunks of deals, so how those are cut is part of the protocol."""
    chunk = -(-deals_for(games, game.num_players) // SEARCH_CHUNKS) if rest.may_be_slow else LARGEST_CHUNK
    return match(game, one, rest, games, seed, venue, chunk)


def _command(game: Game, one: Entrant, name: str, protocol: int, quick: bool) -> str | None:
    words = ["ludarium", "benchmark", game.id, name, "--players", str(game.num_players), "--protocol", str(protocol)]
    flags = ["--quick"] * quick + ["--greedy"] * one.greedy + ["--trust"] * one.trust
    return shlex.join([*words, *flags]) if one.is_named else None


class _Saved(BaseModel):
    agent_id: str
    protocol: int = 1
    quick: bool = False


def _check_free(folder: Path, wanted: _Saved) -> None:
    """Refuses to replace another result, or files that no benchmark wrote."""
    if (folder / RESULT_FILE).exists():
        saved = read_stored(folder / RESULT_FILE, _Saved, FORMAT, VERSION)
        if saved != wanted:
            held = f"protocol {saved.protocol}{', quick' * saved.quick}"
            held = held if saved.agent_id == wanted.agent_id else "another agent, or of another version"
            raise ValueError(f"{folder} holds the result of {held}; choose another folder")
    elif (folder / ROW_FILE).exists():
        raise ValueError(f"{folder} has a {ROW_FILE} but no {RESULT_FILE}, so it is left alone; choose another folder")


def _trained_on(seeds: Sequence[Entrant], column: str, test: Game) -> bool | None:
    """Search is one opponent, however many simulations it has. `None` is unknown."""
    kind, found = column.removesuffix(ON_TEST).partition(":")[0], []
    boards = {TEST, *sets_named(test), *engine_of(test).set_hashes}
    for _, met, sets in (one.training for one in seeds):
        found.append(None if met is None else any(split_label(name)[1].partition(":")[0] == kind for name in met))
        if column.endswith(ON_TEST):
            found.append(None if sets is None else not boards.isdisjoint(sets))
    return True if any(found) else None if None in found else False


def _on_test(
    test: Game, seeds: Sequence[Entrant], opponent: str, games: int, seed: int, venue: Venue
) -> list[Evaluation] | str:
    """Or else why the agent cannot play there. Not every one is written for many sets of components."""
    venue = copy.copy(venue)
    venue.out = venue.out and venue.out / TEST  # a folder holds the games of one table
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* was trained with other components")
        try:
            for one in seeds:
                one.make(test, 0)
        except Exception as error:
            return f"it cannot be made for those boards: {error}"
        try:
            return [_play(test, one, pinned(opponent, test), games, seed, venue) for one in seeds]
        except AgentError as error:
            return f"it {error.cause}"


def _scorecard(
    game: Game, seeds: Sequence[Entrant], blank: Benchmark, counts: dict[str, int], quick: bool, seed: int, venue: Venue
) -> Scorecard:
    """`blank` is the result without its figures."""
    test = Game(game.id, num_players=game.num_players, components=reference(engine_of(game).definition, TEST))
    counts = {name: -(-games // len(seeds)) if quick else games for name, games in counts.items()}
    opponents = {name: pinned(name, game) for name in counts if not name.endswith(ON_TEST)}
    played = {
        name: [_play(game, one, rest, counts[name], seed, venue) for one in seeds] for name, rest in opponents.items()
    }
    failures = {}
    for name in [name for name in counts if name not in opponents]:
        if isinstance(found := _on_test(test, seeds, name.removesuffix(ON_TEST), counts[name], seed, venue), str):
            failures[name] = found
        else:
            played[name] = found
    results = {name: pooled(each, blank.agent) for name, each in played.items()}
    shares = [results[name].win_share for name in opponents]
    worst = worst_of(shares, [results[name].interval for name in opponents], len(seeds))
    by_seed = {one.label: {name: each[at] for name, each in played.items()} for at, one in enumerate(seeds)}
    return Scorecard(
        **vars(replace(blank, results=results)),
        quick=quick,
        headline=Headline(*worst, list(opponents)[shares.index(min(shares))]),
        trained_on={name: _trained_on(seeds, name, test) for name in counts},
        seeds=by_seed if len(seeds) > 1 else {},
        failures=failures,
    )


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
    quick: bool = False,
) -> Benchmark:
    """Plays `agent` against each of the protocol's opponents, on deals that neither training nor `evaluate` uses.

    Protocol 2 also takes the folder of a sweep of seeds, and gives a `Scorecard`. With `quick` it plays a few games, on
    yet other deals. `out` is a folder for the result, its LaTeX row and its games, from which it resumes. `greedy` and
    `trust` apply to `agent` alone. The other arguments are those of `evaluate`.
    """
    game = as_game(game)
    counts = _games(game, protocol, quick)
    seed = derive(protocol, "quick benchmark" if quick else "benchmark") % 2**53  # exact in any reader of JSON
    venue = Venue(out, workers, cluster, progress, concurrency)
    options: dict[str, Any] = {"greedy": greedy, "trust": trust}
    one, *others = seeds = [enter(agent, game, **options)] if protocol < 2 else seeds_of(agent, game, **options)
    label, name, identity = one.label, one.about()["agent"], one.id
    if others and isinstance(agent, str | os.PathLike):
        (label, name), identity = split_label(agent), digest(sorted(seed.id for seed in seeds))[:16]
    if (folder := venue.out) is not None:
        _check_free(folder, _Saved(agent_id=identity, protocol=protocol, quick=quick))
    result = Benchmark(
        protocol, game.id, game.num_players, label, identity, _command(game, one, name, protocol, quick), {}
    )
    if protocol < 2:
        opponents = {name: pinned(name, game) for name in counts}
        results = {name: _play(game, one, rest, counts[name], seed, venue) for name, rest in opponents.items()}
        result = replace(result, results=results)
    else:
        result = _scorecard(game, seeds, result, counts, quick, seed, venue)
    if folder is not None:
        write_atomically(folder / RESULT_FILE, json.dumps(result.as_dict(), indent=1, allow_nan=False) + "\n")
        write_atomically(folder / ROW_FILE, result.row)
    return result
