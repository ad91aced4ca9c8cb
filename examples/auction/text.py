"""The auction in words."""

from auction.rules import FACES, AuctionComponents, AuctionPosition, Box, EventKind
from ludarium.authoring import OVER, Narrator

SENTENCES = {
    EventKind.FAVOURITE: "Player {seat}'s favourite face is {a}.",
    EventKind.PRIZE: "The prize is a {a}.",
    EventKind.BID: "Player {seat} bids {a}.",
    EventKind.LAID: "Player {seat} lays a card face down.",
    EventKind.SHOWN: "Player {seat} shows a {a}.",
    EventKind.WON: "Player {seat} wins the {a}.",
}


class AuctionNarrator(Narrator[AuctionPosition, Box, AuctionComponents]):
    EVENTS = EventKind

    def action_name(self, state: AuctionPosition, action: int) -> str:
        return f"bid {action + 1}"

    def event_text(self, kind: int, seat: int, a: int, b: int, c: int) -> str:
        return SENTENCES[EventKind(kind)].format(seat=seat, a=a)

    def describe(self, state: AuctionPosition, seat: int | None) -> str:
        lines = ["The game is over." if state.seat == OVER else f"P{state.seat} to bid for a {state.prize}."]
        for number, player in enumerate(state.players[: self.box.num_players]):
            cards = [card for card in range(1, self.box.cards + 1) if not player.spent[card]]
            won = [face for face in range(1, FACES + 1) for _ in range(player.won[face])]
            lines.append(f"P{number}: cards {cards}{', one face down' if player.bid else ''}; won {won}")
            if number == seat:
                lines.append(f"  your favourite: {player.favourite}; your bid: {player.bid or 'none'}")
        return "\n".join(lines)

    def breakdown(self, state: AuctionPosition, seat: int) -> dict[str, int]:
        player = state.players[seat]
        return {
            "prizes": sum(face * count for face, count in enumerate(player.won)),
            "bonus": self.box.bonus * player.won[player.favourite],
        }
