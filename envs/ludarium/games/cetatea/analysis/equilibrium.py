"""The exact equilibrium of one Card Game (C14), by the simplex method."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, kernel, scratch
from ludarium.games.cetatea.rules.conflicts import attacker_wins
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import MAX_CARDS, NONE, Box

TINY = 1e-9
MAX_PIVOTS = 1000  # Bland's rule ends in far fewer; this guards against rounding
Double = Annotated[float, np.float64]


class Side(Record):
    hand: int
    mix: Annotated[Array[float], MAX_CARDS]  # the result: how often to lay each card


class CardGame(Record):
    attacker: Side
    defender: Side
    # By the attacker's card and the defender's: what that pair gives the attacker besides, where a win gives 1.
    bonus: Annotated[Array[Annotated[Array[float], MAX_CARDS]], MAX_CARDS]
    odds: float  # the result: the attacker's chance to win


class Row(Record):
    label: int
    cells: Annotated[Array[Double], MAX_CARDS + 1]


class Tableau(Record):
    """The attacker's cards by the defender's, with a border. A defender's card is labelled from `MAX_CARDS` up."""

    height: int
    width: int
    labels: Annotated[Array[int], MAX_CARDS]
    rows: Annotated[Array[Row], MAX_CARDS + 1]


new_card_game, new_tableau = scratch(CardGame), scratch(Tableau)


@kernel
def tabulate(box: Box, game: CardGame, wins_tie: bool, tableau: Tableau) -> None:
    """The attacker's payoffs, raised so that all are positive."""
    least = 0.0
    for card in range(box.battle_cards):
        if holds(game.attacker.hand, card):
            tableau.rows[tableau.height].label = card
            tableau.height += 1
        if holds(game.defender.hand, card):
            tableau.labels[tableau.width] = MAX_CARDS + card
            tableau.width += 1
    for index in range(tableau.height):
        row = tableau.rows[index]
        for column in range(tableau.width):
            card = tableau.labels[column] - MAX_CARDS
            wins = attacker_wins(box, row.label, card, wins_tie)
            row.cells[column] = np.float64(game.bonus[row.label][card]) + wins
            least = min(least, row.cells[column])
    for index in range(tableau.height):
        tableau.rows[index].cells[tableau.width] = 1
        for column in range(tableau.width):
            tableau.rows[index].cells[column] += 1 - least
            tableau.rows[tableau.height].cells[column] = -1


@kernel
def pivot(tableau: Tableau) -> bool:
    """One exchange, chosen by Bland's rule. Whether any was needed."""
    border = tableau.rows[tableau.height].cells
    column, chosen, least = NONE, NONE, np.inf
    for other in range(tableau.width):
        if border[other] < -TINY and (column == NONE or tableau.labels[other] < tableau.labels[column]):
            column = other
    if column == NONE:
        return False
    for index in range(tableau.height):
        row = tableau.rows[index]
        if row.cells[column] > TINY:
            ratio = row.cells[tableau.width] / row.cells[column]
            if ratio < least - TINY or (ratio < least + TINY and row.label < tableau.rows[chosen].label):
                chosen, least = index, ratio
    leaving = tableau.rows[chosen]
    scale, leaving.cells[column] = 1 / leaving.cells[column], 1
    for other in range(tableau.width + 1):
        leaving.cells[other] *= scale
    for index in range(tableau.height + 1):
        if index != chosen:
            row = tableau.rows[index]
            factor, row.cells[column] = row.cells[column], 0
            for other in range(tableau.width + 1):
                row.cells[other] -= factor * leaving.cells[other]
    leaving.label, tableau.labels[column] = tableau.labels[column], leaving.label
    return True


@kernel
def solve(box: Box, game: CardGame, wins_tie: bool) -> None:
    """Fills in the mixes, which are blank, from which neither side gains by departing, and the odds."""
    tableau = new_tableau()
    attacker, defender = game.attacker, game.defender
    tabulate(box, game, wins_tie, tableau)
    for _ in range(MAX_PIVOTS):
        if not pivot(tableau):
            break
    border = tableau.rows[tableau.height].cells
    for index in range(tableau.height):
        row = tableau.rows[index]
        if row.label >= MAX_CARDS:
            defender.mix[row.label - MAX_CARDS] = max(0.0, row.cells[tableau.width] / border[tableau.width])
    for column in range(tableau.width):
        card = tableau.labels[column]
        if card < MAX_CARDS:
            attacker.mix[card] = max(0.0, border[column] / border[tableau.width])
            for reply in range(box.battle_cards):
                game.odds += attacker.mix[card] * defender.mix[reply] * attacker_wins(box, card, reply, wins_tie)


@kernel
def attack_odds(box: Box, attacker_hand: int, defender_hand: int) -> float:
    """The attacker's chance to win where the defender wins a tie, and neither thinks of later Card Games."""
    game = new_card_game()
    game.attacker.hand, game.defender.hand = attacker_hand, defender_hand
    solve(box, game, False)
    return game.odds
