"""A picture as data: panels of shapes, the regions that can be clicked, and the actions that clicks stand for."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from ludarium.render.lettering import CAP_HEIGHT, Point, one_line, width_of, wrapped
from ludarium.render.palette import INK, MUTED, PANEL, RULE

WIDTH = 520
"""Of every panel. Two stand side by side in a picture, and one fills a phone's screen."""
GAP = 8
"""Between two panels."""
MARGIN = 12
HEADER = 52

Anchor = Literal["start", "middle", "end"]
_LEFT_OF = {"start": 0.0, "middle": 0.5, "end": 1.0}
_SMALLEST_FIT = 0.65


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str | None
    stroke: str | None
    weight: float


class Path(NamedTuple):
    points: tuple[Point, ...]
    closed: bool
    fill: str | None
    stroke: str | None
    weight: float


class Text(NamedTuple):
    x: float
    baseline: float
    letters: str
    size: float
    fill: str
    bold: bool


Shape = Rect | Path | Text


class Region(NamedTuple):
    """Regions may share a name, as dice of one face do."""

    name: str
    label: str
    x: float
    y: float
    width: float
    height: float
    radius: float


class Gesture(NamedTuple):
    """Selecting the regions `picks`, in any order, and then clicking `target` plays `actions` in turn."""

    actions: tuple[int, ...]
    target: str
    picks: tuple[str, ...]


class Panel:
    """A surface to draw on, in pixels from its top left corner. Colours are written "#rrggbb"."""

    def __init__(self, height: float, column: int = 0) -> None:
        self.height = height
        self.column = column
        self._shapes: list[Shape] = []
        self._regions: list[Region] = []
        self._overlays: dict[str, list[Shape]] = {}
        self._foreground: int | None = None

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None = None,
        stroke: str | None = None,
        *,
        radius: float = 0,
        weight: float = 1,
    ) -> None:
        if width > 0 and height > 0:
            self._shapes.append(Rect(x, y, width, height, min(radius, width / 2, height / 2), fill, stroke, weight))

    def circle(
        self, x: float, y: float, radius: float, fill: str | None, stroke: str | None = None, *, weight: float = 1
    ) -> None:
        self.rect(x - radius, y - radius, 2 * radius, 2 * radius, fill, stroke, radius=radius, weight=weight)

    def polygon(
        self, points: Iterable[Point], fill: str | None, stroke: str | None = None, *, weight: float = 1
    ) -> None:
        self._shapes.append(Path(tuple(points), True, fill, stroke, weight))

    def line(self, points: Iterable[Point], stroke: str, weight: float = 1) -> None:
        self._shapes.append(Path(tuple(points), False, None, stroke, weight))

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 13,
        fill: str = INK,
        anchor: Anchor = "start",
        *,
        bold: bool = False,
        fit: float | None = None,
    ) -> float:
        """One line, with its capitals centred on `y`; returns where it ends. To `fit` a width it shrinks, or is cut."""
        words = one_line(text)
        if fit is not None and width_of(words, size) > fit:
            size = max(size * _SMALLEST_FIT, fit / width_of(words, 1))
            while len(words) > 1 and width_of(words, size) > fit + 0.01:
                words = words[:-2] + "…"
        width = width_of(words, size)
        left = x - width * _LEFT_OF[anchor]
        if words.strip():
            self._shapes.append(Text(left, y + CAP_HEIGHT * size / 2, words, size, fill, bold))
        return left + width

    def paragraph(
        self, x: float, y: float, text: str, width: float, size: float = 12, fill: str = MUTED, anchor: Anchor = "start"
    ) -> None:
        """Wrapped text, whose first line is centred on `y`."""
        for number, line in enumerate(wrapped(text, size, width)):
            self.text(x, y + number * size * 1.25, line, size, fill, anchor, fit=width)

    def frame(self, stroke: str = RULE, weight: float = 1) -> None:
        """A card that fills the panel."""
        self.rect(1, 1, WIDTH - 2, self.height - 2, PANEL, stroke, radius=8, weight=weight)

    def region(self, name: str, label: str, x: float, y: float, width: float, height: float, radius: float = 6) -> None:
        """A part that can be clicked when a gesture names it. `label` is its tooltip. Later regions lie on top."""
        self._regions.append(Region(name, label, x, y, width, height, radius))

    def foreground(self) -> None:
        """What is drawn from here on lies over the page's outlines and overlays, so that they hide none of it."""
        self._foreground = len(self._shapes)

    @contextlib.contextmanager
    def overlay(self, name: str) -> Iterator[None]:
        """What is drawn inside this block shows only on the page, while that region is pointed at or selected."""
        shapes, self._shapes = self._shapes, self._overlays.setdefault(name, [])
        try:
            yield
        finally:
            self._shapes = shapes


