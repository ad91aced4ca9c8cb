import math
import re
from dataclasses import replace

import numpy as np
import pytest

import arena_coverage as simulation
from arena_coverage import EQUALS, FIELD, WORLDS, World, analysis_of, simulated_games
from ludarium_training.arena.play import schedule
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.reports.latex import latex
from ludarium_training.arena.reports.page import page
from ludarium_training.arena.reports.text import tournament_text
from ludarium_training.arena.statistics.analysis import Analysis, setting
from ludarium_training.arena.statistics.bootstrap import Bootstrap
from ludarium_training.arena.statistics.comparisons import chance_of_reversal, cycles, holm
from ludarium_training.arena.statistics.pooling import over_seeds, student_quantile


def duels(shares, deals=100):
    """Games in which the first of each pair wins just this share of the deals."""
    for (one, other), share in shares.items():
        lineup = tuple(sorted((one, other)))
        sitting = schedule.seatings(lineup, range(deals))
        winner = np.where(np.arange(deals) < share * deals, lineup.index(one), lineup.index(other))
        yield lineup, sitting, sitting == winner[:, None, None]


def decided(won, lost, deals, players=2):
    """Games in which `a` wins some deals whole and loses some. In the rest, the first seat wins."""
    for lineup in schedule.all_lineups(["a", "heuristic"], players, 0, 0):
        sitting, seats = schedule.seatings(lineup, range(deals)), np.arange(players)
        winner = np.zeros(sitting.shape[:2], int)
        winner[:won] = sitting[:won].argmin(axis=2)
        winner[won : won + lost] = sitting[won : won + lost].argmax(axis=2)
        yield lineup, sitting, seats == winner[..., None]


def sign_test(won, lost):
    return min(1, 2 * sum(math.comb(won + lost, fewer) for fewer in range(min(won, lost) + 1)) / 2 ** (won + lost))


def test_three_wins_to_one_are_191_elo_points():
    ratings = analysis_of(duels({("a", "heuristic"): 0.75}, 1000)).ratings()
    assert ratings["a"].rating == pytest.approx(400 * math.log10(1500.5 / 500.5))
    assert (ratings["heuristic"].rating, ratings["heuristic"].interval) == (0, (0, 0))


def test_without_the_heuristic_the_mean_rating_is_zero():
    ratings = analysis_of(duels({("a", "b"): 0.7, ("b", "c"): 0.6, ("a", "c"): 0.9})).ratings()
    assert list(ratings) == ["a", "b", "c"]
    assert sum(rating.rating for rating in ratings.values()) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("players", [2, 4])
def test_ratings_agree_with_choix(players):
    pytest.importorskip("choix")
    assert simulation.gap_to_choix(World(FIELD, players, deals=200)) < 0.5


def test_the_order_of_the_games_does_not_matter():
    games = list(simulated_games(World(FIELD, players=4, deals=60), np.random.default_rng(0)))
    first, second = analysis_of(games), analysis_of(games[::-1])
    assert (first.ratings(), first.differences()) == (second.ratings(), second.differences())
    lineup, _, winners = games[0]
    shuffled = Tally(lineup, 60)
    for deal in np.random.default_rng(1).permutation(60):
        shuffled.add(range(deal, deal + 1), winners[deal], np.zeros((4, 4), np.int32))
    assert (shuffled.won == first.tallies[lineup].won).all()


def test_rock_paper_scissors_is_reported_as_a_cycle():
    analysis = analysis_of(duels({("rock", "scissors"): 1, ("scissors", "paper"): 1, ("paper", "rock"): 1}))
    assert analysis.cycles() == [["paper", "rock", "scissors"]]
    assert all(abs(rating.rating) < 1e-3 and not rating.unbounded for rating in analysis.ratings().values())
    assert not any(gap.significant for gap in analysis.differences())


def test_a_circle_within_the_noise_is_no_cycle():
    assert analysis_of(duels({("a", "b"): 0.53, ("b", "c"): 0.53, ("c", "a"): 0.53})).cycles() == []


def test_each_group_gets_its_shortest_cycle():
    beats = {"a": "bx", "b": "c", "c": "da", "d": "a", "x": "y", "y": "z", "z": "w", "w": "xq", "q": ""}
    assert cycles(beats) == [list("abc"), list("wxyz")]


