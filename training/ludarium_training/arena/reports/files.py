"""The files of a tournament's report."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ludarium_training.arena.play import store
from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports.latex import latex
from ludarium_training.arena.reports.page import page
from ludarium_training.arena.statistics.results import Difference, Share, Standings
from ludarium_training.files import write_atomically

Rows = Iterator[list[object]]


def _cell(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula; an apostrophe keeps it text."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv(header: str, rows: Callable[[Standings], Iterable[list[object]]]) -> Callable[[Standings], str]:
    def text(result: Standings) -> str:
        buffer = io.StringIO()
        csv.writer(buffer).writerows([header.split(), *(map(_cell, row) for row in rows(result))])
        return buffer.getvalue()

    return text


_ABOUT = "track trained_against_heuristic steps training_seed weights_sha256"


def _ratings(result: Standings) -> Rows:
    for label, rating in result.ratings.items():
        yield [label, rating.rating, *rating.interval, rating.unbounded, *map(result.agents[label].get, _ABOUT.split())]


def _payoffs(result: Standings) -> Rows:
    for p in result.payoffs:
        yield [p.agent, p.against, p.win_share, *p.interval, p.mean_score, p.games, p.wins, p.draws, p.losses]


def _mixed(result: Standings) -> Rows:
    for number, lineup in enumerate(result.mixed, 1):
        for label, share in lineup.shares.items():
            yield [number, label, lineup.seats.count(label), share.win_share, *share.interval, lineup.games]


def _seats(result: Standings) -> Rows:
    for label, shares in result.by_seat.items():
        for seat, share in enumerate(shares):
            yield [label, seat, share.win_share, *share.interval]


_GAP, _SHARE = (
    "higher lower difference low high p_value significant unbounded",
    "win_share win_share_low win_share_high",
)


def _gap(gap: Difference) -> list[object]:
    return [gap.higher, gap.lower, gap.difference, *gap.interval, gap.p_value, gap.significant, gap.unbounded]


def _share(share: Share | None) -> list[object]:
    return [share.win_share, *share.interval] if share else [None] * 3


def _method_differences(result: Standings) -> Rows:
    for gap in result.method_differences:
        yield _gap(gap) + _share(gap.against_heuristic)


def _methods(result: Standings) -> Rows:
    for name, method in result.methods.items():
        pooled = _share(method.against_heuristic)
        yield [name, len(method.agents), method.rating, *method.interval, *pooled, method.unbounded]


PAGE = "report.html"
_TEXTS: dict[str, Callable[[Standings], str]] = {
    "results.json": lambda result: json.dumps(result.as_dict(), indent=1, allow_nan=False) + "\n",
    "tables.tex": latex,
    "ratings.csv": _csv(f"agent rating low high unbounded {_ABOUT}", _ratings),
    "payoffs.csv": _csv("agent against win_share low high mean_score games wins draws losses", _payoffs),
    "mixed.csv": _csv("table agent seats win_share low high games", _mixed),
    "seats.csv": _csv("agent seat win_share low high", _seats),
    "differences.csv": _csv(_GAP, lambda result: map(_gap, result.differences)),
    "methods.csv": _csv(f"method seeds rating low high {_SHARE} unbounded", _methods),
    "method-differences.csv": _csv(f"{_GAP} {_SHARE}", _method_differences),
}
FILES = (PAGE, *_TEXTS)
"""Every report has these."""
PLOT_FILES = {
    f"report-{name}.{kind}": (name, kind)
    for name in ("ratings", "payoffs", "learning", "checkpoints")
    for kind in ("pdf", "svg")
}


def check_free(folder: Path) -> None:
    """Refuses a folder in which the report would replace files that no tournament wrote."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; name a folder")
    taken = [name for name in (*FILES, *PLOT_FILES) if (folder / name).exists()]
    if taken and not (folder / store.FILE).exists():
        raise ValueError(f"{folder} has a {taken[0]} but no stored games, so it is left alone; choose another folder")


def write(result: Standings, folder: Path) -> None:
    from ludarium_training.arena.reports.plots import plots  # Matplotlib takes half a second to import

    for name, make in _TEXTS.items():
        write_atomically(folder / name, make(result))
    drawn = plots(result)
    write_atomically(folder / PAGE, page(result, {name: plot.svg.decode() for name, plot in drawn.items()}))
    for file, (name, kind) in PLOT_FILES.items():
        if name in drawn:
            write_atomically(folder / file, getattr(drawn[name], kind))
        else:
            (folder / file).unlink(missing_ok=True)  # it would show an earlier tournament