class DrawnPanel(Panel):
    """A panel with what was drawn on it. Renderers read that, and a game's painter has no need to."""

    def __init__(self, height: float, column: int = 0) -> None:
        super().__init__(height, column)
        self.shapes = self._shapes
        self.regions = self._regions
        self.overlays = self._overlays

    @property
    def layers(self) -> tuple[list[Shape], list[Shape]]:
        """The shapes below the page's outlines, and those above."""
        cut = len(self.shapes) if self._foreground is None else self._foreground
        return self.shapes[:cut], self.shapes[cut:]


@dataclass
class Scene:
    """A whole picture. Its size must depend on the components alone, so that frames make a video."""

    title: str
    stage: str = ""
    """Such as "Round 2 of 5"."""
    status: str = ""
    """Who is to do what."""
    hint: str = ""
    """For the deciding seat, on the page: what to click."""
    reason: str = ""
    """At the end: why the winner has won."""
    unit: str = "Points"
    """What the scores count."""
    notes: dict[int | str, str] = field(default_factory=dict)
    """For the page. By action, what it costs; by a region's name, what to say when a click there makes no move."""
    panels: list[Panel] = field(default_factory=list, init=False)
    _gestures: list[Gesture] = field(default_factory=list, init=False)

    def panel(self, height: float, column: int | None = None) -> Panel:
        """Adds a panel to column 0 or 1, by default the shorter. A phone shows all in the order they were added."""
        if column is None:
            column = int(self._bottom(1) < self._bottom(0))
        self.panels.append(DrawnPanel(height, column))
        return self.panels[-1]

    def offer(self, actions: int | Sequence[int], target: str, picks: Iterable[str] = ()) -> None:
        """Ties a legal action, or a run of them, to a click on `target` once the regions `picks` are selected."""
        run = tuple(map(int, actions)) if isinstance(actions, Sequence) else (int(actions),)
        self._gestures.append(Gesture(run, target, tuple(picks)))

    def _bottom(self, column: int) -> float:
        return HEADER + sum(panel.height + GAP for panel in self.panels if panel.column == column)


class DrawnScene(Scene):
    """A scene as renderers read it."""

    @property
    def drawn_panels(self) -> list[DrawnPanel]:
        return cast(list[DrawnPanel], self.panels)

    @property
    def gestures(self) -> list[Gesture]:
        return self._gestures

    @property
    def size(self) -> tuple[int, int]:
        """Width and height. Both are even, which video encoders need."""
        return 2 * (WIDTH + MARGIN) + GAP, 2 * round((max(self._bottom(0), self._bottom(1)) - GAP + MARGIN) / 2)

    def placed(self) -> Iterator[tuple[float, float, DrawnPanel]]:
        """Each panel with its top left corner, a header first."""
        header = DrawnPanel(HEADER)
        end = header.text(4, HEADER / 2, self.title, 25, bold=True, fit=260)
        end = header.text(end + 16, HEADER / 2 + 3, self.stage, 15, MUTED, fit=230)
        header.text(2 * WIDTH + GAP - 4, HEADER / 2 + 3, self.status, 15, INK, "end", fit=2 * WIDTH - end - 20)
        yield MARGIN, 0, header
        tops = [float(HEADER)] * 2
        for panel in self.drawn_panels:
            yield MARGIN + panel.column * (WIDTH + GAP), tops[panel.column], panel
            tops[panel.column] += panel.height + GAP
