"""`evaluate` and `tournament`."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ludarium import Game
from ludarium.agents.text import Replies
from ludarium.core.checks import whole_number
from ludarium.core.stream import checked_seed
from ludarium_training.arena import report
from ludarium_training.arena.analysis import Analysis, payoff, setting
from ludarium_training.arena.bootstrap import Bootstrap
from ludarium_training.arena.entrants import Entrant, Given, enter, told_apart
from ludarium_training.arena.playing import AgentError
from ludarium_training.arena.results import Evaluation, Tournament
from ludarium_training.arena.roster import Agents, roster
from ludarium_training.arena.running import Runner
from ludarium_training.arena.schedule import LARGEST_CHUNK, all_tables, deals_for, one_against_rest
from ludarium_training.arena.sheets import cycle_warnings
from ludarium_training.arena.store import Store
from ludarium_training.arena.tally import Tally
from ludarium_training.cluster import check_address

DEFAULT_GAMES, DEFAULT_MIXED = 2000, 20
Folder = str | os.PathLike[str] | None


def _runner(
    game: Game,
    entrants: Sequence[Entrant],
    games: int,
    seed: int,
    out: Folder,
    workers: int | None,
    cluster: str | None,
    progress: bool,
) -> Runner:
    deals = deals_for(games, game.num_players)
    workers = None if workers is None else whole_number("workers", workers, 1)
    if cluster is not None:
        check_address(cluster)
    store = None
    if out is not None:
        report.check_free(folder := Path(out).expanduser())
        store = Store(folder, game, seed, entrants)
    return Runner(game, seed, deals, store, workers, cluster, progress)


def _about(entrants: Sequence[Entrant], tallies: Sequence[Tally]) -> dict[str, dict[str, Any]]:
    """What each agent is and, for one that was asked in text, how it replied at these tables."""
    about = {entrant.label: entrant.about() for entrant in entrants}
    for entrant in entrants:
        rows = [tally.replies[tally.members.index(entrant.key)] for tally in tallies if entrant.key in tally.members]
        if any(counts := [int(sum(column)) for column in zip(*rows, strict=True)]):
            about[entrant.label]["replies"] = Replies(*counts)._asdict()
    return about


def evaluate(
    game: str | Game,
    agent: Given,
    against: Given = "heuristic",
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    *,
    greedy: bool = False,
    trust: bool = False,
    out: Folder = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Plays every deal with `agent` in each seat in turn, and `against` in all the others.

    It leaves the global random generators alone. An agent that raises or plays illegally is named by an `AgentError`.

    Args:
        game: A `Game`, or a name for its default table.
        agent: A name, as `ludarium.agent` takes it, or a live agent, whose games are played in this process.
        against: The same.
        games: Rounded up to whole deals.
        seed: Decides the deals, the named agents' choices and the bootstrap.
        greedy: Checkpoints play their likeliest action instead of sampling one.
        trust: Lets a checkpoint import a network from outside Ludarium.
        out: A folder that stores the games as they finish. Games that it already holds are not played again.
        workers: How many processes play. By default, as many cores as the work pays for. No result depends on it.
        cluster: A Ray cluster to play on: "HOST:PORT", "auto", or "local" for a new one on this machine.
        progress: Shows a progress bar, in a terminal.
    """
    game, seed = Game._given(game, {}), checked_seed(seed)
    one, rest = (enter(given, game, greedy=greedy, trust=trust) for given in (agent, against))
    return match(game, one, rest, games, seed, out=out, workers=workers, cluster=cluster, progress=progress)


def match(
    game: Game,
    one: Entrant,
    rest: Entrant,
    games: int,
    seed: int,
    *,
    out: Folder = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    chunk: int = LARGEST_CHUNK,
) -> Evaluation:
    """`evaluate`, for agents that have been entered. At most `chunk` deals are played together."""
    one, rest = told_apart([one, rest])
    if one.label == rest.label:
        rest = replace(rest, label=f"{rest.label} (opponents)")
    table = one_against_rest(one.key, rest.key, game.num_players)
    with _runner(game, (one, rest), games, seed, out, workers, cluster, progress) as runner:
        runner.play((one, rest), [table], chunk)
    return Evaluation(
        **vars(payoff(runner.tallies[table], one, rest, Bootstrap(runner.deals, seed))),
        agents=_about((one, rest), [runner.tallies[table]]),
        setting=setting(game, seed, runner.deals, (one, rest)),
    )


def tournament(
    game: str | Game,
    agents: Agents,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    *,
    mixed: int = DEFAULT_MIXED,
    checkpoints: int | Literal["all"] = 1,
    greedy: bool = False,
    trust: bool = False,
    out: Folder = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> Tournament:
    """Plays everyone against everyone, as `ludarium arena` does. The other arguments are those of `evaluate`.

    An agent that raises or plays illegally is withdrawn, with a warning, and the rest get the results that they would
    have got without it.

    Args:
        agents: Names and live agents, in a list or in a dict by label. A sweep's folder stands for all its runs.
        games: At each table, rounded up to whole deals.
        mixed: At most how many mixed tables are played, besides each agent alone against each other.
        checkpoints: How many of each run's checkpoints play, evenly spaced up to its latest.
        out: A folder for the games, as in `evaluate`, and for the report.
    """
    game, seed, mixed = Game._given(game, {}), checked_seed(seed), whole_number("mixed", mixed, 0)
    everyone = playing = roster(agents, game, checkpoints, greedy=greedy, trust=trust)
    failures = {}
    with _runner(game, everyone, games, seed, out, workers, cluster, progress) as runner:
        while True:
            tables = all_tables([entrant.key for entrant in playing], game.num_players, mixed, seed)
            try:
                runner.play(playing, tables)
                break
            except AgentError as error:
                playing = [entrant for entrant in playing if entrant.label != error.label]
                if len(playing) < 2:
                    raise
                failures[error.label] = error.cause
                warnings.warn(f"{error}. It is withdrawn, and the others play on.", stacklevel=2)

    analysis = Analysis(playing, [runner.tallies[table] for table in tables], Bootstrap(runner.deals, seed))
    about = _about(everyone, [runner.tallies[table] for table in tables])
    result = analysis.result(failures, about, setting(game, seed, runner.deals, everyone) | {"mixed": mixed})
    for warning in cycle_warnings(result):
        warnings.warn(warning, stacklevel=2)
    if out is not None:
        report.write(result, Path(out).expanduser())
    return result
