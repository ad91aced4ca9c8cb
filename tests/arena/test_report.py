import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from ludarium_training import tournament, train
from ludarium_training.arena.reports import curves
from ludarium_training.arena.reports.latex import escaped
from ludarium_training.arena.reports.page import page as page_of

NAMES = ['<script>alert("x")</script>', "=1+1", r"\input{x} & 100% $a_b^c$ #~--", "[Cetății], 'b'", "two\nlines\x1b[2J"]


@pytest.fixture(scope="module")
def folder(duel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "Cetății 1"
    agents = {name: f"arena_players:Plain:{number}" for number, name in enumerate(NAMES)}
    with pytest.warns(UserWarning, match="withdrawn"):
        tournament(duel, {**agents, "<i>bad": "arena_players:Raises"}, games=4, seed=77, out=folder)
    return folder


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_stands_alone_and_names_stay_text(folder):
    text = (folder / "report.html").read_text(encoding="utf-8")
    page = Page(text)
    assert "svg" in page.tags and page.tags.isdisjoint({"script", "i", "link", "img"})
    links = [value for name, value in page.attributes if name.endswith(("src", "href"))]
    assert all(link.startswith("#") for link in [*links, *re.findall(r"url\((.*?)\)", text)])
    assert {*NAMES[:4], r"two\nlines\x1b[2J"} <= set(page.texts)
    assert any("<i>bad raised RuntimeError: out of <b>ideas</b>" in text for text in page.texts)
    assert any("Seed 77" in text and "numba" in text for text in page.texts)


def test_each_plot_is_a_file_with_its_font_inside(folder):
    names = {path.name for path in folder.glob("report-*")}
    assert names == {f"report-{name}.{kind}" for name in ("ratings", "payoffs") for kind in ("pdf", "svg")}
    pdf = (folder / "report-ratings.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert any(text.endswith(NAMES[2][-20:]) for text in Page((folder / "report-ratings.svg").read_text("utf-8")).texts)


def test_the_page_opens_with_who_is_best_and_how_sure_that_is(duel):
    def opening(result):
        return re.search(r'</h1><p class="verdict">(.*?)</p>', page_of(result))[1]

    result = tournament(duel, ["heuristic", "random"], games=40)
    assert re.fullmatch(
        r"heuristic is the best of these 2 agents, and significantly so\. "
        r"Its lead over random is open-ended \(95% interval \+\d+ or more; p &lt; 0\.001\)\.",
        opening(result),
    )
    gap = replace(
        result.differences[0], difference=9, interval=(-20, 40), p_value=0.5, significant=False, unbounded=None
    )
    assert opening(replace(result, differences=[gap])) == (
        "heuristic has the highest rating, but these games do not show that it is better than random. "
        "Its lead over random is +9 rating points (95% interval -20 to +40; p = 0.500)."
    )


def test_a_band_is_students_interval_over_the_steps_that_all_seeds_cover():
    def seed(steps, values):
        return curves.Curve(*np.array([steps, values, values, values], float))

    mean = curves.pooled([seed([10, 20], [1, 2]), seed([10, 30, 50], [2, 6, 9]), seed([10, 20], [3, 6])])
    assert (mean.steps.tolist(), mean.value.tolist()) == ([10, 20], [2, 4])
    assert mean.high - mean.value == pytest.approx(4.303 * np.array([1, 2]) / 3**0.5, rel=1e-3)


@pytest.mark.slow
def test_the_learning_curves_are_the_runs_own_logs(duel, tmp_path, with_plots):
    tiny = ["experiment=smoke", "game.num_players=2", "opponents=self", "eval.against=[heuristic,random]"]
    runs = [train(*tiny, "progress=false", f"seed={seed}", f"out={tmp_path / str(seed)}") for seed in (1, 2)]
    result = tournament(duel, [*(f"ppo={run}" for run in runs), "random"], games=2, out=tmp_path / "arena")
    found = curves.learning(result)
    assert {name: list(series) for name, series in found.items()} == {"heuristic": ["ppo"], "random": ["ppo"]}
    for run, curve in zip(runs, found["heuristic"]["ppo"], strict=True):
        logged = [row for row in rows_of(run / "progress.csv") if row["eval/high"]]
        assert curve.high.tolist() == [float(row["eval/high"]) for row in logged] != []
    assert "ppo (2 seeds)" in (tmp_path / "arena/report.html").read_text("utf-8")
    assert (tmp_path / "arena/report-learning.pdf").exists()
    tournament(duel, ["heuristic", "random"], games=2, out=tmp_path / "arena")
    assert not (tmp_path / "arena/report-learning.pdf").exists()


def test_json_has_the_names_as_they_are_and_csv_has_no_formula(folder):
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    assert (results["format"], results["version"], results["setting"]["seed"]) == ("ludarium-tournament", 1, 77)
    assert set(results["ratings"]) == set(NAMES)
    rows = {row["agent"]: row for row in rows_of(folder / "ratings.csv")}
    assert set(rows) == {NAMES[0], "'=1+1", *NAMES[2:4], r"two\nlines\x1b[2J"}
    rating = results["ratings"]["=1+1"]
    assert [float(rows["'=1+1"][key]) for key in ("rating", "low", "high")] == [rating["rating"], *rating["interval"]]
    assert [len(rows_of(folder / f"{name}.csv")) for name in ("payoffs", "seats", "differences")] == [20, 10, 10]


def test_latex_has_no_command_but_ours(folder):
    assert escaped(r"\x{_}--") == r"\textbackslash{}x\{\_\}-{}-{}"
    text = (folder / "tables.tex").read_text(encoding="utf-8")
    assert escaped(NAMES[2]) in text
    ours = {"begin", "end", "centering", "small", "hline", "caption", "char"}
    assert all(word in ours or word.startswith("text") for word in re.findall(r"\\([a-z]+)", text))
    assert not re.search(r"(?<!\\)[%#_^~]", text)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(folder):
    paper = r"\documentclass{article}\begin{document}\input{tables}\end{document}"
    (folder / "paper.tex").write_text(paper, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=folder, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout
