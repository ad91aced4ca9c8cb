"""The page of speeds shows the stored results, and the benchmark counts what it says."""

import copy

import numpy as np
import pytest
from benchmarks.speed import page, results
from benchmarks.speed.parts import ROLLOUTS
from benchmarks.speed.playing import mean_first_length


def test_the_page_and_its_plot_are_current():
    for path, text in page.current(results.read(results.PUBLISHED)).items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m benchmarks.speed.page"


def test_the_readme_follows_the_stored_rates():
    parts = results.read(results.PUBLISHED)
    parts["throughput"]["data"][f"Ludarium/aleph/{page.BATCH}"]["rates"] = [1, 2, 3, 7_654_321, 1e7, 2e7, 3e7]
    assert "| Aleph | 7,650,000 |" in page.current(parts)[page.README]


def test_a_peer_that_could_not_be_run_is_named_and_has_no_figure():
    parts = copy.deepcopy(results.read(results.PUBLISHED))
    data = parts["throughput"]["data"]
    data.update({key: {"error": "no module"} for key in data if key.startswith("OpenSpiel")})
    sections = page.sections(parts)
    assert f"{ROLLOUTS} could not be run: `no module`" in sections["throughput"]
    assert "| OpenSpiel" not in sections["throughput"] and "not run" in sections["playouts"]


@pytest.mark.parametrize("text", ["", "[]", '{"format": "ludarium-speed", "version": 3}'])
def test_another_format_is_refused(text, tmp_path):
    (path := tmp_path / "results.json").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match="ludarium-speed, version 2"):
        results.read(path)


def test_only_each_rows_first_game_counts_for_the_length():
    steps = (np.array([[step % 2 == 0, step % 7 == 0]]) for step in range(1, 100))
    assert mean_first_length(lambda: next(steps)) == 4.5
