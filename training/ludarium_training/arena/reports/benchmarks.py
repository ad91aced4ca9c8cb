"""What the benchmark gives: as data, as text and as a row of LaTeX."""

from dataclasses import asdict, dataclass
from typing import Any

from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports.latex import latex_row
from ludarium_training.arena.reports.sheets import Sheet, at_random, percent_range, share_text, training
from ludarium_training.arena.reports.text import Evaluation, sheet_text
from ludarium_training.arena.statistics.results import Share

FORMAT, VERSION = "ludarium-benchmark", 2
"""A result of protocol 1 is still written as version 1."""
QUICK = "a quick run, not for publication"
_MARKS = {True: "*", None: "?", False: ""}
_MEANINGS = {True: "it trained against this opponent, or on these boards", None: "unknown whether it trained on this"}


def _figures(share: Share) -> list[str]:
    return [f"{100 * share.win_share:.1f}", percent_range(share.interval)]


@dataclass(frozen=True)
class Benchmark:
    """The result of `benchmark`."""

    protocol: int
    game: str
    num_players: int
    agent: str
    """Its label."""
    agent_id: str
    """A hash of what decides its play: a checkpoint's weights, or a factory's name and source."""
    command: str | None
    """What gives this result again. A live agent has none."""
    results: dict[str, Evaluation]
    """By opponent."""

    @property
    def row(self) -> str:
        """For a LaTeX table: the agent, how it was trained, and its win share against each opponent."""
        return self._row({name: share_text(result) for name, result in self.results.items()})

    def _row(self, figures: dict[str, str], *remarks: str) -> str:
        about, *_ = next(iter(self.results.values())).agents.values()
        cells = [printable(self.agent), ", ".join([training(about) or "unknown", *remarks]), *figures.values()]
        header = ["agent", "training", *figures]
        caption = f"% Ludarium protocol {self.protocol}, {self.game} for {self.num_players}: {', '.join(header)}"
        return f"{caption}\n{latex_row(cells, 'll' + 'r' * len(figures))}\n"

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints, and what is saved."""
        own = {name: value for name, value in vars(self).items() if name != "results"}
        results = {opponent: result.as_dict() for opponent, result in self.results.items()}
        return {"format": FORMAT, "version": 1, **own, "results": results}

    def _table(self, marks: dict[str, str], remark: str = "") -> str:
        rows = [[name + marks.get(name, ""), *_figures(one), f"{one.games:,}"] for name, one in self.results.items()]
        title = f"{printable(self.agent)} at {self.game} for {self.num_players}, protocol {self.protocol}{remark}"
        title += "".join(at_random(result.agents, result.against) for result in self.results.values())
        note = f"Percent of games won from one seat, the opponent in all others. Fair is {100 / self.num_players:.1f}."
        return sheet_text(Sheet(title, note, ["against", "win share", "95% interval", "games"], rows, "lrrr"))

    def __str__(self) -> str:
        return f"{self._table({})}\n\n{self.row.rstrip()}"


@dataclass(frozen=True)
class Headline(Share):
    """The lowest win share on the default boards. The interval is for the lowest of the true ones."""

    against: str


@dataclass(frozen=True)
class Scorecard(Benchmark):
    """The result of `benchmark` from protocol 2 on. For a sweep, `results` are means, with intervals over its seeds."""

    quick: bool
    headline: Headline
    trained_on: dict[str, bool | None]
    """By column: whether the agent trained against its opponent, or on its `test` boards. `None` is unknown."""
    seeds: dict[str, dict[str, Evaluation]]
    """For a sweep, each run's own `results`, by its label."""
    failures: dict[str, str]
    """By column: why the agent could not play on its boards. Such a column has no result."""

    @property
    def row(self) -> str:
        """For a LaTeX table: the agent, how it was trained, its headline, and its win share in each column."""
        figures = {"worst": share_text(self.headline)}
        for name, seen in self.trained_on.items():
            figures[name] = share_text(self.results[name]) + _MARKS[seen] if name in self.results else "n/a"
        return self._row(figures, *self._remarks)

    @property
    def _remarks(self) -> list[str]:
        return [f"mean of {len(self.seeds)} seeds"] * bool(self.seeds) + [QUICK] * self.quick

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints, and what is saved."""
        seeds = {run: {name: one.as_dict() for name, one in results.items()} for run, results in self.seeds.items()}
        return super().as_dict() | {"version": VERSION, "headline": asdict(self.headline), "seeds": seeds}

    def __str__(self) -> str:
        marked = {self.trained_on[name] for name in self.results}
        marks = {name: f" {_MARKS[seen]}".rstrip() for name, seen in self.trained_on.items()}
        lines = [
            self._table(marks, "".join(f", {remark}" for remark in self._remarks)),
            *(f"  {_MARKS[seen]} {meaning}" for seen, meaning in _MEANINGS.items() if seen in marked),
            *(printable(f"  No result for {name}: {cause}") for name, cause in self.failures.items()),
            f"Headline, its worst on the default boards: {share_text(self.headline)}, against {self.headline.against}",
        ]
        return "\n".join([*lines, "", self.row.rstrip()])
