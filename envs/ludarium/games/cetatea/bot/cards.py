"""The heuristic's battle cards: the equilibrium of a Card Game in which the hands that are left count, too.

`cards.json` holds each hand's edge on each other: what it wins from it in the Card Games to come, in hundredths of an
average stake. `benchmarks/cetatea_cards.py solve` computes it for each number of players and of cards in the set.
"""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import Array, Record, count_bits, kernel, lowest_bit, natural, scratch
from ludarium.games.cetatea.analysis.equilibrium import CardGame
from ludarium.games.cetatea.rules.conflicts import hand_without
from ludarium.games.cetatea.rules.state import MAX_CARDS, Box, CetateaPosition

EDGES_FILE = Path(__file__).with_name("cards.json")
PLAYER_COUNTS = (2, 3, 6)
LARGEST_SOLVED = 6  # cards
SPARE_CARD = -0.15  # in a larger set: each middling card that a hand has beyond its first, in average stakes


def _edges() -> NDArray[np.int16]:
    """[players, hand, other hand]. A hand of a set of n cards is numbered 2**n + its bits."""
    stored = json.loads(EDGES_FILE.read_text(encoding="utf-8"))["edges"]
    edges = np.zeros((len(PLAYER_COUNTS), 2 << LARGEST_SOLVED, 2 << LARGEST_SOLVED), np.int16)
    for matrix, players in zip(edges, PLAYER_COUNTS, strict=True):
        for cards, rows in stored[str(players)].items():
            for hand, row in enumerate(rows, start=(1 << int(cards)) + 2):
                matrix[hand, hand - len(row) : hand] = row
    return edges - edges.swapaxes(1, 2)


EDGES = _edges()


class Remainders(Record):
    """By the card laid: the number of the hand that is left, and what it gains but for its edge on the rival."""

    hands: Annotated[Array[int], MAX_CARDS]
    gains: Annotated[Array[float], MAX_CARDS]


new_remainders = scratch(Remainders)


@kernel
def spare_cards(box: Box, hand: int) -> int:
    """In a larger set, the lowest card and the four highest keep their roles. The others all count as the 2."""
    return count_bits(hand >> 1 & (1 << max(0, box.battle_cards - 5)) - 1)


@kernel
def hand_number(box: Box, hand: int) -> int:
    """Its row of `EDGES`. A hand of a larger set gets that of the most similar hand."""
    if box.battle_cards <= LARGEST_SOLVED:
        return 1 << box.battle_cards | hand
    return 1 << LARGEST_SOLVED | hand >> box.battle_cards - 4 << 2 | (spare_cards(box, hand) > 0) << 1 | hand & 1


@kernel
def edge(box: Box, number: int, other: int) -> float:
    """What one numbered hand wins from another, in average stakes."""
    return 0.01 * int(EDGES[natural(min(box.num_players - 2, len(PLAYER_COUNTS) - 1)), natural(number), natural(other)])


@kernel
def weigh_remainders(state: CetateaPosition, box: Box, seat: int, rival: int, out: Remainders) -> None:
    """Of two cards that count alike, the lower is the better one to spend."""
    hand = cards = state.players[seat].battle_cards
    number, spares = hand_number(box, hand), max(1, spare_cards(box, hand))
    while cards:
        card, cards = lowest_bit(cards), cards & cards - 1
        left = hand_without(box, hand, card)
        out.hands[card] = hand_number(box, left)
        out.gains[card] = SPARE_CARD * (max(1, spare_cards(box, left)) - spares) - card / 1000
        thirds = (1 << box.num_players) - 1 ^ 1 << seat ^ 1 << rival
        while thirds:
            third, thirds = lowest_bit(thirds), thirds & thirds - 1
            theirs = hand_number(box, state.players[third].battle_cards)
            out.gains[card] += edge(box, out.hands[card], theirs) - edge(box, number, theirs)


@kernel
def weigh_cards(
    state: CetateaPosition, box: Box, attacker: int, defender: int, scale: float, defence_scale: float, game: CardGame
) -> None:
    """Sets up a Card Game. A scale is the average stake over this one's: to the attacker, and to the defender."""
    attack, defence = new_remainders(), new_remainders()
    weigh_remainders(state, box, attacker, defender, attack)
    weigh_remainders(state, box, defender, attacker, defence)
    cards = game.attacker.hand = state.players[attacker].battle_cards
    game.defender.hand = state.players[defender].battle_cards
    before = edge(box, hand_number(box, cards), hand_number(box, game.defender.hand))
    while cards:
        card, cards, replies = lowest_bit(cards), cards & cards - 1, game.defender.hand
        while replies:
            reply, replies = lowest_bit(replies), replies & replies - 1
            between = (scale + defence_scale) / 2 * (edge(box, attack.hands[card], defence.hands[reply]) - before)
            besides = scale * attack.gains[card] - defence_scale * defence.gains[reply]
            game.bonus[card][reply] = between + besides
