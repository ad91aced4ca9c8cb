"""What a game supplies to be drawn."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar, cast

from ludarium.core.base import OVER, Position
from ludarium.core.definition import Narrator
from ludarium.core.game import State, engine_of, positions_of
from ludarium.render.lettering import wrapped
from ludarium.render.palette import INK, MUTED, SEATS
from ludarium.render.pieces import badge
from ludarium.render.scene import WIDTH, DrawnScene, Panel, Scene
from ludarium.render.story import Story

S = TypeVar("S", bound=Position)
N = TypeVar("N", bound=Narrator[Any, Any, Any])


class Painter(ABC, Generic[S, N]):
    """Draws one position for one seat. It reads the true position, so it must draw only what that seat knows."""

    STORY: ClassVar[type[Story[Any]]] = Story
    """What writes the page's log."""

    state: S
    narrator: N
    """It has the `box` and the `components`."""
    seat: int | None
    """`None` for a spectator, who knows only what every seat knows."""
    legal: list[int]
    """Empty unless that seat is to decide."""
    scene: Scene
    story: Any = None
    """On the page, the `STORY` that has heard this seat's events. A `Picture` has none."""

    def __init__(self, state: State, seat: int | None) -> None:
        engine = engine_of(state.game)
        self.state = positions_of(state).records[0]
        self.narrator = cast(N, engine.narrator_of(self.state))
        self.seat = seat
        self.legal = state.legal_actions() if seat == state.seat else []
        self.scene = DrawnScene(engine.definition.title)
        if state.is_over:
            self.scene.status, self.scene.reason = verdict(state), _reason(state)

    @abstractmethod
    def paint(self) -> None:
        """Fills `self.scene`."""

    def announce(self, task: str) -> None:
        """Sets the status, from a task such as "place dice"."""
        self.scene.status = f"Your turn: {task}." if self.legal else f"Player {self.state.seat} to {task}."

    def seat_panel(self, owner: int, height: float, column: int | None = None, note: str = "") -> Panel:
        """A panel headed by a seat's name. The deciding seat's has a heavy frame."""
        panel = self.scene.panel(height, column)
        if owner == self.state.seat != OVER:
            panel.frame(SEATS[owner], 2)
        else:
            panel.frame()
        badge(panel, 29, 20, owner, 21)
        end = panel.text(52, 20, f"Player {owner}{' (you)' if owner == self.seat else ''}", 15, INK, bold=True)
        panel.text(end + 10, 21, note, 12.5, MUTED, fit=WIDTH - 110 - end)
        return panel


def verdict(state: State) -> str:
    *others, last = state.winners
    return f"Players {', '.join(map(str, others))} and {last} share the win." if others else f"Player {last} wins."


def _reason(state: State) -> str:
    """As much as the scores tell."""
    best = max(state.scores)
    leaders = [seat for seat, score in enumerate(state.scores) if score == best]
    if state.winners == leaders:
        names = " and ".join(f"P{seat}" for seat in leaders)
        return f"{names} {'have' if len(leaders) > 1 else 'has'} the highest score, {best}."
    if set(state.winners) < set(leaders):
        return f"{len(leaders)} players are level on {best}, and the game's tie-break decides."
    return "In this game, the highest score does not decide."


class TextPainter(Painter[Position, Narrator[Any, Any, Any]]):
    """For a game with no picture of its own: its text, running on into the second column."""

    HEIGHT, LINE = 420, 20

    def paint(self) -> None:
        if self.state.seat != OVER:
            self.announce("decide")
            self.scene.hint = "Choose from the list of moves."
        text = self.narrator.describe(self.state, self.seat)
        lines = [part for line in text.splitlines() for part in wrapped(line, 14, WIDTH - 32)]
        step = min(self.LINE, (self.HEIGHT - 30) / max(1, -(-len(lines) // 2)))
        rows = round((self.HEIGHT - 30) / step - 0.49)
        for column in (0, 1):
            panel = self.scene.panel(self.HEIGHT, column)
            panel.frame()
            for row, line in enumerate(lines[column * rows : (column + 1) * rows]):
                panel.text(16, 22 + row * step, line, 0.7 * step, fit=WIDTH - 32)
