"""What one seat knows, as numbers."""

import numpy as np

from ludarium import authoring
from ludarium.authoring import (
    NOBODY,
    OVER,
    Array,
    Block,
    Span,
    at,
    count_bits,
    inlined,
    kernel,
    natural,
    place_of,
    seat_after,
)
from ludarium.games.cetatea.rules.hidden import unseen_traps
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import DECISIONS, NONE, SAVED, Box, CetateaPosition, Phase

ROUNDS_SHOWN = 3
MOST_SEALS = int(2 * authoring.OBSERVATION_BOUND)
FOUR_CARDS = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.float32)  # by hand: 1 for each card in it


def blocks(box: Box) -> dict[str, Block]:
    players = box.num_players
    return {
        "phase": Block(
            DECISIONS, "one-hot: attack, march, attacker's card, defender's card, seal, retake, trap at a meeting, trap"
        ),
        "rounds_left": Block(ROUNDS_SHOWN + 1, "rounds after this one / 2; then one-hot, from 0 to 2 or more"),
        "turns_left": Block(1, "turns after this one that C9 allows / 60"),
        "to_move": Block(players, "one-hot: who decides"),
        "mover": Block(players, "one-hot: the attacker, or whose soldier marches or whose pawn settles"),
        "rival": Block(players, "one-hot: the defender, the pawn met, or who held the gate that has just fallen"),
        "face_down": Block(players, "face-down main cards / 2"),
        "unturned": Block(box.main_cards, "1 for each main card that is face down, from the lowest up"),
        "card_up": Block(box.main_cards, "one-hot: the attacker's main card, during the chain"),
        "steps": Block(1, "the steps of the march being chosen / 4"),
        "moves": Block((box.main_cards - 1, players), "the moves still to come, in order: steps / 4, under the winner"),
        "pawns": Block((players, 2), "the pawn's square, and the same plus its steps to come, over the last square"),
        "soldiers": Block((players, box.num_places), "one-hot: the soldier's position"),
        "treasures": Block(
            (box.treasures, players + 1), "by position: its value / 16, under its carrier or, last, if it lies there"
        ),
        "carried": Block((players, 2), "treasure carried / 16; that times the chance to reach the exit in two moves"),
        "gates": Block((box.gates, players), "one-hot: the holder"),
        "objectives": Block((box.objectives, players), "one-hot: the holder"),
        "seals": Block((box.gates, players), "seals / 2"),
        "gate_at_stake": Block(box.gates, "one-hot: the gate that is attacked, or that may be retaken"),
        "battle_cards": Block((players, box.battle_cards), "1 for each card not yet shown, from the lowest up"),
        "card_laid": Block(box.battle_cards, "one-hot: this seat's own face-down card"),
        "traps": Block(box.traps, "own traps, along the track"),
        "traps_unseen": Block(box.traps, "traps that another seat holds or that lie aside"),
        "trap_counts": Block(players, "traps held / 4"),
        "traps_passed": Block((players, box.traps), "1 for each unplayed trap on whose square it passed this round"),
        "scores": Block(players, "own score so far / 64; then each other's lead over it / 32"),
    }


@kernel
def bounded(value: float) -> float:
    """Seals are unlimited, and so are the points that they give."""
    return min(max(value, -authoring.OBSERVATION_BOUND), authoring.OBSERVATION_BOUND)


@kernel
def sixteenths(number: int) -> float:
    """In single precision, which saves a conversion."""
    return np.float32(number) * np.float32(1 / 16)  # type: ignore[return-value]


@inlined
def show_hand(hand: int, cell: int, cards: int, out: Array[float]) -> None:
    """Four cards at a time. A loop over only those in hand would end where the processor cannot foresee it."""
    stop = cell + cards
    while cell + 4 <= stop:
        for card in range(4):
            out[natural(cell) + card] = FOUR_CARDS[hand & 15, card]
        hand, cell = hand >> 4, cell + 4
    for card in range(3):
        if card < cards & 3:
            out[natural(cell) + card] = FOUR_CARDS[hand & 15, card]


@inlined
def show_holders(
    state: CetateaPosition, box: Box, seat: int, squares: Array[int], span: Span, out: Array[float]
) -> None:
    """The loops here use `while`, since a `for` would be compiled to scatter instructions, which are slower."""
    index, row = 0, span.start
    while row != span.stop:
        holder = state.holder[natural(squares[natural(index)])]
        out[natural(row + place_of(box, holder, seat))] = holder != NOBODY
        index, row = index + 1, row + box.num_players


