"""One agent against a table of another."""

from dataclasses import dataclass

from ludarium import Game
from ludarium.core.stream import checked_seed
from ludarium_training.arena.bootstrap import Bootstrap, Interval
from ludarium_training.arena.entrants import Given, enter, told_apart
from ludarium_training.arena.playing import Job, make_agents, play
from ludarium_training.arena.schedule import chunks, deals_for, one_against_rest
from ludarium_training.arena.tally import Tally


@dataclass(frozen=True)
class Evaluation:
    win_share: float
    interval: Interval
    mean_score: float
    games: int
    wins: int
    draws: int
    losses: int


def evaluate(
    game: str | Game,
    agent: Given,
    against: Given = "heuristic",
    games: int = 2000,
    seed: int = 0,
    *,
    greedy: bool = False,
    trust: bool = False,
) -> Evaluation:
    """Plays `agent` in each seat in turn, with `against` in all the others."""
    game, seed = Game._given(game, {}), checked_seed(seed)
    deals = deals_for(games, game.num_players)
    one, rest = told_apart([enter(given, game, greedy=greedy, trust=trust) for given in (agent, against)])
    tally = Tally(one_against_rest(one.key, rest.key, game.num_players), deals)
    for chunk in chunks(deals):
        job = Job(tally.table, tuple(sorted((one, rest), key=lambda entrant: entrant.key)), chunk, seed)
        outcome = play(game, job, make_agents(game, job))
        tally.add(chunk, outcome.winners, outcome.scores)
    share, index = Bootstrap(deals, seed).share(tally.wins(one.key).mean(axis=1)), tally.members.index(one.key)
    played = deals * game.num_players
    score = float(tally.scored[:, index].sum() / played)
    return Evaluation(share.value, share.interval, score, played, *tally.endings[index].tolist())
