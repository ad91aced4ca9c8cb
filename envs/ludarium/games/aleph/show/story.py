"""Aleph in the page's log."""

from dataclasses import dataclass
from typing import NamedTuple

from ludarium.games.aleph.rules.battle import BLOCK, MISS, damage_of
from ludarium.games.aleph.rules.state import EventKind
from ludarium.games.aleph.show.text import LETTERS, AlephNarrator
from ludarium.render import Story


class Move(NamedTuple):
    seat: int
    origin: int
    target: int


@dataclass
class Blow:
    seat: int
    origin: int
    target: int
    damage: int = 0
    failure: str = "no harm"
    """Why there was no damage."""
    felled: bool = False


class AlephStory(Story[AlephNarrator]):
    def __init__(self, narrator: AlephNarrator, seat: int | None) -> None:
        super().__init__(narrator, seat)
        self.figures: dict[int, str] = {}
        """Their names, by cell."""
        self.kinds: dict[int, int] = {}
        self.phase = ""
        self.previous = EventKind.END, 0

    def tell(self, kind: int, seat: int, a: int, b: int, c: int) -> None:
        kind = EventKind(kind)
        self.set_up(kind, seat, a, b, c)
        self.battle(kind, seat, a, b, c)
        self.previous = kind, seat

    def figure(self, seat: int, number: int, kind: int) -> str:
        return f"{self.narrator.kind(kind)} {LETTERS[seat][number]}"

    def begin(self, phase: str) -> None:
        if phase != self.phase:
            self.phase = phase
            self.say(phase, "heading")

    def set_up(self, kind: EventKind, seat: int, a: int, b: int, c: int) -> None:
        who, narrator, goes_on = self.name(seat), self.narrator, self.previous == (kind, seat)
        match kind:
            case EventKind.ARMY:
                self.begin("Muster")
                self.say(f"{who} chose the army {narrator.armies[a]}.")
            case EventKind.RECRUIT:
                self.say(f"{who} recruited one {narrator.kind(a)}.")
            case EventKind.OBSTACLE:
                self.say(f"{who} placed an obstacle on {narrator.cell(a)}.")
            case EventKind.ARMY_SHOWN:
                self.begin("The armies are shown")
                self.say(f"{self.whose(seat)} army is {narrator.armies[a]}")
            case EventKind.FIGURE_SHOWN:
                self.add(f"{',' if goes_on else ':'} {self.figure(seat, a, b)}")
            case EventKind.ROLL_OFF if a != b:
                winner, rolls = int(a < b), f"{max(a, b)} to {min(a, b)}"
                self.say(f"{self.name(winner)} beat {self.name(1 - winner)} in the roll for the Aleph, {rolls}.")
            case EventKind.ALEPH:
                holds = "holds" if self.previous[0] == EventKind.ROLL_OFF else "took"
                self.say(f"{self.whose(seat)} {self.figure(seat, a, b)} {holds} the Aleph.", "result")
            case EventKind.DEPLOY:
                self.begin("Deployment")
                self.say(f"{who} deployed {self.figure(seat, a, b)} on {narrator.cell(c)}.")
            case EventKind.DEPLOYMENT_SHOWN:
                self.begin("The camps are shown")
                self.figures[c] = f"{self.whose(seat)} {self.figure(seat, a, b)}"
                self.kinds[c] = b
                if not goes_on:
                    self.say(f"{self.whose(seat)} camp")
                self.add(f"{',' if goes_on else ':'} {self.figure(seat, a, b)} on {narrator.cell(c)}")

    def battle(self, kind: EventKind, seat: int, a: int, b: int, c: int) -> None:
        cell = self.narrator.cell
        match kind:
            case EventKind.TURN:
                self.say(f"{self.whose(seat)} turn {a}", "heading")
            case EventKind.MOVE:
                self.figures[c], self.kinds[c] = self.figures[b], a
                self.marks.append(Move(seat, b, c))
                self.say(f"{self.figures[c]} moved from {cell(b)} to {cell(c)}.")
            case EventKind.ATTACK:
                self.marks.append(Blow(seat, b, c))
                self.say(f"{self.figures[b]} attacked {self.figures[c]} on {cell(c)}", "result")
            case EventKind.ROLLS:
                self.rolls(a, b, c)
            case EventKind.DAMAGE:
                self.marks[-1].damage = b
                self.add(f"{b} damage, {c} life left." if c else f"{b} damage, and it fell.")
            case EventKind.FALL:
                self.marks[-1].felled = True
            case EventKind.END:
                self.say(f"{self.name(seat)} ended the turn." if a else f"{self.name(seat)} could do no more.")

    def rolls(self, strike: int, block: int, parry: int) -> None:
        """The event of the damage goes on from here, if there is any."""
        blow = self.marks[-1]
        if strike == MISS:
            blow.failure = "miss"
            self.add(f", but a roll of {strike} misses.")
        elif block >= BLOCK:
            blow.failure = "block"
            self.add(f", which blocked with a roll of {block}.")
        else:
            striker, target = (self.narrator.box.kinds[self.kinds[at]] for at in (blow.origin, blow.target))
            self.add(f", rolling {strike} against {parry}: ")
            self.add("" if damage_of(striker, target, strike - parry) else "no damage.")