def test_an_agent_that_never_lost_has_a_finite_rating_and_an_open_interval():
    ratings = analysis_of(duels({("best", "heuristic"): 1, ("best", "worst"): 1, ("heuristic", "worst"): 1})).ratings()
    best, worst = ratings["best"], ratings["worst"]
    assert 0 < best.interval[0] < best.rating - 150 < best.rating + 150 < best.interval[1] < math.inf
    assert worst.rating == pytest.approx(-best.rating)
    assert (best.unbounded, ratings["heuristic"].unbounded, worst.unbounded) == ("above", None, "below")


def test_a_long_ladder_of_agents_that_always_beat_the_next_is_rated_in_order():
    names = [f"{rank:02}" for rank in range(8)]
    analysis = analysis_of(duels({(one, other): 1 for one in names for other in names if one < other}, 30))
    assert list(analysis.ratings()) == names
    assert all(np.isfinite(rating.replicates).all() for rating in analysis.rated.values())


def test_one_won_deal_proves_nothing():
    analysis = analysis_of(duels({("a", "heuristic"): 1}, 1))
    assert not analysis.differences()[0].significant
    assert analysis.payoffs()[0].interval[0] < 0.5


@pytest.mark.parametrize("deals", [10, 500])
def test_winning_or_losing_every_game_gives_the_limit_of_clopper_and_pearson(deals):
    bootstrap, doubt = Bootstrap(deals, 0), 1 - 0.025 ** (1 / deals)
    assert bootstrap.mean(np.zeros(deals)).interval == (0, pytest.approx(doubt, rel=0.12))
    low, high = bootstrap.mean(np.ones(deals)).interval
    assert (1 - low, high) == (pytest.approx(doubt, rel=0.12), 1)


def test_one_deal_leaves_the_mean_score_open():
    (payoff, _) = analysis_of(duels({("a", "b"): 1}, 1)).payoffs()
    assert payoff.score_interval[0] < payoff.mean_score - 10


def test_games_that_share_their_luck_count_once():
    """Each of 400 deals is won or lost whole, so the interval is that of 400 games, not of 800."""
    low, high = analysis_of(duels({("a", "b"): 0.5}, 400)).payoffs()[0].interval
    assert (high - low) / 2 == pytest.approx(1.96 * 0.5 / math.sqrt(400), rel=0.08)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("deals", [5, 1000, 3000])
def test_five_deals_one_way_are_no_finding(players, deals):
    analysis = analysis_of(decided(5, 0, deals, players))
    (gap,) = analysis.differences()
    assert gap.p_value >= 0.0625 and not gap.significant
    assert gap.interval[0] <= 0 and analysis.ratings()["a"].interval[0] <= 0


@pytest.mark.parametrize(("won", "lost"), [(6, 0), (7, 1), (8, 1), (14, 6), (15, 5), (520, 480), (540, 460)])
def test_the_verdict_is_that_of_the_exact_sign_test(won, lost):
    (gap,) = analysis_of(decided(won, lost, 1000)).differences()
    assert gap.p_value >= sign_test(won, lost) - 1e-12
    assert gap.significant == (sign_test(won, lost) < 0.05) == (gap.interval[0] > 0)


def test_equals_are_not_told_apart_by_the_company_that_they_drew():
    """Only `a` sits in a mixed lineup, and it wins there. In all other games the first seat wins."""
    games = []
    for lineup in [*schedule.all_lineups(["a", "b", "c"], 4, 0, 0), ("a", "a", "c", "c")]:
        sitting = schedule.seatings(lineup, range(200))
        winner = sitting.argmin(axis=2) * (lineup == ("a", "a", "c", "c"))
        games.append((lineup, sitting, np.arange(4) == winner[..., None]))
    (gap,) = (gap for gap in analysis_of(games).differences() if (gap.higher, gap.lower) == ("a", "b"))
    assert gap.difference > 20 and gap.p_value == 1 and gap.interval[0] == 0


