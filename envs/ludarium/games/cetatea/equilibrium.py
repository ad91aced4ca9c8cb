"""The exact equilibrium of one Card Game (C14), by the simplex method."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, kernel, scratch
from ludarium.games.cetatea.conflicts import attacker_wins
from ludarium.games.cetatea.hands import holds
from ludarium.games.cetatea.state import MAX_CARDS, NONE, Box

TINY = 1e-9
MAX_PIVOTS = 1000  # Bland's rule ends in far fewer; this guards against rounding
Double = Annotated[float, np.float64]


class Side(Record):
    hand: int
    mix: Annotated[Array[float], MAX_CARDS]  # the result: how often to lay each card


class Contest(Record):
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


new_contest, new_tableau = scratch(Contest), scratch(Tableau)


@kernel
def tabulate(box: Box, contest: Contest, wins_tie: bool, table: Tableau) -> None:
    """The attacker's payoffs, raised so that all are positive."""
    least = 0.0
    for card in range(box.battle_cards):
        if holds(contest.attacker.hand, card):
            table.rows[table.height].label = card
            table.height += 1
        if holds(contest.defender.hand, card):
            table.labels[table.width] = MAX_CARDS + card
            table.width += 1
    for index in range(table.height):
        row = table.rows[index]
        for column in range(table.width):
            card = table.labels[column] - MAX_CARDS
            row.cells[column] = np.float64(contest.bonus[row.label][card]) + attacker_wins(
                box, row.label, card, wins_tie
            )
            least = min(least, row.cells[column])
    for index in range(table.height):
        table.rows[index].cells[table.width] = 1
        for column in range(table.width):
            table.rows[index].cells[column] += 1 - least
            table.rows[table.height].cells[column] = -1


@kernel
def pivot(table: Tableau) -> bool:
    """One exchange, chosen by Bland's rule. Whether any was needed."""
    border, column, chosen, least = table.rows[table.height].cells, NONE, NONE, np.inf
    for other in range(table.width):
        if border[other] < -TINY and (column == NONE or table.labels[other] < table.labels[column]):
            column = other
    if column == NONE:
        return False
    for index in range(table.height):
        row = table.rows[index]
        if row.cells[column] > TINY:
            ratio = row.cells[table.width] / row.cells[column]
            if ratio < least - TINY or (ratio < least + TINY and row.label < table.rows[chosen].label):
                chosen, least = index, ratio
    leaving = table.rows[chosen]
    scale, leaving.cells[column] = 1 / leaving.cells[column], 1
    for other in range(table.width + 1):
        leaving.cells[other] *= scale
    for index in range(table.height + 1):
        if index != chosen:
            row = table.rows[index]
            factor, row.cells[column] = row.cells[column], 0
            for other in range(table.width + 1):
                row.cells[other] -= factor * leaving.cells[other]
    leaving.label, table.labels[column] = table.labels[column], leaving.label
    return True


@kernel
def solve(box: Box, contest: Contest, wins_tie: bool) -> None:
    """Fills in the mixes, which are blank, from which neither side gains by departing, and the odds."""
    table, attacker, defender = new_tableau(), contest.attacker, contest.defender
    tabulate(box, contest, wins_tie, table)
    for _ in range(MAX_PIVOTS):
        if not pivot(table):
            break
    border = table.rows[table.height].cells
    for index in range(table.height):
        row = table.rows[index]
        if row.label >= MAX_CARDS:
            defender.mix[row.label - MAX_CARDS] = max(0.0, row.cells[table.width] / border[table.width])
    for column in range(table.width):
        card = table.labels[column]
        if card < MAX_CARDS:
            attacker.mix[card] = max(0.0, border[column] / border[table.width])
            for reply in range(box.battle_cards):
                contest.odds += attacker.mix[card] * defender.mix[reply] * attacker_wins(box, card, reply, wins_tie)
