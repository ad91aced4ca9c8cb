"""From tallies to results."""

import itertools
import platform
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any, Literal

import numpy as np

import ludarium
from ludarium import Game
from ludarium_training.arena import luce
from ludarium_training.arena.bootstrap import REPLICATES, Bootstrap, Estimate, Floats
from ludarium_training.arena.comparisons import LEVEL, cycles, difference, holm, p_value, paths_from
from ludarium_training.arena.entrants import Entrant
from ludarium_training.arena.pooling import over_seeds
from ludarium_training.arena.results import Difference, Method, MixedTable, Payoff, Rating, Share, Tournament
from ludarium_training.arena.roster import run_of
from ludarium_training.arena.schedule import one_against_rest
from ludarium_training.arena.tally import Tally

ANCHOR = "heuristic"
Side = Literal["above", "below", "both"] | None


def setting(game: Game, seed: int, deals: int, entrants: Sequence[Entrant]) -> dict[str, Any]:
    packages = ["numpy", "numba"] + ["torch"] * any(entrant.info for entrant in entrants)
    versions = {"ludarium": ludarium.__version__, "python": platform.python_version()}
    return {
        "game": game.id,
        "options": game.options,
        "components_hash": game.components_hash,
        "seed": seed,
        "deals": deals,
        "replicates": REPLICATES,
        "versions": versions | {package: metadata.version(package) for package in packages},
    }


def _share(estimate: Estimate) -> Share:
    return Share(estimate.value, estimate.interval)


def _by_seat(wins: Floats, bootstrap: Bootstrap) -> list[Share]:
    return [_share(bootstrap.share(column)) for column in wins.T]


def win_share(tally: Tally, key: str, bootstrap: Bootstrap) -> Estimate:
    """Of one of this member's seats."""
    seats = tally.table.count(key)
    return bootstrap.share(tally.wins(key).mean(axis=1) / seats, most=1 / seats)


def payoff(tally: Tally, one: Entrant, rest: Entrant, bootstrap: Bootstrap) -> Payoff:
    index, players = tally.members.index(one.key), len(tally.table)
    share, score = win_share(tally, one.key, bootstrap), bootstrap.mean(tally.scored[:, index] / players)
    wins, draws, losses = tally.endings[index].tolist()
    return Payoff(
        win_share=share.value,
        interval=share.interval,
        mean_score=score.value,
        score_interval=score.interval,
        games=bootstrap.deals * players,
        wins=wins,
        draws=draws,
        losses=losses,
        by_seat=_by_seat(tally.wins(one.key), bootstrap),
        agent=one.label,
        against=rest.label,
    )


