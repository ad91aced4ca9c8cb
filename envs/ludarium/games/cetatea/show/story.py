"""Cetatea in the page's log."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ludarium.authoring import NOBODY, counted, listing
from ludarium.games.cetatea.rules.state import EventKind
from ludarium.games.cetatea.show.text import CetateaNarrator
from ludarium.render import Story


@dataclass
class Incident:
    """What `seat` did or won. A contest has two sides, each a seat and its number, with the winner first."""

    seat: int
    outcome: str
    piece: str
    """What is drawn: "card", "die", "trap", "seal", "treasure" or "finish"."""
    sides: tuple[tuple[int, int], ...] = ()


class Trail(NamedTuple):
    """A "pawn"'s move between two squares, or a "soldier"'s march between two positions, by their labels."""

    seat: int
    piece: str
    origin: int
    target: int


class CetateaStory(Story[CetateaNarrator]):
    def __init__(self, narrator: CetateaNarrator, seat: int | None) -> None:
        super().__init__(narrator, seat)
        self.chain: list[str] = []
        """How each of this turn's moves was won."""
        self.round = 0
        self.traps: set[int] = set()
        self.cards_up: dict[int, int] = {}
        self.pawns: dict[int, int] = {}
        self.holders: dict[int, int] = {}
        self.holders_before: dict[int, int] = {}
        self.carried: Counter[int] = Counter()
        self.saved: Counter[int] = Counter()
        self.finisher = self.attacker = self.defender = NOBODY
        self.prize = ""
        """Of the battle under way."""
        self.position = 0
        self.bonus = 0
        self.duel: tuple[tuple[int, int], ...] = ()
        """The sides of a die duel whose prize the next event tells."""
        self.previous = EventKind.ROUND

    def tell(self, kind: int, seat: int, a: int, b: int, c: int) -> None:
        kind = EventKind(kind)
        for hear in (self.turns, self.track, self.time_map, self.battles):
            hear(kind, seat, a, b, c)
        self.previous = kind

    def turns(self, kind: EventKind, seat: int, a: int, b: int, c: int) -> None:
        match kind:
            case EventKind.ROUND:
                self.finish()
                self.round, self.traps = a, set()
                self.marks[:] = [mark for mark in self.marks if isinstance(mark, Incident)]
                self.say(f"Round {a} of {self.narrator.box.rounds}", "heading")
            case EventKind.TRAP_DEALT:
                if self.traps:
                    self.add(f", {a}")
                else:
                    self.say(f"{self.whose(seat)} traps: {a}")
                self.traps.add(a)
            case EventKind.TURN:
                self.chain = []
                self.say(f"Round {self.round}, turn {a}", "heading")
            case EventKind.CARD_TURNED:
                self.cards_up[seat] = a
            case EventKind.MOVE_WON:
                cards = f"{self.cards_up[seat]} beat {self.whose(b)} {self.cards_up[b]}"
                self.chain.append(cards)
                self.say(f"{self.whose(seat)} {cards}, for a move of {counted(a, 'step')}.")

    def track(self, kind: EventKind, seat: int, a: int, b: int, c: int) -> None:
        who, box, site = self.name(seat), self.narrator.box, self.narrator.site
        match kind:
            case EventKind.ADVANCE:
                reached = "the finish" if b > box.last_square else f"square {b}"
                moved = f"{self.whose(seat)} pawn advanced {a} to {reached}"
                moved += f", whose {box.squares[b].index:+} took it to {c}." if c != b else "."
                if self.duel:
                    self.duel_for(f"square {self.pawns[seat]}", f"won on square {self.pawns[seat]}: {a} forward")
                self.say(moved)
                self.step(seat, c)
            case EventKind.FINISH:
                self.finisher = seat
                self.add(" That ends the round.")
                self.marks.append(Incident(seat, f"finished round {self.round}: +{box.points.finish}", "finish"))
            case EventKind.DIE_DUEL:
                self.duel = tuple(sorted(((seat, b), (a, c)), key=lambda side: -side[1])) if b != c else ()
                self.attacker = seat
            case EventKind.TAKEN:
                if self.duel:
                    self.duel_for(site(a), f"took {site(a)}")
                if self.previous not in (EventKind.CARDS_SHOWN, EventKind.RETAKE):
                    self.say(f"{who} took {site(a)}, worth {box.points.objective}.", "result")
                self.holders[a] = seat
            case EventKind.RETREAT | EventKind.EXPELLED:
                if self.duel:
                    self.duel_for(site(self.pawns[seat]), f"kept {site(self.pawns[seat])}")
                way = "went back" if kind == EventKind.RETREAT else "was expelled"
                self.add(f" {self.whose(seat)} pawn {way} to square {a}." if self.pawns.get(seat) else "")
                self.step(seat, a)
            case EventKind.TRAP if b == NOBODY:
                self.bonus = int(box.duel_bonus)
                self.say(f"{who} played trap {a}, for +{self.bonus} in the die duel.")
            case EventKind.TRAP:
                self.marks.append(Incident(seat, f"played trap {a} on {self.name(b)}", "trap"))
                self.say(f"{who} played trap {a} on {self.name(b)}.", "result")
            case EventKind.PASS if b:
                self.say(f"{who} did not spend a seal on gate {a}.")
            case EventKind.PASS if seat != self.seat or a in self.traps:
                self.say(f"{who} played no trap on square {a}.")

    def step(self, seat: int, square: int) -> None:
        self.marks.append(Trail(seat, "pawn", self.pawns.get(seat, 0), square))
        self.pawns[seat] = square

    def duel_for(self, prize: str, outcome: str) -> None:
        (winner, high), (loser, low) = self.duel
        bonus = f" (with {self.whose(self.attacker)} +{self.bonus})" if self.bonus else ""
        self.marks.append(Incident(winner, outcome, "die", self.duel))
        self.say(f"{self.name(winner)} beat {self.name(loser)} in a die duel for {prize}", "result")
        self.add(f", {high} to {low}{bonus}.")
        self.duel, self.bonus = (), 0

    def time_map(self, kind: EventKind, seat: int, a: int, b: int, c: int) -> None:
        match kind:
            case EventKind.MARCH:
                self.position = b
                self.marks.append(Trail(seat, "soldier", a, b))
                self.say(f"{self.whose(seat)} soldier marched from position {a} to {b}.")
            case EventKind.TREASURE_FOUND:
                self.carried[seat] += a
                self.add(f" It picked up a treasure worth {a}.")
            case EventKind.TREASURES_SAVED if a:
                self.saved[seat] += self.carried.pop(seat, a)
                self.marks.append(Incident(seat, f"saved treasure worth {a}", "treasure"))
                self.say(f"{self.name(seat)} saved treasure worth {a} at the exit.", "result")
            case EventKind.TREASURES_SAVED:
                self.add(" That is the exit, so it is back at the start.")
            case EventKind.TREASURES_WON:
                self.carried[seat] += self.carried.pop(b, 0)
                self.add(
                    f" {self.whose(b)} soldier went back to the start{f', and lost treasure worth {a}' if a else ''}."
                )
                self.spoils(f", and won treasure worth {a}" if a else "")
            case EventKind.TREASURES_LOST if a:
                del self.carried[seat]
                self.add(f" {self.whose(seat)} treasure, worth {a}, went back to the time map.")
                self.spoils(f", who lost {a}")

    def spoils(self, words: str) -> None:
        next(mark for mark in reversed(self.marks) if isinstance(mark, Incident)).outcome += words

    def battles(self, kind: EventKind, seat: int, a: int, b: int, c: int) -> None:
        who = self.name(seat)
        match kind:
            case EventKind.CARD_GAME:
                self.attacker, self.defender = seat, a
                self.prize = f"gate {b}" if b else f"position {self.position}"
                self.say(f"{who} attacked {self.prize}, which {self.name(a)} had to defend.")
            case EventKind.CARD_CHOSEN:
                self.say(f"{who} laid battle card {a}, face down.")
            case EventKind.CARDS_SHOWN:
                self.battle(seat, a, b)
            case EventKind.SEAL if self.previous == EventKind.TAKEN:
                self.add(" The gate came with a seal.")
            case EventKind.SEAL:
                self.say(f"{who} chose a seal for gate {a}.")
            case EventKind.RETAKE:
                self.marks.append(Incident(seat, f"took gate {a} with a seal", "seal"))
                self.say(f"{who} spent a seal, and took gate {a} from {self.name(self.attacker)}.", "result")

    def battle(self, winner: int, attack: int, defence: int) -> None:
        sides = (self.attacker, attack), (self.defender, defence)
        (_, own), (loser, other) = sides = sides if winner == self.attacker else (sides[1], sides[0])
        why = ""
        if own == other:
            why = ", as a tie goes to the " + ("attacker at a free gate" if winner == self.attacker else "defender")
        elif own < other:
            why = ", as the lowest card beats the highest"
        verb = "took" if winner == self.attacker else "defended"
        self.marks.append(Incident(winner, f"{verb} {self.prize}", "card", sides))
        self.say(f"{self.name(winner)} beat {self.name(loser)} in battle, {own} to {other}{why}", "result")
        self.add(f", and {verb} {self.prize}.")

    def finish(self) -> None:
        """Sums up the round."""
        if not self.round:
            return
        box, site = self.narrator.box, self.narrator.site
        self.say(f"Round {self.round} is over" + " after its last turn" * (self.finisher == NOBODY), "heading")
        for seat in range(box.num_players):
            now, before = (
                {square for square, holder in holders.items() if holder == seat}
                for holders in (self.holders, self.holders_before)
            )
            got = [f"{box.points.finish} for finishing first"] * (seat == self.finisher)
            got += [f"{self.saved[seat]} for saved treasure"] * bool(self.saved[seat])
            got += map(site, sorted(now - before))
            lost = list(map(site, sorted(before - now)))
            lost += [f"treasure worth {self.carried[seat]}, as it was not saved in time"] * bool(self.carried[seat])
            self.say(f"{self.name(seat)} got {listing(got) if got else 'no gate, objective or treasure'}.", "summary")
            self.add(f" Lost: {listing(lost)}." if lost else "")
        unsaved = [f"{self.name(seat)} {value}" for seat, value in sorted(self.carried.items()) if value]
        if unsaved and self.finisher != NOBODY:
            self.spoils(f". Treasure lost: {listing(unsaved)}")
        self.holders_before, self.finisher = dict(self.holders), NOBODY
        self.pawns, self.carried, self.saved = {}, Counter(), Counter()
