"""The exact equilibrium of one Card Game (C14), by the simplex method."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, assign, kernel, lowest_bit, natural, scratch
from ludarium.games.cetatea.rules.conflicts import attacker_wins
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import MAX_CARDS, NONE, Box, Double

TINY, NEVER = 1e-9, 1e30
BORDER, NO_LABEL = MAX_CARDS, 2 * MAX_CARDS
MAX_PIVOTS = 1000  # Bland's rule ends in far fewer; this guards against rounding


class Side(Record):
    hand: int
    mix: Annotated[Array[float], MAX_CARDS]  # the result: how often to lay each card
    support: int  # the cards outside which the mix is 0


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
    """The attacker's cards by the defender's, with a `BORDER`. A defender's card is labelled from `MAX_CARDS` up."""

    labels: Annotated[Array[int], MAX_CARDS]
    rows: Annotated[Array[Row], MAX_CARDS + 1]


new_card_game, new_row, new_tableau = scratch(CardGame), scratch(Row), scratch(Tableau)


@kernel
def tabulate(box: Box, game: CardGame, wins_tie: bool, tableau: Tableau) -> None:
    """The attacker's payoffs, raised so that all are positive."""
    cards, least = game.attacker.hand, 0.0
    while cards:
        card, cards, replies = lowest_bit(cards), cards & cards - 1, game.defender.hand
        row = tableau.rows[card]
        while replies:
            reply, replies = lowest_bit(replies), replies & replies - 1
            row.cells[reply] = np.float64(game.bonus[card][reply]) + attacker_wins(box, card, reply, wins_tie)
            least = min(least, row.cells[reply])
    for card in range(box.battle_cards):
        row = tableau.rows[card]
        row.label, row.cells[BORDER] = card, 1
        for reply in range(MAX_CARDS):
            row.cells[reply] += 1 - least
    for reply in range(MAX_CARDS):
        tableau.labels[reply], tableau.rows[BORDER].cells[reply] = MAX_CARDS + reply, -1


@kernel
def entering_column(tableau: Tableau, columns: int) -> int:
    """By Bland's rule: of those that gain, the one with the lowest label. `NONE` if none does."""
    border, first = tableau.rows[BORDER].cells, NO_LABEL << 4  # a label, then four bits for its column
    while columns:
        column, columns = lowest_bit(columns), columns & columns - 1
        first = min(first, tableau.labels[column] + NO_LABEL * (border[column] >= -TINY) << 4 | column)
    return first & 15 if first >> 4 < NO_LABEL else NONE


@kernel
def leaving_row(tableau: Tableau, rows: int, column: int) -> Row:
    """By Bland's rule: of those that bind first, the one with the lowest label."""
    ratios, least, later, first = new_row().cells, np.inf, rows, NO_LABEL << 4
    while later:
        index, later = lowest_bit(later), later & later - 1
        cells = tableau.rows[index].cells
        ratios[index] = cells[BORDER] / max(cells[column], TINY) + NEVER * (cells[column] <= TINY)
        least = min(least, ratios[index])
    while rows:
        index, rows = lowest_bit(rows), rows & rows - 1
        first = min(first, tableau.rows[index].label + NO_LABEL * (ratios[index] >= least + TINY) << 4 | index)
    return tableau.rows[first & 15]


@kernel
def pivot(tableau: Tableau, rows: int, column: int) -> None:
    """One exchange. Rows are worked on at their full length, which takes the processor fewer steps."""
    leaving, scaled = leaving_row(tableau, rows, column), new_row()
    scale, rows = 1 / leaving.cells[column], rows | 1 << BORDER
    for other in range(BORDER + 1):
        scaled.cells[other] = leaving.cells[other] * scale
    while rows:
        row, rows = tableau.rows[lowest_bit(rows)], rows & rows - 1
        factor = row.cells[column]
        for other in range(BORDER + 1):
            row.cells[other] -= factor * scaled.cells[other]
        row.cells[column] = -factor * scale
    scaled.label, tableau.labels[column] = tableau.labels[column], leaving.label
    assign(leaving, scaled)
    leaving.cells[column] = scale


@kernel
def solve(box: Box, game: CardGame, wins_tie: bool) -> None:
    """Fills in the mixes, which are blank, from which neither side gains by departing, and the odds."""
    tableau = new_tableau()
    attacker, defender = game.attacker, game.defender
    tabulate(box, game, wins_tie, tableau)
    for _ in range(MAX_PIVOTS):
        column = entering_column(tableau, defender.hand)
        if column == NONE:
            break
        pivot(tableau, attacker.hand, natural(column))
    border, rows, columns = tableau.rows[BORDER].cells, 0, 0  # those that were exchanged
    for card in range(box.battle_cards):
        rows |= int(tableau.rows[card].label >= MAX_CARDS) << card
        columns |= int(tableau.labels[card] < MAX_CARDS) << card
    while rows:
        row, rows = tableau.rows[lowest_bit(rows)], rows & rows - 1
        defender.mix[natural(row.label - MAX_CARDS)] = max(0.0, row.cells[BORDER] / border[BORDER])
        defender.support |= 1 << row.label - MAX_CARDS
    while columns:
        column, columns, replies = lowest_bit(columns), columns & columns - 1, defender.support
        card = natural(tableau.labels[column])
        attacker.mix[card] = max(0.0, border[column] / border[BORDER])
        attacker.support |= 1 << card
        while replies:
            reply, replies = lowest_bit(replies), replies & replies - 1
            game.odds += attacker.mix[card] * defender.mix[reply] * attacker_wins(box, card, reply, wins_tie)


@kernel
def attack_odds(box: Box, attack: int, defence: int) -> float:
    """The odds that `solve` gives these hands where the defender wins a tie, and neither thinks of later Card Games.

    The highest card is beaten only by the lowest, the lowest by a middling one, and a middling one by any higher. If
    it takes n cards to beat all of the defender's, each side mixes evenly among n, and n of those pairs are won.
    """
    highest = box.battle_cards - 1
    own, theirs = attack & (1 << highest) - 2, defence & (1 << highest) - 2  # the middling cards
    outranks, meets_lowest, meets_highest = own & ~theirs > theirs, holds(defence, 0), holds(defence, highest)
    if (meets_highest and not holds(attack, 0)) or (meets_lowest and not own):
        return 0.0
    if theirs and not outranks and not holds(attack, highest):
        return 0.0
    needed = int(meets_highest) + int(meets_lowest) + int(theirs != 0 and not (meets_lowest and outranks))
    share = np.float32(1 / needed)
    return float(np.float32(needed) * (share * share))
