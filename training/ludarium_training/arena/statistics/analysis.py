"""From tallies to results."""

import itertools
import platform
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any

import numpy as np

import ludarium
from ludarium import Game
from ludarium_training.arena.play.entrants import Entrant
from ludarium_training.arena.play.schedule import one_against_rest
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.statistics import luce
from ludarium_training.arena.statistics.bootstrap import REPLICATES, Bootstrap, Estimate, Floats, mean_of
from ludarium_training.arena.statistics.comparisons import LEVEL, Comparison, compared, cycles, holm, paths_from
from ludarium_training.arena.statistics.pooling import between_methods, over_seeds
from ludarium_training.arena.statistics.results import (
    Difference,
    Method,
    MethodDifference,
    MixedTable,
    Payoff,
    Rating,
    Share,
    Standings,
    Unbounded,
)

ANCHOR = "heuristic"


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
    return [_share(bootstrap.mean(column)) for column in wins.T]


def win_share(tally: Tally, key: str, bootstrap: Bootstrap) -> Estimate:
    """Of one of this member's seats."""
    seats = tally.lineup.count(key)
    return bootstrap.mean(tally.wins(key).mean(axis=1) / seats, most=1 / seats)


def payoff(tally: Tally, one: Entrant, rest: Entrant, bootstrap: Bootstrap) -> Payoff:
    index = tally.members.index(one.key)
    players = len(tally.lineup)
    share = win_share(tally, one.key, bootstrap)
    lowest, highest = tally.score_range
    unseen = (highest - lowest) / bootstrap.deals  # scores have no fixed limits, and few deals may not show them
    score = bootstrap.mean(tally.scored[:, index] / players, lowest - unseen, highest + unseen)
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


def _over_seeds(methods: Sequence[Sequence[Estimate]], on_these_deals: Comparison) -> Comparison:
    ones, others = ([seed.value for seed in seeds] for seeds in methods)
    return between_methods(ones, others, on_these_deals)


def _reached_by_wins(tallies: Sequence[Tally]) -> dict[str, set[str]]:
    """For each agent: itself, those that it has won a game against, those that they have, and so on."""
    beats: defaultdict[str, set[str]] = defaultdict(set)
    for tally in tallies:
        for key in tally.members:
            beats[key].update(tally.members if tally.wins(key).any() else [key])
    return {key: set(paths_from(key, beats)) for key in beats}


