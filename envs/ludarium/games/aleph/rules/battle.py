"""L7 and L10 to L13: turns, combat and the ending."""

from ludarium.authoring import NOBODY, OVER, Array, Stream, at, below, emit, kernel
from ludarium.games.aleph.rules.geometry import EMPTY, FIGURE, OFF_BOARD, can_step, explore, new_walk, reaches, turned
from ludarium.games.aleph.rules.muster import SIDES, give_aleph, holds_aleph
from ludarium.games.aleph.rules.scoring import score
from ludarium.games.aleph.rules.state import COMBAT_STREAM, COMMANDER, AlephPosition, Box, EventKind, Figure, Kind

MISS = 1
BLOCK = 8  # or more


@kernel
def legal_battle(state: AlephPosition, box: Box, mask: Array[bool]) -> None:
    """L7."""
    actions, seat, walk = box.actions, state.seat, new_walk()
    own, enemy = state.sides[seat], state.sides[1 - seat]
    for number in range(own.count):
        figure = own.figures[number]
        if figure.life == 0:
            continue
        kind = box.kinds[figure.kind]
        if not figure.moved:
            explore(state.board, box, figure.cell, kind.move, walk)
            moves = at(actions.move, number)
            for index in range(1, walk.count):
                mask[moves + turned(box, seat, walk.cells[index])] = True
        if not figure.struck:
            for target in range(enemy.count):
                if reaches(state.board, box, kind.pattern, figure.cell, enemy.figures[target].cell):
                    mask[at(actions.attack, number, target)] = True
    mask[actions.end.start] = True


@kernel
def can_act(state: AlephPosition, box: Box) -> bool:
    """L7. Whether there is any choice but to end the turn."""
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    for number in range(own.count):
        figure = own.figures[number]
        kind = box.kinds[figure.kind]
        if not figure.moved and kind.move and can_step(state.board, box, figure.cell):
            return True
        if not figure.struck:
            for target in range(enemy.count):
                if reaches(state.board, box, kind.pattern, figure.cell, enemy.figures[target].cell):
                    return True
    return False


@kernel
def move(state: AlephPosition, figure: Figure, cell: int) -> None:
    """L8."""
    emit(state, EventKind.MOVE, state.seat, figure.kind, figure.cell, cell)
    state.board[figure.cell], state.board[cell] = EMPTY, FIGURE
    figure.cell, figure.moved = cell, True


@kernel
def damage_of(striker: Kind, target: Kind, lead: int) -> int:
    """L10. The damage when the striker's roll exceeds the target's second by `lead`."""
    return max(0, lead * striker.attack // target.defence)


@kernel
def roll_combat(state: AlephPosition, dice: Stream, striker: Kind, target: Kind) -> int:
    """L10. The damage of one attack."""
    strike = 1 + below(dice, SIDES)
    block = 0 if strike == MISS else 1 + below(dice, SIDES)
    parry = 0 if strike == MISS or block >= BLOCK else 1 + below(dice, SIDES)
    emit(state, EventKind.ROLLS, state.seat, strike, block, parry)
    return damage_of(striker, target, strike - parry) if parry else 0


@kernel
def attack(state: AlephPosition, box: Box, number: int, target_number: int) -> None:
    """L10 to L12."""
    seat = state.seat
    own, target = state.sides[seat], state.sides[1 - seat].figures[target_number]
    figure = own.figures[number]
    figure.struck = True
    emit(state, EventKind.ATTACK, seat, figure.kind, figure.cell, target.cell)
    damage = roll_combat(state, state.streams[COMBAT_STREAM + seat], box.kinds[figure.kind], box.kinds[target.kind])
    if damage == 0:
        return
    target.life = max(0, target.life - damage)
    emit(state, EventKind.DAMAGE, 1 - seat, target.kind, damage, target.life)
    if target.life:
        return
    emit(state, EventKind.FALL, 1 - seat, target_number, target.kind, target.cell)
    state.board[target.cell] = EMPTY
    target.cell = OFF_BOARD
    if holds_aleph(state, 1 - seat, target_number):  # L11
        give_aleph(state, seat, COMMANDER if own.figures[COMMANDER].life else number)
    if score(state, box, 1 - seat) == 0:  # L12
        state.seat, state.winner = OVER, seat


@kernel
def end_turn(state: AlephPosition, box: Box, chosen: int) -> None:
    """L7 and L13."""
    emit(state, EventKind.END, state.seat, chosen, 0, 0)
    own = state.sides[state.seat]
    for number in range(own.count):
        own.figures[number].moved = own.figures[number].struck = False
    state.turn += 1
    if state.turn == 2 * box.turn_limit:
        state.seat, state.winner = OVER, state.defender if box.holder_wins else NOBODY
    else:
        state.seat = 1 - state.seat
        emit(state, EventKind.TURN, state.seat, state.turn // 2 + 1, 0, 0)
