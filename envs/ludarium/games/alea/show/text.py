"""Alea in words."""

from collections.abc import Iterable

from ludarium.authoring import NOBODY, OVER, Narrator, counted, listing, locate
from ludarium.games.alea.rules.components import CARD_NAMES, AleaComponents
from ludarium.games.alea.rules.hidden import is_choosing_card, unseen_cards
from ludarium.games.alea.rules.placing import FORUM_HIGH, FORUM_LOW, STRAIGHT_LENGTH, STRAIGHT_LOW
from ludarium.games.alea.rules.scoring import card_points, house, new_housing, open_score, score, token_points
from ludarium.games.alea.rules.state import BY_FACE, CARDS_DRAWN, GREY, AleaPosition, Box, EventKind, Phase

COLOUR_NAMES = ("red", "blue", "green", "yellow", "purple", "orange", "grey")
CARD_TITLES = tuple(name.replace("_", " for ").capitalize() for name in CARD_NAMES)
DEEDS = {
    "temple": "adds dice that sum to {} to the Temple",
    "senate": "now has {} in the Senate",
    "castrum": "now has {} in the Castrum",
    "forum": "places {} in the Forum",
    "latrine": "puts a die in the Latrine",
    "mark": "marks a {} for a re-roll",
    "reroll": "spends a token to re-roll",
    "province": "takes the province {}",
    "patrician": "takes the patrician {}",
}
TASKS = {
    Phase.PLACE: "place dice",
    Phase.MARK: "mark more dice or re-roll",
    Phase.SENATE: "keep a Senate card",
    Phase.CASTRUM: "take a province",
    Phase.FORUM: "take a patrician",
}


def straight_text(low: int, length: int) -> str:
    return "-".join(map(str, range(low, low + length)))


def numbers_in(counts: Iterable[int]) -> list[int]:
    """Each index, as many times as it is counted."""
    return [number for number, count in enumerate(counts) for _ in range(count)]


def faces_rolled(packed: int) -> list[int]:
    """From the value of a roll's event."""
    return numbers_in(packed << 4 >> 4 * face & 15 for face in range(BY_FACE))


def tiles_of(owners: Iterable[int], seat: int) -> list[int]:
    return [tile for tile, owner in enumerate(owners) if owner == 1 + seat]


def _dice(counts: Iterable[int]) -> str:
    return " ".join(map(str, numbers_in(counts)))


def _cards(counts: Iterable[int]) -> str:
    return listing(CARD_NAMES[kind] for kind in numbers_in(counts))