class Analysis:
    """Of the complete tallies of every agent against every other, and of any mixed tables."""

    def __init__(self, entrants: Sequence[Entrant], tallies: Sequence[Tally], bootstrap: Bootstrap) -> None:
        self.tallies, self.bootstrap = {tally.table: tally for tally in tallies}, bootstrap
        self.players, self.labels = len(tallies[0].table), {entrant.key: entrant.label for entrant in entrants}
        self.anchor = ANCHOR if ANCHOR in self.labels else None
        self.rated = luce.ratings(tallies, bootstrap, self.anchor)
        self.ranked = sorted(entrants, key=lambda entrant: (-round(self.rated[entrant.key].value, 6), entrant.key))

    def _tally(self, one: str, rest: str) -> Tally:
        return self.tallies[one_against_rest(one, rest, self.players)]

    def _alone(self, one: str, rest: str) -> Estimate:
        return win_share(self._tally(one, rest), one, self.bootstrap)

    def ratings(self) -> dict[str, Rating]:
        """The games limit a rating from above only if a chain of wins leads to the agent from the scale's zero."""
        beats: dict[str, set[str]] = {key: set() for key in self.labels}
        for tally in self.tallies.values():
            for key in tally.members:
                beats[key].update(tally.members if tally.wins(key).any() else ())
        zero = self.anchor or self.ranked[len(self.ranked) // 2].key
        below_zero, ratings = paths_from(zero, beats), {}
        sides: dict[tuple[bool, bool], Side] = {(True, False): "above", (False, True): "below", (True, True): "both"}
        for entrant in self.ranked:
            key, rating = entrant.key, self.rated[entrant.key]
            side = sides.get((key not in below_zero, zero not in paths_from(key, beats))) if key != zero else None
            ratings[entrant.label] = Rating(rating.value, rating.interval, side)
        return ratings

    def payoffs(self) -> list[Payoff]:
        pairs = itertools.permutations(self.ranked, 2)
        return [payoff(self._tally(one.key, rest.key), one, rest, self.bootstrap) for one, rest in pairs]

    def mixed(self) -> list[MixedTable]:
        ranks = {entrant.key: rank for rank, entrant in enumerate(self.ranked)}
        tables = []
        for tally in sorted(self.tallies.values(), key=lambda tally: sorted(ranks[key] for key in tally.table)):
            if max(map(tally.table.count, tally.members)) < self.players - 1:
                seats = sorted(tally.table, key=ranks.__getitem__)
                shares = {self.labels[key]: _share(win_share(tally, key, self.bootstrap)) for key in seats}
                games = self.bootstrap.deals * self.players
                tables.append(MixedTable([self.labels[key] for key in seats], games, shares))
        return tables

    def by_seat(self) -> dict[str, list[Share]]:
        shares = {}
        for entrant in self.ranked:
            own = [tally for tally in self.tallies.values() if entrant.key in tally.table]
            wins = np.sum([tally.wins(entrant.key) for tally in own], axis=0)
            shares[entrant.label] = _by_seat(wins / sum(t.table.count(entrant.key) for t in own), self.bootstrap)
        return shares

    def seats(self) -> list[Share]:
        wins = np.zeros((self.bootstrap.weights.shape[1], self.players))
        for tally in self.tallies.values():
            for key in tally.members:
                wins += tally.wins(key)
        return _by_seat(wins / (len(self.tallies) * self.players), self.bootstrap)

    def differences(self) -> list[Difference]:
        pairs = list(itertools.combinations(self.ranked, 2))
        gaps = [difference(self.rated[higher.key], self.rated[lower.key]) for higher, lower in pairs]
        return [
            Difference(higher.label, lower.label, gap.value, gap.interval, p, p < LEVEL)
            for (higher, lower), gap, p in zip(pairs, gaps, holm([p_value(gap) for gap in gaps]), strict=True)
        ]

    def cycles(self) -> list[list[str]]:
        """One agent beats another if, alone among the other's seats, it wins more than the other does among its."""
        pairs = list(itertools.combinations(sorted(self.labels), 2))
        gaps = [difference(self._alone(one, other), self._alone(other, one)) for one, other in pairs]
        beats: dict[str, set[str]] = {label: set() for label in self.labels.values()}
        for pair, gap, p in zip(pairs, gaps, holm([p_value(gap) for gap in gaps]), strict=True):
            if p < LEVEL:
                winner, loser = pair if gap.value > 0 else pair[::-1]
                beats[self.labels[winner]].add(self.labels[loser])
        return cycles(beats)

    def _runs(self) -> list[list[Entrant]]:
        """The entrants of each training run, from the earliest to the latest."""
        runs: defaultdict[tuple[str, str], list[Entrant]] = defaultdict(list)
        for entrant in sorted(
            self.ranked, key=lambda entrant: (entrant.info.steps if entrant.info else 0, entrant.key)
        ):
            runs[entrant.method or "", run_of(entrant)].append(entrant)
        return sorted(runs.values(), key=lambda run: run[-1].label)

    def curves(self) -> list[list[str]]:
        runs = (run for run in self._runs() if len({entrant.info and entrant.info.steps for entrant in run}) > 1)
        return [[entrant.label for entrant in run] for run in runs]

    def methods(self) -> dict[str, Method]:
        latest: defaultdict[str, list[Entrant]] = defaultdict(list)
        for *_, last in self._runs():
            if last.method is not None:
                latest[last.method].append(last)
        methods = {name: self._method(seeds) for name, seeds in latest.items() if len(seeds) > 1}
        return dict(sorted(methods.items(), key=lambda item: -item[1].rating))

    def _method(self, seeds: Sequence[Entrant]) -> Method:
        share = None
        if self.anchor:
            mean, (low, high) = over_seeds([self._alone(seed.key, self.anchor) for seed in seeds])
            share = Share(mean, (max(low, 0.0), min(high, 1.0)))
        return Method([seed.label for seed in seeds], *over_seeds([self.rated[seed.key] for seed in seeds]), share)

    def result(
        self, failures: Mapping[str, str], agents: dict[str, dict[str, Any]], setting: dict[str, Any]
    ) -> Tournament:
        return Tournament(
            ratings=self.ratings(),
            anchor=self.anchor and self.labels[self.anchor],
            payoffs=self.payoffs(),
            mixed=self.mixed(),
            by_seat=self.by_seat(),
            seats=self.seats(),
            differences=self.differences(),
            cycles=self.cycles(),
            methods=self.methods(),
            curves=self.curves(),
            failures=dict(failures),
            games=len(self.tallies) * self.bootstrap.deals * self.players,
            agents=agents,
            setting=setting,
        )
