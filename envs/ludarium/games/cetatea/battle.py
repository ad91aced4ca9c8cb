"""The heuristic's battle cards: the equilibrium of a Card Game in which the hands that are left count, too.

`battle.json` says what one hand wins from another in the Card Games to come, in hundredths of a usual stake, by the
number of players and of cards in the set. `benchmarks/cetatea_cards.py solve` computes it, by Shapley's iteration.
"""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import Array, Record, kernel, scratch
from ludarium.games.cetatea.conflicts import hand_without
from ludarium.games.cetatea.equilibrium import Contest
from ludarium.games.cetatea.hands import holds, size_of
from ludarium.games.cetatea.state import MAX_CARDS, Box, Table

EDGES_FILE = Path(__file__).with_name("battle.json")
TABLES = (2, 3, 6)  # players
LARGEST_SOLVED = 6  # cards
SPARE_CARD = -0.15  # in a larger set: each middling card that a hand has beyond its first, in usual stakes


def _edges() -> NDArray[np.int16]:
    """[table, hand, other hand]. A hand of a set of n cards is numbered 2**n + its bits."""
    stored = json.loads(EDGES_FILE.read_text(encoding="utf-8"))["edges"]
    edges = np.zeros((len(TABLES), 2 << LARGEST_SOLVED, 2 << LARGEST_SOLVED), np.int16)
    for table, players in zip(edges, TABLES, strict=True):
        for cards, rows in stored[str(players)].items():
            for hand, row in enumerate(rows, start=(1 << int(cards)) + 2):
                table[hand, hand - len(row) : hand] = row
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
    return size_of(hand >> 1 & (1 << max(0, box.battle_cards - 5)) - 1)


@kernel
def hand_number(box: Box, hand: int) -> int:
    if box.battle_cards <= LARGEST_SOLVED:
        return 1 << box.battle_cards | hand
    return 1 << LARGEST_SOLVED | hand >> box.battle_cards - 4 << 2 | (spare_cards(box, hand) > 0) << 1 | hand & 1


@kernel
def edge(box: Box, number: int, other: int) -> float:
    """What one numbered hand wins from another, in usual stakes."""
    return 0.01 * int(EDGES[min(box.num_players - 2, len(TABLES) - 1), number, other])


@kernel
def lay_each(state: Table, box: Box, seat: int, rival: int, out: Remainders) -> None:
    """Of two cards that count alike, the lower is the better one to spend."""
    hand = state.players[seat].battle_cards
    number, spares = hand_number(box, hand), max(1, spare_cards(box, hand))
    for card in range(box.battle_cards):
        if holds(hand, card):
            left = hand_without(box, hand, card)
            out.hands[card] = hand_number(box, left)
            out.gains[card] = SPARE_CARD * (max(1, spare_cards(box, left)) - spares) - card / 1000
            for third in range(box.num_players):
                if third != seat and third != rival:
                    theirs = hand_number(box, state.players[third].battle_cards)
                    out.gains[card] += edge(box, out.hands[card], theirs) - edge(box, number, theirs)


@kernel
def weigh_cards(
    state: Table, box: Box, attacker: int, defender: int, attack_scale: float, defence_scale: float, contest: Contest
) -> None:
    """Sets up a contest between two seats. A side's scale is what a usual stake is worth to it, over this one."""
    attack, defence = new_remainders(), new_remainders()
    lay_each(state, box, attacker, defender, attack)
    lay_each(state, box, defender, attacker, defence)
    first = contest.attacker.hand = state.players[attacker].battle_cards
    second = contest.defender.hand = state.players[defender].battle_cards
    before, scale = edge(box, hand_number(box, first), hand_number(box, second)), (attack_scale + defence_scale) / 2
    for card in range(box.battle_cards):
        for reply in range(box.battle_cards):
            if holds(first, card) and holds(second, reply):
                between = scale * (edge(box, attack.hands[card], defence.hands[reply]) - before)
                besides = attack_scale * attack.gains[card] - defence_scale * defence.gains[reply]
                contest.bonus[card][reply] = between + besides
