"""What one seat knows, as numbers."""

from ludarium import authoring
from ludarium.authoring import NOBODY, OVER, Array, Block, at, inlined, kernel, natural, place_of, seat_after
from ludarium.games.cetatea.rules.hands import lowest_of, size_of
from ludarium.games.cetatea.rules.hidden import unseen_traps
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import DECISIONS, NONE, SAVED, Box, CetateaPosition, Phase

ROUNDS_SHOWN = 3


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
def show_hand(hand: int, first: int, out: Array[float]) -> None:
    while hand:
        out[natural(first + lowest_of(hand))] = 1
        hand &= hand - 1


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
        show_hand(state.unturned, layout.unturned.start, out)
        out[at(layout.card_up, state.card_up)] = 1
    elif state.phase == Phase.MARCH:
        out[at(layout.steps, 0)] = state.moves[state.moves_begun - 1].steps / 4
    for index in range(state.moves_begun, state.moves_won):
        move = state.moves[index]
        place = place_of(box, move.seat, seat)
        out[at(layout.moves, index - state.moves_begun, place)] = move.steps / 4
        out[at(layout.pawns, place, 1)] += move.steps / box.last_square


@inlined
def observe_boards(state: CetateaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout = box.layout
    for treasure in range(box.treasures):
        carrier = state.carrier[treasure]
        column = place_of(box, carrier, seat) if carrier >= 0 else box.num_players
        out[at(layout.treasures, treasure, column)] = box.treasure_value[treasure] * (carrier != SAVED) / 16
    for gate in range(box.gates):
        holder = state.holder[box.gate_square[gate]]
        out[at(layout.gates, gate, place_of(box, holder, seat))] = holder != NOBODY
    for objective in range(box.objectives):
        holder = state.holder[box.objective_square[objective]]
        out[at(layout.objectives, objective, place_of(box, holder, seat))] = holder != NOBODY


@inlined
def observe_player(state: CetateaPosition, box: Box, seat: int, place: int, out: Array[float]) -> None:
    """What everyone knows of one seat."""
    layout, player = box.layout, state.players[seat]
    out[at(layout.face_down, place)] = player.face_down / 2
    out[at(layout.pawns, place, 0)] = player.pawn / box.last_square
    out[at(layout.pawns, place, 1)] += player.pawn / box.last_square
    out[at(layout.soldiers, place, player.soldier)] = 1
    out[at(layout.carried, place, 0)] = player.carried / 16
    out[at(layout.carried, place, 1)] = player.carried / 16 * box.places[box.exit].chance[2][player.soldier]
    for gate in range(box.gates):
        out[at(layout.seals, gate, place)] = bounded(player.seals[gate] / 2)
    cards = at(layout.battle_cards, place)
    for card in range(box.battle_cards):
        out[cards + card] = player.battle_cards >> card & 1
    out[at(layout.trap_counts, place)] = size_of(player.traps) / 4
    show_hand(player.passed & state.unplayed, layout.traps_passed.start + place * box.traps, out)


@inlined
def observe(state: CetateaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout, own_score = box.layout, score(state, box, seat)
    observe_turn(state, box, seat, out)
    observe_boards(state, box, seat, out)
    for place in range(box.num_players):
        other = seat_after(box, seat, place)
        observe_player(state, box, other, place, out)
        out[at(layout.scores, place)] = bounded(
            (score(state, box, other) - own_score) / 32 if place else own_score / 64
        )
    show_hand(state.players[seat].traps, layout.traps.start, out)
    show_hand(unseen_traps(state, seat), layout.traps_unseen.start, out)
    if state.laid != NONE and state.mover == seat:
        out[at(layout.card_laid, state.laid)] = 1