class Analysis:
    """Of the complete tallies of every agent against every other, and of any mixed lineups."""

    def __init__(self, entrants: Sequence[Entrant], tallies: Sequence[Tally], bootstrap: Bootstrap) -> None:
        self.tallies = {tally.lineup: tally for tally in tallies}
        self.bootstrap = bootstrap
        self.players = len(tallies[0].lineup)
        self.labels = {entrant.key: entrant.label for entrant in entrants}
        self.anchor = ANCHOR if ANCHOR in self.labels else None
        self._zero = [self.anchor] if self.anchor else list(self.labels)  # those whose mean rating is 0
        self._reached = _reached_by_wins(tallies)
        self.rated = luce.Ratings(tallies, bootstrap, self.anchor).estimates
        self.ranked = sorted(entrants, key=lambda entrant: (-round(self.rated[entrant.key].value, 6), entrant.key))

    def _tally(self, one: str, rest: str) -> Tally:
        return self.tallies[one_against_rest(one, rest, self.players)]

    def _alone(self, one: str, rest: str) -> Estimate:
        return win_share(self._tally(one, rest), one, self.bootstrap)

    def _leads(self, one: str, other: str) -> Floats:
        """[groups]: how many more games `one` won than `other`, in the same company.

        A lineup counts only if it was also played with the two exchanged, which a sample of mixed ones may lack.
        """
        exchanged = {one: other, other: one}
        leads = np.zeros(len(self.bootstrap.sizes))
        for lineup, tally in self.tallies.items():
            if one in lineup and (mirror := self.tallies.get(tuple(sorted(exchanged.get(key, key) for key in lineup)))):
                leads += (tally.wins(one) - mirror.wins(other)).sum(axis=1)
        return leads

    def _at_stake(self, one: str, other: str) -> int:
        return self.players * sum({one, other} == set(lineup) for lineup in self.tallies)

    def _compared(self, one: str, other: str) -> Comparison:
        return compared(self.rated[one].minus(self.rated[other]), self._leads(one, other), self._at_stake(one, other))

    def _unbounded(self, ones: Sequence[str], others: Sequence[str]) -> Unbounded:
        """Of the gap between two mean ratings. The games limit a lead only if a chain of wins comes from behind."""
        pairs = list(itertools.product(ones, others))
        above = any(one not in self._reached[other] for one, other in pairs)
        below = any(other not in self._reached[one] for one, other in pairs)
        if above and below:
            return "both"
        return "above" if above else "below" if below else None

    def _rating(self, key: str) -> Rating:
        interval = self.rated[key].interval
        if self.anchor and key != self.anchor:
            interval = self._compared(key, self.anchor).interval
        return Rating(self.rated[key].value, interval, self._unbounded([key], self._zero))

    def ratings(self) -> dict[str, Rating]:
        return {entrant.label: self._rating(entrant.key) for entrant in self.ranked}

    def payoffs(self) -> list[Payoff]:
        pairs = itertools.permutations(self.ranked, 2)
        return [payoff(self._tally(one.key, rest.key), one, rest, self.bootstrap) for one, rest in pairs]

    def mixed(self) -> list[MixedTable]:
        ranks = {entrant.key: rank for rank, entrant in enumerate(self.ranked)}
        lineups = []
        for tally in sorted(self.tallies.values(), key=lambda tally: sorted(ranks[key] for key in tally.lineup)):
            if max(map(tally.lineup.count, tally.members)) < self.players - 1:
                seats = sorted(tally.lineup, key=ranks.__getitem__)
                shares = {self.labels[key]: _share(win_share(tally, key, self.bootstrap)) for key in seats}
                games = self.bootstrap.deals * self.players
                lineups.append(MixedTable([self.labels[key] for key in seats], games, shares))
        return lineups

    def by_seat(self) -> dict[str, list[Share]]:
        shares = {}
        for entrant in self.ranked:
            own = [tally for tally in self.tallies.values() if entrant.key in tally.lineup]
            wins = np.sum([tally.wins(entrant.key) for tally in own], axis=0)
            shares[entrant.label] = _by_seat(wins / sum(t.lineup.count(entrant.key) for t in own), self.bootstrap)
        return shares

    def seats(self) -> list[Share]:
        wins = np.zeros((len(self.bootstrap.sizes), self.players))
        for tally in self.tallies.values():
            for key in tally.members:
                wins += tally.wins(key)
        return _by_seat(wins / (len(self.tallies) * self.players), self.bootstrap)

    def differences(self) -> list[Difference]:
        pairs = list(itertools.combinations([entrant.key for entrant in self.ranked], 2))
        found = [self._compared(higher, lower) for higher, lower in pairs]
        differences = []
        for (higher, lower), one, p in zip(pairs, found, holm([one.p_value for one in found]), strict=True):
            labels, unbounded = (self.labels[higher], self.labels[lower]), self._unbounded([higher], [lower])
            differences.append(Difference(*labels, one.gap, one.interval, p, p < LEVEL, unbounded))
        return differences

    def _head_to_head(self, one: str, other: str) -> Comparison:
        """What `one` wins alone among the other's seats, against what the other wins alone among its."""
        ours, theirs = self._alone(one, other), self._alone(other, one)
        leads = self._tally(one, other).wins(one) - self._tally(other, one).wins(other)
        return compared(ours.minus(theirs.opposed()), leads.sum(axis=1), self.players)

    def cycles(self) -> list[list[str]]:
        pairs = list(itertools.combinations(sorted(self.labels), 2))
        found = [self._head_to_head(one, other) for one, other in pairs]
        beats: dict[str, set[str]] = {label: set() for label in self.labels.values()}
        for pair, one, p in zip(pairs, found, holm([one.p_value for one in found]), strict=True):
            if p < LEVEL:
                winner, loser = pair if one.gap > 0 else pair[::-1]
                beats[self.labels[winner]].add(self.labels[loser])
        return cycles(beats)

    def _runs(self) -> list[list[Entrant]]:
        """The entrants of each training run, from the earliest to the latest."""
        runs: defaultdict[tuple[str, str], list[Entrant]] = defaultdict(list)
        for entrant in sorted(
            self.ranked, key=lambda entrant: (entrant.info.steps if entrant.info else 0, entrant.key)
        ):
            runs[entrant.method or "", entrant.run or entrant.key.partition("#")[0]].append(entrant)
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
        keys = [seed.key for seed in seeds]
        share = None
        if self.anchor:
            shares = [self._alone(key, self.anchor) for key in keys]
            share = Share(*over_seeds([one.value for one in shares], [one.interval for one in shares], (0.0, 1.0)))
        ratings = [self._rating(key) for key in keys]
        pooled = over_seeds([one.rating for one in ratings], [one.interval for one in ratings])
        return Method([seed.label for seed in seeds], *pooled, share, self._unbounded(keys, self._zero))

    def _between_ratings(self, ones: Sequence[str], others: Sequence[str]) -> Comparison:
        ratings = [[self.rated[key] for key in keys] for keys in (ones, others)]
        pairs = list(itertools.product(ones, others))
        leads = np.sum([self._leads(*pair) for pair in pairs], axis=0)
        gap = mean_of(ratings[0]).minus(mean_of(ratings[1]))
        return _over_seeds(ratings, compared(gap, leads, sum(self._at_stake(*pair) for pair in pairs)))

    def _between_shares(self, ones: Sequence[str], others: Sequence[str], rest: str) -> Share:
        shares = [[self._alone(key, rest) for key in keys] for keys in (ones, others)]
        gap = mean_of(shares[0]).minus(mean_of(shares[1]).opposed())
        low, high = _over_seeds(shares, Comparison(gap.value, gap.interval, 0.0)).interval
        return Share(gap.value, (max(low, -1.0), min(high, 1.0)))

    def method_differences(self) -> list[MethodDifference]:
        keys = {label: key for key, label in self.labels.items()}
        seeds = {name: [keys[label] for label in method.agents] for name, method in self.methods().items()}
        pairs = list(itertools.combinations(seeds, 2))
        found = [self._between_ratings(seeds[higher], seeds[lower]) for higher, lower in pairs]
        differences = []
        for (higher, lower), one, p in zip(pairs, found, holm([one.p_value for one in found]), strict=True):
            unbounded = self._unbounded(seeds[higher], seeds[lower])
            share = self._between_shares(seeds[higher], seeds[lower], self.anchor) if self.anchor else None
            differences.append(MethodDifference(higher, lower, one.gap, one.interval, p, p < LEVEL, unbounded, share))
        return differences

    def result(
        self, failures: Mapping[str, str], agents: dict[str, dict[str, Any]], setting: dict[str, Any]
    ) -> Standings:
        return Standings(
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
            method_differences=self.method_differences(),
        )
