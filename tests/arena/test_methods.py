"""Whether two methods differ, over their training seeds."""

import csv
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import method_error_rates as simulation
from ludarium_training import tournament
from ludarium_training.arena.statistics.comparisons import Comparison
from ludarium_training.arena.statistics.pooling import between_methods, student_p


def on_endless_deals(ones, others):
    gap = np.mean(ones) - np.mean(others)
    return between_methods(ones, others, Comparison(gap, (gap, gap), 0.0))


@pytest.mark.parametrize("freedom", [1, 2, 7, 1000])
def test_students_tail_is_scipys(freedom):
    for t in (0, 0.3, -2.5, 12):
        assert student_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), abs=1e-6)


def test_it_is_welchs_test_with_whole_degrees_of_freedom():
    ones, others = [31.0, 35.5, 33.0, 38.0, 36.0], [30.0, 29.0, 31.5, 27.0, 30.5]
    welch, found = stats.ttest_ind(ones, others, equal_var=False), on_endless_deals(ones, others)
    assert found.p_value == pytest.approx(2 * stats.t.sf(welch.statistic, int(welch.df)), abs=1e-6)
    reach = stats.t.ppf(0.975, int(welch.df)) * found.gap / welch.statistic
    assert found.interval == pytest.approx((found.gap - reach, found.gap + reach), abs=1e-3)


@pytest.mark.parametrize("seeds", [(3, 3), (5, 5), (2, 5)])
def test_equal_methods_are_seldom_called_different_however_their_seeds_spread(seeds):
    rng = np.random.default_rng(0)
    found = [on_endless_deals(rng.normal(0, 3, seeds[0]), rng.normal(0, 1, seeds[1])) for _ in range(500)]
    assert all((one.p_value < 0.05) == (one.interval[0] > 0 or one.interval[1] < 0) for one in found)
    assert np.mean([one.p_value < 0.05 for one in found]) <= 0.065  # 5%, and the error of so few trials


def test_seeds_that_agree_show_nothing_on_a_few_deals():
    rng = np.random.default_rng(0)
    world = simulation.World((0, 0), gap=2000)
    assert not simulation.difference(world._replace(deals=3), 3, rng)[0]
    assert simulation.difference(world._replace(deals=30), 3, rng)[0]


@pytest.mark.slow
@pytest.mark.parametrize("seeds", simulation.SEEDS)
@pytest.mark.parametrize(
    "world", ["equal, with seeds 15 and 90 points apart", "equal seeds, and deals that favour a method"]
)
def test_whole_tournaments_keep_the_error_rate(world, seeds):
    called, covered = simulation.rates(simulation.WORLDS[world], seeds, 80)
    assert called <= 0.075 and covered >= 0.925


def test_the_arena_says_which_method_is_better(duel, tmp_path):
    methods = {"random": "random", "<bot>": "heuristic"}
    agents = [f"{label}=arena_players:named:{name}/{seed}" for label, name in methods.items() for seed in (1, 2, 3)]
    result = tournament(duel, [*agents, "heuristic"], games=60, out=tmp_path)
    (gap,) = result.method_differences
    assert (gap.higher, gap.lower, gap.significant, gap.unbounded) == ("<bot>", "random", True, "above")
    shares = [method.against_heuristic.win_share for method in result.methods.values()]
    assert gap.against_heuristic.win_share == pytest.approx(shares[0] - shares[1])
    assert 0 < gap.against_heuristic.interval[0] < 0.5 < gap.against_heuristic.interval[1]
    assert "Differences between methods" in str(result) and "between methods" in (tmp_path / "tables.tex").read_text()
    assert "the method &lt;bot&gt; is significantly the best" in (tmp_path / "report.html").read_text("utf-8")
    with Path(tmp_path, "method-differences.csv").open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["higher"], float(row["p_value"])) == ("<bot>", gap.p_value)
