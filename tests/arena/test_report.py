import csv
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from ludarium_training import tournament
from ludarium_training.arena.reports.latex import escaped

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
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_stands_alone_and_names_stay_text(folder):
    text = (folder / "report.html").read_text(encoding="utf-8")
    page = Page(text)
    assert "svg" in page.tags and page.tags.isdisjoint({"script", "i", "link", "img"})
    assert page.attributes.isdisjoint({"src", "href"}) and "url(" not in text
    assert {*NAMES[:4], r"two\nlines\x1b[2J"} <= set(page.texts)
    assert any("<i>bad raised RuntimeError: out of <b>ideas</b>" in text for text in page.texts)
    assert any("Seed 77" in text and "numba" in text for text in page.texts)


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