class AleaNarrator(Narrator[AleaPosition, Box, AleaComponents]):
    EVENTS = EventKind

    def province(self, tile: int) -> str:
        colour = self.box.province_colour[tile]
        return "grey" if colour == GREY else f"{COLOUR_NAMES[colour]} {self.box.province_value[tile]}"

    def patrician(self, tile: int) -> str:
        sort, rank = divmod(tile, self.box.patrician_ranks)
        return f"{COLOUR_NAMES[sort // 2]} {('man', 'woman')[sort % 2]} {self.box.patrician_value[rank]}"

    def _name(self, action: int) -> str:
        word, number = locate(self.box.actions, action)
        match word:
            case "temple" | "mark":
                return f"{word} {number + 1}"
            case "senate":
                return f"senate {straight_text(STRAIGHT_LOW[number], STRAIGHT_LENGTH[number])}"
            case "castrum":
                face, size = divmod(number, int(self.box.dice))
                return f"castrum {'-'.join([str(face + 1)] * (size + 1))}"
            case "forum":
                return f"forum {f'{FORUM_LOW[number]}+' if FORUM_LOW[number] else ''}{FORUM_HIGH[number]}"
            case "card":
                return f"card {CARD_NAMES[number]}"
            case "province":
                return f"province {self.province(number)}"
            case "patrician":
                return f"patrician {self.patrician(number)}"
        return word

    def _deed(self, action: int) -> str:
        word, _, detail = self._name(action).partition(" ")
        return DEEDS[word].format(detail)

    def action_name(self, state: AleaPosition, action: int) -> str:
        return self._name(action)

    def event_text(self, kind: int, seat: int, a: int, b: int, c: int) -> str:
        who = f"Player {seat}"
        match EventKind(kind):
            case EventKind.ROUND:
                return f"Round {a} begins."
            case EventKind.PROVINCE_LAID:
                return f"The province {self.province(a)} is laid out."
            case EventKind.PATRICIAN_LAID:
                return f"The patrician {self.patrician(a)} is laid out."
            case EventKind.ROLL:
                return f"{who}'s dice show {' '.join(map(str, faces_rolled(a)))}."
            case EventKind.ACTION:
                return f"{who} {self._deed(a)}."
            case EventKind.FORTUNA_DRAWN:
                return f"{who} draws a Fortuna tile worth {a}."
            case EventKind.PUSHED_OUT:
                return f"{who}'s {a} is pushed out of the Forum."
            case EventKind.FORTUNA_KEPT:
                return f"{who} keeps a Fortuna tile worth {a}."
            case EventKind.CARD_SEEN:
                return f"{who} may keep {CARD_TITLES[a]}."
            case EventKind.CARD_KEPT:
                return f"{who}'s new card is {CARD_TITLES[a]}."
            case EventKind.CARD_TAKEN:
                return f"{who} keeps a Senate card."
            case EventKind.TOKENS:
                return f"{who} earns {counted(a, 'token')}."
            case EventKind.CARD_REVEALED:
                return f"{who} reveals {CARD_TITLES[a]}."

    def _buildings(self, state: AleaPosition) -> list[str]:
        players = list(enumerate(state.players[: self.box.num_players]))
        bids = [
            f"P{seat} {p.temple_dice} dice, sum {p.temple_sum}, {p.tiles_drawn} tiles"
            + " (top)" * bool(seat == state.top_bidder)
            for seat, p in players
            if p.temple_dice
        ]
        straights = [
            f"P{s} {straight_text(p.straight_low, p.straight_length)}" for s, p in players if p.straight_length
        ]
        groups = [(p.groups[face], face, s) for s, p in players for face in range(1, BY_FACE) if p.groups[face]]
        forum = [f"P{state.forum.owners[i]} {state.forum.faces[i]}" for i in range(state.forum.count)]
        provinces, patricians = (offer.tiles[: offer.count] for offer in (state.provinces, state.patricians))
        return [
            f"Temple: {'; '.join(bids) or 'none' if self.box.has_temple else 'not in this game'}",
            f"Senate: {listing(straights)}",
            f"Castrum: {listing([f'P{s} ' + '-'.join([str(f)] * n) for n, f, s in sorted(groups, reverse=True)])}",
            f"Forum ({self.box.columns} columns): {listing(forum)}",
            f"Provinces on offer: {listing(map(self.province, sorted(provinces)))}",
            f"Patricians on offer: {listing(map(self.patrician, sorted(patricians)))}",
        ]

    def _player(self, state: AleaPosition, seat: int) -> list[str]:
        box, player, estate = self.box, state.players[seat], state.players[seat].estate
        over = state.seat == OVER
        points = f"{score(state, box, seat)} points" if over else f"{open_score(state, seat)} points without cards"
        lines = [
            f"P{seat}: {points}; in hand {player.hand}, "
            f"Latrine {player.latrine}, tokens {estate.tokens}, Senate cards {player.card_count}, "
            f"Fortuna tiles {estate.fortuna_tiles} worth {estate.fortuna_points}",
            f"  provinces: {listing(map(self.province, tiles_of(state.province_owners, seat)))}",
            f"  patricians: {listing(map(self.patrician, tiles_of(state.patrician_owners, seat)))}",
        ]
        return [*lines, f"  Senate cards: {_cards(estate.cards)}"] if over else lines

    def _secrets(self, state: AleaPosition, seat: int) -> list[str]:
        box, player = self.box, state.players[seat]
        drawn = [str(box.fortuna_value[kind]) for kind in numbers_in(player.drawn)]
        lines = [
            f"You are P{seat}, with {score(state, box, seat)} points.",
            f"  your Senate cards: {_cards(player.estate.cards)}",
            f"  your Fortuna tiles this round: {listing(drawn)}",
        ]
        for sitting in state.sittings[: state.num_sittings]:
            if unseen_cards(sitting, seat) == CARDS_DRAWN:
                continue
            passed = seat == sitting.first and sitting.second != NOBODY and sitting.picks
            names = listing(sorted(CARD_NAMES[kind] for kind in sitting.cards[1 if passed else sitting.picks :]))
            if is_choosing_card(sitting, seat):
                lines.append(f"  you choose from: {names}")
            else:
                lines.append(f"  passed to P{sitting.second}: {names}" if passed else f"  left the game: {names}")
        return lines

    def describe(self, state: AleaPosition, seat: int | None) -> str:
        task = "The game is over" if state.seat == OVER else f"P{state.seat} to {TASKS[Phase(state.phase)]}"
        lines = [f"Alea Iacta Est, round {state.round + 1} of {self.box.rounds}, started by P{state.starter}. {task}."]
        if any(state.roll):
            marked = f" (marked: {_dice(state.marked)})" if any(state.marked) else ""
            lines.append(f"Roll: {_dice(state.roll)}{marked}")
        lines += self._buildings(state)
        for other in range(self.box.num_players):
            lines += self._player(state, other)
        return "\n".join(lines if seat is None else lines + self._secrets(state, seat))

    def breakdown(self, state: AleaPosition, seat: int) -> dict[str, int]:
        estate, housing = state.players[seat].estate, new_housing()
        return {
            "provinces": house(estate, self.box, True, housing) - housing.housed_value,
            "patricians": housing.housed_value,
            "fortuna": estate.fortuna_points,
            "senate": card_points(estate) + token_points(estate) - estate.tokens // 2,
            "tokens": estate.tokens // 2,
        }
