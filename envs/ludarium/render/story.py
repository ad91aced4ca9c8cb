"""What a seat has seen, as the page's log."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from ludarium.core.base import NOBODY
from ludarium.core.definition import Narrator

N = TypeVar("N", bound=Narrator[Any, Any, Any])
Style = Literal["heading", "plain", "result", "summary"]


@dataclass
class Line:
    text: str
    style: Style
    forced: bool = False
    """It tells of a decision that was played for the reader, who had no choice."""


class Story(Generic[N]):
    """Turns one seat's events into lines of the log, and into marks for the board.

    It never gets the position, so it can tell no secret. By default an event is a line in the narrator's words.
    """

    narrator: N
    seat: int | None
    """The reader, or `None` for a spectator."""
    marks: list[Any]
    """Whatever the painter should draw of the latest events. It is emptied at each of the reader's decisions."""

    def __init__(self, narrator: N, seat: int | None) -> None:
        self.narrator = narrator
        self.seat = seat
        self.marks = []
        self.lines: list[Line] = []

    def tell(self, kind: int, seat: int, a: int, b: int, c: int) -> None:
        """Hears the next event. By default a turn, a round, or an event that concerns no seat opens a group."""
        opens = seat == NOBODY or self.narrator.EVENTS(kind).name.lower() in ("round", "turn")
        self.say(self.narrator.event_text(kind, seat, a, b, c), "heading" if opens else "plain")

    def finish(self) -> None:
        """Hears that the game is over."""

    def say(self, text: str, style: Style = "plain") -> None:
        """Begins a line. A "heading" opens a group, a "result" is stressed, and a "summary" closes a round."""
        self.lines.append(Line(text[:1].upper() + text[1:], style))

    def add(self, text: str) -> None:
        """Goes on with the last line. After a full stop, the next word gets a capital."""
        line = self.lines[-1]
        line.text += text[:2].upper() + text[2:] if line.text.endswith(".") else text

    def name(self, seat: int) -> str:
        """Either "you" or a badge's name, such as "P1". In the past tense, both take the same verb."""
        return "you" if seat == self.seat else f"P{seat}"

    def whose(self, seat: int) -> str:
        return "your" if seat == self.seat else f"P{seat}'s"
