"""Alea in the page's log."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ludarium.authoring import counted, listing, locate
from ludarium.games.alea.rules.placing import FORUM_HIGH, FORUM_LOW, STRAIGHT_LENGTH, STRAIGHT_LOW
from ludarium.games.alea.rules.state import EventKind
from ludarium.games.alea.show.text import CARD_TITLES, AleaNarrator, faces_rolled, straight_text
from ludarium.render import Story


class Placed(NamedTuple):
    """Dice that are new in a building. Only the Castrum and the Forum need their face."""

    seat: int
    building: str
    face: int = 0


class Won(NamedTuple):
    """A prize: a "province" or a "patrician" by its tile, a "fortuna" tile by its value, a "card", or "tokens"."""

    seat: int
    prize: str
    number: int = 0


@dataclass
class Stake:
    """What one player has put into a round, and has got from it."""

    temple_dice: int = 0
    temple_sum: int = 0
    straight: tuple[int, int] = (0, 0)
    """Its lowest face and its length, until it wins a card."""
    groups: dict[int, int] = field(default_factory=dict)
    """Sizes by face, until they win a province."""
    pushed_out: int = 0
    fortuna: list[int] = field(default_factory=list)
    prizes: list[str] = field(default_factory=list)


def dice_text(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def _group_text(face: int, size: int) -> str:
    return "-".join([str(face)] * size)


class AleaStory(Story[AleaNarrator]):
    def __init__(self, narrator: AleaNarrator, seat: int | None) -> None:
        super().__init__(narrator, seat)
        self.stakes: defaultdict[int, Stake] = defaultdict(Stake)
        self.temple: dict[int, Stake] = {}
        """The bidders, from when the Temple was last awarded."""
        self.round = 0
        self.awarding = False
        self.hand = 0
        self.marked: list[int] = []
        self.previous = EventKind.ROUND, 0

    def tell(self, kind: int, seat: int, a: int, b: int, c: int) -> None:
        who, goes_on = self.name(seat), self.previous == (kind, seat)
        match EventKind(kind):
            case EventKind.ROUND:
                self.finish()
                self.round, self.awarding = a, False
                self.marks[:] = [mark for mark in self.marks if isinstance(mark, Won)]
                self.say(f"Round {a} of {self.narrator.box.rounds}", "heading")
            case EventKind.ROLL:
                self.roll(seat, faces_rolled(a))
            case EventKind.ACTION:
                self.action(seat, *locate(self.narrator.box.actions, a))
            case EventKind.FORTUNA_DRAWN:
                self.add(f", {a}" if goes_on else f" You drew Fortuna worth {a}")
            case EventKind.PUSHED_OUT:
                self.stakes[seat].pushed_out += 1
                self.marks.append(Placed(seat, "latrine"))
                self.add(f" That pushed {self.whose(seat)} {a} out, into the Latrine.")
            case EventKind.FORTUNA_KEPT:
                self.award(Won(seat, "fortuna", a))
                self.temple = {bidder: stake for bidder, stake in self.stakes.items() if stake.temple_dice}
                self.stakes[seat].fortuna.append(a)
                if goes_on:
                    self.add(f" As top bidder, also one worth {a}.")
                else:
                    self.say(f"{who} kept a Fortuna tile worth {a} from the Temple.")
            case EventKind.CARD_TAKEN:
                self.award(Won(seat, "card"), "a Senate card")
                self.say(f"{who} kept a Senate card, for the straight {straight_text(*self.stakes[seat].straight)}.")
                self.stakes[seat].straight = 0, 0
            case EventKind.CARD_KEPT:
                self.add(f" It is {CARD_TITLES[a]}.")
            case EventKind.TOKENS:
                self.award(Won(seat, "tokens", a), counted(a, "token"))
            case EventKind.CARD_REVEALED if goes_on:
                self.add(f", {CARD_TITLES[a]}")
            case EventKind.CARD_REVEALED:
                self.finish()
                self.say(f"{self.whose(seat)} Senate cards: {CARD_TITLES[a]}", "result")
        self.previous = EventKind(kind), seat

    def roll(self, seat: int, faces: list[int]) -> None:
        shown = " ".join(map(str, faces))
        if self.marked:
            self.add(f" The roll is now {shown}.")
        else:
            self.say(f"{self.whose(seat)} turn: rolled {shown}", "heading")
        self.hand, self.marked = len(faces), []

    def action(self, seat: int, word: str, number: int) -> None:
        who, stake = self.name(seat), self.stakes[seat]
        match word:
            case "mark":
                self.marked.append(number + 1)
            case "reroll":
                self.say(f"{who} spent a token to re-roll {' '.join(map(str, sorted(self.marked)))}.")
            case "province":
                tile = self.narrator.province(number)
                size, face = max((size, face) for face, size in stake.groups.items())
                del stake.groups[face]
                self.award(Won(seat, word, number), f"province {tile}")
                self.say(f"{who} took the province {tile}, for the group {_group_text(face, size)}.")
            case "patrician":
                self.award(Won(seat, word, number), self.narrator.patrician(number))
                self.say(f"{who} took the {self.narrator.patrician(number)}.")
            case _:
                spent, words = self.place(seat, word, number)
                if spent < self.hand:
                    self.say(f"{who} {words}.")
                else:
                    ending = "closes" if self.narrator.box.equal_turns else "ends"
                    self.say(f"{who} {words}. That emptied the hand, which {ending} the round.", "result")

    def place(self, seat: int, building: str, number: int) -> tuple[int, str]:
        """How many dice a placement takes, and its words."""
        stake, faces = self.stakes[seat], [0]
        match building:
            case "temple":
                spent = max(other.temple_dice for other in self.stakes.values()) + 1 - stake.temple_dice
                stake.temple_dice += spent
                stake.temple_sum += number + 1
                words = f"took the lead in the Temple, with {dice_text(stake.temple_dice)} of sum {stake.temple_sum}"
            case "senate":
                spent = int(STRAIGHT_LENGTH[number]) - stake.straight[1]
                stake.straight = int(STRAIGHT_LOW[number]), int(STRAIGHT_LENGTH[number])
                words = f"made the straight {straight_text(*stake.straight)} in the Senate"
            case "castrum":
                face, size = (part + 1 for part in divmod(number, int(self.narrator.box.dice)))
                spent, faces = size - stake.groups.get(face, 0), [face]
                stake.groups[face] = size
                words = f"made the group {_group_text(face, size)} in the Castrum"
            case "forum":
                faces = [int(face) for face in (FORUM_LOW[number], FORUM_HIGH[number]) if face]
                spent, words = len(faces), f"placed {'+'.join(map(str, faces))} in the Forum"
            case _:
                spent, words = 1, "put a die in the Latrine, as no building took one"
        self.marks += [Placed(seat, building, face) for face in faces]
        return spent, words

    def award(self, won: Won, words: str = "") -> None:
        if not self.awarding and won.prize != "tokens":
            self.say(f"The prizes of round {self.round}", "heading")
            self.awarding, self.temple = True, {}
        self.marks.append(won)
        self.stakes[won.seat].prizes += [words] if words else []

    def finish(self) -> None:
        """Sums up the round, once."""
        if not self.stakes:
            return
        self.say(f"Round {self.round} is over", "heading")
        for seat in range(self.narrator.box.num_players):
            stake = self.stakes[seat]
            got = [f"Fortuna {'+'.join(map(str, stake.fortuna))}"] * bool(stake.fortuna) + stake.prizes
            lost = [f"{straight_text(*stake.straight)} in the Senate"] * bool(stake.straight[1])
            lost += [f"{_group_text(face, size)} in the Castrum" for face, size in stake.groups.items()]
            lost += [f"{dice_text(stake.pushed_out)} pushed out of the Forum"] * bool(stake.pushed_out)
            self.say(f"{self.name(seat)} got {listing(got) if got else 'nothing'}.", "summary")
            self.add(f" Only tokens for {listing(lost)}." if lost else "")
        self.stakes = defaultdict(Stake)