def test_five_rounds_of_a_circle_are_no_cycle():
    circle = {("rock", "scissors"): 1, ("scissors", "paper"): 1, ("paper", "rock"): 1}
    assert analysis_of(duels(circle, 5)).cycles() == []


def test_the_chance_of_a_reversal_is_what_the_bootstrap_would_count():
    leads, weights = np.array([3, 1, 0, 0.5, -2, 1, 2]), np.random.default_rng(0).exponential(size=(200_000, 8))
    assert chance_of_reversal(leads, 1) == pytest.approx(np.mean(weights @ [*leads, -3] < 0), abs=0.003)


@pytest.mark.parametrize("deals", [5, 20])
def test_every_truth_is_covered_when_deals_are_won_or_lost_whole(deals):
    """Over all possible results, each with its exact chance."""
    analyses = [analysis_of(decided(won, deals - won, deals)) for won in range(deals + 1)]
    shares = [next(p.interval for p in one.payoffs() if p.agent == "a") for one in analyses]
    ratings = [one.ratings()["a"] for one in analyses]
    for truth in np.linspace(0.005, 0.995, 199):
        chances = np.array([math.comb(deals, k) * truth**k * (1 - truth) ** (deals - k) for k in range(deals + 1)])
        elo = 400 * math.log10(truth / (1 - truth))
        assert chances @ [low <= truth <= high for low, high in shares] >= 0.95
        assert chances @ [simulation.covers(rating, elo) for rating in ratings] >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize(("world", "decisive", "deals"), [("four, two of them rivals", 5, 50), ("two equals", 20, 20)])
def test_intervals_and_tests_keep_their_promise_in_simulation(world, decisive, deals):
    covered, false_findings = simulation.coverage(WORLDS[world]._replace(deals=deals, decisive=decisive / deals), 100)
    assert min(covered.values()) >= 0.95 and false_findings <= 0.05


def test_on_many_deals_a_real_gap_is_found_and_equals_are_not_told_apart():
    gaps = analysis_of(simulated_games(World(FIELD, players=4, deals=500), np.random.default_rng(0))).differences()
    assert [{gap.higher, gap.lower} for gap in gaps if not gap.significant] == [set(dict(EQUALS))]


def test_what_the_games_leave_open_is_open_in_differences_and_methods(duel):
    pairs = [("x1", "heuristic"), ("x2", "heuristic"), ("x1", "worst"), ("x2", "worst"), ("heuristic", "worst")]
    plain = analysis_of(duels(dict.fromkeys(pairs, 1) | {("x1", "x2"): 0.6}, 20))
    entrants = [replace(one, method="x" if "x" in one.key else None) for one in plain.ranked]
    analysis = Analysis(entrants, list(plain.tallies.values()), plain.bootstrap)
    sides = {(gap.higher, gap.lower): gap.unbounded for gap in analysis.differences()}
    assert sides == dict.fromkeys(pairs, "above") | {("x1", "x2"): None}
    assert analysis.methods()["x"].unbounded == "above"
    standings = analysis.result({}, {one.label: one.about() for one in entrants}, setting(duel, 0, 20, entrants))
    for report in (tournament_text(standings), latex(standings), page(standings)):
        assert not re.search(r"\d to [-+$]+\d{4}", report) and report.count("or more") >= 3


def test_without_the_heuristic_an_open_rating_leaves_the_mean_open():
    ratings = analysis_of(duels({("best", "other"): 1}, 20)).ratings()
    assert (ratings["best"].unbounded, ratings["other"].unbounded) == ("above", "below")


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize(("freedom", "quantile"), [(1, 12.706), (2, 4.303), (4, 2.776), (30, 2.042), (1000, 1.962)])
def test_students_t(freedom, quantile):
    assert student_quantile(freedom) == pytest.approx(quantile, abs=0.001)


def test_the_interval_over_seeds_covers_the_methods_mean_despite_luck_that_all_seeds_share():
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        values = rng.normal(100, 40, 5) + rng.normal(0, 5, 5) + rng.normal(0, 20)
        _, (low, high) = over_seeds(values, np.add.outer(values, [-40.4, 40.4]))
        covered.append(low <= 100 <= high)
    assert 0.92 < np.mean(covered) < 0.995
