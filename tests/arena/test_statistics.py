import math

import numpy as np
import pytest

import arena_coverage as simulation
from arena_coverage import FIELD, World, analysis_of, simulated_games
from ludarium_training.arena import schedule
from ludarium_training.arena.bootstrap import REPLICATES, Bootstrap, Estimate, student_quantile
from ludarium_training.arena.comparisons import cycles, holm, p_value
from ludarium_training.arena.pooling import over_seeds
from ludarium_training.arena.tally import Tally


def duels(shares, deals=100):
    """Games in which the first of each pair wins just this share of the deals."""
    for (one, other), share in shares.items():
        table = tuple(sorted((one, other)))
        sitting = schedule.seatings(table, range(deals))
        winner = np.where(np.arange(deals) < share * deals, table.index(one), table.index(other))
        yield table, sitting, sitting == winner[:, None, None]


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
    assert simulation.gap_to_choix(World(FIELD, players, deals=200, seat_luck=0.5)) < 0.5


def test_the_order_of_the_games_does_not_matter():
    games = list(simulated_games(World(FIELD, deals=60), np.random.default_rng(0)))
    first, second = analysis_of(games), analysis_of(games[::-1])
    assert (first.ratings(), first.differences()) == (second.ratings(), second.differences())
    table, _, winners = games[0]
    shuffled = Tally(table, 60)
    for deal in np.random.default_rng(1).permutation(60):
        shuffled.add(range(deal, deal + 1), winners[deal], np.zeros((4, 4), np.int32))
    assert (shuffled.won == first.tallies[table].won).all()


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
def test_winning_or_losing_every_game_gives_the_rule_of_three(deals):
    bootstrap, doubt = Bootstrap(deals, 0), 1 - 0.05 ** (1 / deals)
    assert bootstrap.share(np.zeros(deals)).interval == (0, pytest.approx(doubt, rel=0.12))
    low, high = bootstrap.share(np.ones(deals)).interval
    assert (1 - low, high) == (pytest.approx(doubt, rel=0.12), 1)


def test_on_few_deals_a_means_interval_is_about_students():
    scores = np.array([31.0, 36, 38, 40, 40, 42, 44, 49])
    low, high = Bootstrap(8, 0).mean(scores).interval
    assert (high - low) / 2 == pytest.approx(2.365 * scores.std(ddof=1) / math.sqrt(8), rel=0.12)


def test_games_that_share_their_luck_count_once():
    """Each of 400 deals is won or lost whole, so the interval is that of 400 games, not of 800."""
    low, high = analysis_of(duels({("a", "b"): 0.5}, 400)).payoffs()[0].interval
    assert (high - low) / 2 == pytest.approx(1.96 * 0.5 / math.sqrt(400), rel=0.08)


def test_intervals_cover_the_truth_when_deals_favour_agents():
    ratings, payoffs, false_alarms = simulation.coverage(World(FIELD, players=2, deals=40, agent_luck=0.9), 70)
    assert 0.9 < ratings < 0.99 and 0.9 < payoffs < 0.99 and false_alarms < 0.06


def test_p_values():
    noise = np.random.default_rng(0).normal(size=200_000)
    assert p_value(Estimate(-1.96, noise - 1.96)) == pytest.approx(0.05, abs=0.003)
    assert p_value(Estimate(0, noise * 0)) == 1
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize(("freedom", "quantile"), [(1, 12.706), (2, 4.303), (4, 2.776), (30, 2.042), (1000, 1.962)])
def test_students_t(freedom, quantile):
    assert student_quantile(freedom) == pytest.approx(quantile, abs=0.001)


def test_the_interval_over_seeds_covers_the_methods_mean_despite_luck_that_all_seeds_share():
    rng, covered = np.random.default_rng(0), []
    shared, own = rng.normal(0, 20, REPLICATES), rng.normal(0, 5, (5, REPLICATES))
    for _ in range(300):
        values = rng.normal(100, 40, 5) + rng.normal(0, 5, 5) + rng.normal(0, 20)
        _, (low, high) = over_seeds([Estimate(v, v + shared + noise) for v, noise in zip(values, own, strict=True)])
        covered.append(low <= 100 <= high)
    assert 0.92 < np.mean(covered) < 0.995
