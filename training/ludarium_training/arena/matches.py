"""`evaluate` and `tournament`."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from ludarium import Game
from ludarium.core.checks import whole_number
from ludarium.core.game import as_game
from ludarium.core.stream import checked_seed
from ludarium.text.agent import Replies
from ludarium.text.models import Tokens
from ludarium_training.arena.play.entrants import Entrant, Given, enter, told_apart
from ludarium_training.arena.play.jobs import AgentError
from ludarium_training.arena.play.roster import Agents, roster
from ludarium_training.arena.play.running import Folder, Runner, Venue
from ludarium_training.arena.play.schedule import LARGEST_CHUNK, all_lineups, deals_for, one_against_rest
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.reports import files
from ludarium_training.arena.reports.sheets import cycle_warnings
from ludarium_training.arena.reports.text import Evaluation, Tournament
from ludarium_training.arena.statistics.analysis import Analysis, payoff, setting
from ludarium_training.arena.statistics.bootstrap import Bootstrap
from ludarium_training.arena.statistics.pooling import over_seeds
from ludarium_training.arena.statistics.results import Share

DEFAULT_GAMES = 2000
DEFAULT_MIXED = 20


def _runner(game: Game, entrants: Sequence[Entrant], deals: int, seed: int, venue: Venue) -> Runner:
    if venue.out is not None:
        files.check_free(venue.out)
    return Runner(game, entrants, seed, deals, venue)


def _about(entrants: Sequence[Entrant], tallies: Sequence[Tally]) -> dict[str, dict[str, Any]]:
    """What each agent is and, for one that was asked in text, how it replied in these games."""
    about = {entrant.label: entrant.about() for entrant in entrants}
    for entrant in entrants:
        rows = [tally.replies[tally.members.index(entrant.key)] for tally in tallies if entrant.key in tally.members]
        counts, cut = [int(sum(column)) for column in zip(*rows, strict=True)], len(Replies._fields)
        for key, part in (("replies", Replies(*counts[:cut])), ("tokens", Tokens(*counts[cut:]))):
            if any(part):
                about[entrant.label][key] = part._asdict()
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
    concurrency: int | None = None,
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
        concurrency: The most calls that text agents make at once, in all. By default 32, or 1 of a plain function.
    """
    game, seed = as_game(game), checked_seed(seed)
    venue = Venue(out, workers, cluster, progress, concurrency)
    one, rest = (enter(given, game, greedy=greedy, trust=trust) for given in (agent, against))
    return match(game, one, rest, games, seed, venue)


def match(
    game: Game, one: Entrant, rest: Entrant, games: int, seed: int, venue: Venue, chunk: int = LARGEST_CHUNK
) -> Evaluation:
    """`evaluate`, for agents that have been entered. At most `chunk` deals are played together."""
    one, rest = told_apart([one, rest])
    if one.label == rest.label:
        rest = replace(rest, label=f"{rest.label} (opponents)")
    deals = deals_for(games, game.num_players)
    lineup = one_against_rest(one.key, rest.key, game.num_players)
    with _runner(game, (one, rest), deals, seed, venue) as runner:
        runner.play([lineup], chunk)
    return Evaluation(
        **vars(payoff(runner.tallies[lineup], one, rest, Bootstrap(deals, seed))),
        agents=_about((one, rest), [runner.tallies[lineup]]),
        setting=setting(game, seed, deals, (one, rest)),
    )


def _mean_share(seeds: Sequence[Share]) -> Share:
    return Share(*over_seeds([one.win_share for one in seeds], [one.interval for one in seeds], (0.0, 1.0)))


def pooled(seeds: Sequence[Evaluation], label: str) -> Evaluation:
    """The matches of a method's training seeds against one opponent as one: means over the seeds, and sums of games."""
    if len(seeds) == 1:
        return seeds[0]
    score, interval = over_seeds([one.mean_score for one in seeds], [one.score_interval for one in seeds])
    counts: dict[str, Any] = {key: sum(vars(one)[key] for one in seeds) for key in ("games", "wins", "draws", "losses")}
    return Evaluation(
        **vars(_mean_share(seeds)),
        mean_score=score,
        score_interval=interval,
        **counts,
        by_seat=[_mean_share(seat) for seat in zip(*(one.by_seat for one in seeds), strict=True)],
        agent=label,
        against=seeds[0].against,
        agents={name: about for one in seeds for name, about in one.agents.items()},
        setting=seeds[0].setting,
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
    concurrency: int | None = None,
) -> Tournament:
    """Plays everyone against everyone, as `ludarium arena` does. The other arguments are those of `evaluate`.

    An agent that raises or plays illegally is withdrawn, with a warning, and the rest get the results that they would
    have got without it.

    Args:
        agents: Names and live agents, in a list or in a dict by label. A sweep's folder stands for all its runs.
        games: For each lineup, rounded up to whole deals.
        mixed: At most how many mixed lineups are played, besides each agent alone against each other.
        checkpoints: How many of each run's checkpoints play, evenly spaced up to its latest.
        out: A folder for the games, as in `evaluate`, and for the report.
    """
    game, seed = as_game(game), checked_seed(seed)
    mixed = whole_number("mixed", mixed, 0)
    deals = deals_for(games, game.num_players)
    venue = Venue(out, workers, cluster, progress, concurrency)
    everyone = playing = roster(agents, game, checkpoints, greedy=greedy, trust=trust)
    failures = {}
    with _runner(game, everyone, deals, seed, venue) as runner:
        while True:
            lineups = all_lineups([entrant.key for entrant in playing], game.num_players, mixed, seed)
            try:
                runner.play(lineups)
                break
            except AgentError as error:
                playing = [entrant for entrant in playing if entrant.label != error.label]
                if len(playing) < 2:
                    raise
                failures[error.label] = error.cause
                warnings.warn(f"{error}. It is withdrawn, and the others play on.", stacklevel=2)

    tallies = [runner.tallies[lineup] for lineup in lineups]
    record = setting(game, seed, deals, everyone) | {"mixed": mixed}
    standings = Analysis(playing, tallies, Bootstrap(deals, seed)).result(failures, _about(everyone, tallies), record)
    for warning in cycle_warnings(standings):
        warnings.warn(warning, stacklevel=2)
    if venue.out is not None:
        files.write(standings, venue.out)
    return Tournament(**vars(standings))