@inlined
def observe_turn(state: CetateaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout, rounds_left = box.layout, box.rounds - 1 - state.round
    out[at(layout.rounds_left, 0)] = rounds_left / 2
    out[at(layout.rounds_left, min(1 + rounds_left, ROUNDS_SHOWN))] = 1
    out[at(layout.turns_left, 0)] = (box.turns - state.turn) / 60
    if state.seat != OVER:
        out[at(layout.phase, state.phase)] = 1
        out[at(layout.to_move, place_of(box, state.seat, seat))] = 1
        out[at(layout.mover, place_of(box, state.mover, seat))] = 1
    if state.rival != NOBODY:
        out[at(layout.rival, place_of(box, state.rival, seat))] = 1
    if state.gate != NONE:
        out[at(layout.gate_at_stake, state.gate)] = 1
    if state.phase == Phase.ATTACK:
        show_hand(state.unturned, at(layout.unturned), box.main_cards, out)
        out[at(layout.card_up, state.card_up)] = 1
    elif state.phase == Phase.MARCH:
        out[at(layout.steps, 0)] = state.moves[natural(state.moves_begun - 1)].steps / 4
    for index in range(state.moves_begun, state.moves_won):
        move = state.moves[natural(index)]
        place = place_of(box, move.seat, seat)
        out[at(layout.moves, index - state.moves_begun, place)] = move.steps / 4
        out[at(layout.pawns, place, 1)] += move.steps / box.last_square


@inlined
def observe_treasures(state: CetateaPosition, box: Box, seat: int, out: Array[float]) -> None:
    treasure, row = 0, box.layout.treasures.start
    while row != box.layout.treasures.stop:
        carrier, value = state.carrier[natural(treasure)], box.treasure_value[natural(treasure)]
        column = place_of(box, carrier, seat) * (carrier >= 0) + box.num_players * (carrier < 0)
        out[natural(row + column)] = sixteenths(value * (carrier != SAVED))
        treasure, row = treasure + 1, row + box.num_players + 1


@inlined
def observe_player(state: CetateaPosition, box: Box, seat: int, place: int, out: Array[float]) -> None:
    """What everyone knows of one seat."""
    layout, player = box.layout, state.players[natural(seat)]
    progress, load = player.pawn / box.last_square, sixteenths(player.carried)
    out[at(layout.face_down) + place] = sixteenths(8 * player.face_down)
    out[at(layout.pawns) + 2 * place] = progress
    out[at(layout.pawns) + 2 * place + 1] += progress
    out[at(layout.soldiers, place) + natural(player.soldier)] = 1
    out[at(layout.carried) + 2 * place] = load
    out[at(layout.carried) + 2 * place + 1] = load * box.places[natural(box.exit)].chance[2][natural(player.soldier)]
    gate, row = 0, layout.seals.start
    while row != layout.seals.stop:
        seals = player.seals[natural(gate)]
        out[natural(row + place)] = sixteenths(8 * (seals if seals < MOST_SEALS else MOST_SEALS))
        gate, row = gate + 1, row + box.num_players
    show_hand(player.battle_cards, at(layout.battle_cards, place), box.battle_cards, out)
    out[at(layout.trap_counts) + place] = sixteenths(4 * count_bits(player.traps))
    show_hand(player.passed & state.unplayed, layout.traps_passed.start + place * box.traps, box.traps, out)


@inlined
def observe(state: CetateaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout, seat, own_score = box.layout, natural(seat), 0
    observe_turn(state, box, seat, out)
    observe_treasures(state, box, seat, out)
    show_holders(state, box, seat, box.gate_square, layout.gates, out)
    show_holders(state, box, seat, box.objective_square, layout.objectives, out)
    for place in range(box.num_players):
        other = seat_after(box, seat, place)
        observe_player(state, box, other, place, out)
        lead = score(state, box, other) - own_score
        out[at(layout.scores) + place] = bounded(lead / 32 if place else lead / 64)
        own_score = own_score if place else lead
    show_hand(state.players[seat].traps, layout.traps.start, box.traps, out)
    show_hand(unseen_traps(state, seat), layout.traps_unseen.start, box.traps, out)
    if state.laid != NONE and state.mover == seat:
        out[at(layout.card_laid, state.laid)] = 1
