"""L7 and L10 to L13: turns, combat and the ending."""

from ludarium.authoring import NOBODY, OVER, Array, Stream, at, below, emit, inlined, kernel, natural
from ludarium.games.aleph.rules.cells import flip, load
from ludarium.games.aleph.rules.geometry import OFF_BOARD, can_step, mark, targets_from, turned, walk_from
from ludarium.games.aleph.rules.muster import SIDES, give_aleph, holds_aleph
from ludarium.games.aleph.rules.state import (
    COMBAT_STREAM,
    COMMANDER,
    AlephPosition,
    Box,
    EventKind,
    Figure,
    Kind,
    take_figure,
)

MISS = 1
BLOCK = 8  # or more


@inlined
def targets_of(state: AlephPosition, box: Box, figure: Figure) -> int:
    return targets_from(state, box, box.kinds[natural(figure.kind)].pattern, figure.cell)


@kernel
def legal_battle(state: AlephPosition, box: Box, mask: Array[bool]) -> None:
    """L7."""
    actions, seat = box.actions, natural(state.seat)
    own = state.sides[seat]
    movers, strikers = int(own.living & ~own.moved), int(own.living & ~own.struck)
    while strikers:
        number, strikers = take_figure(strikers)
        targets = targets_of(state, box, own.figures[number])
        while targets:
            target, targets = take_figure(targets)
            mask[at(actions.attack, number, target)] = True
    while movers:
        number, movers = take_figure(movers)
        figure, moves = own.figures[number], at(actions.move, number)
        cells = walk_from(box, figure.cell, box.kinds[natural(figure.kind)].move, load(state.empty))
        mark(box, cells, seat, mask, moves, True)
        mask[natural(moves + turned(box, seat, figure.cell))] = False
    mask[actions.end.start] = True


@kernel
def can_act(state: AlephPosition, box: Box) -> bool:
    """L7. Whether there is any choice but to end the turn."""
    own = state.sides[state.seat]
    movers, strikers = int(own.living & ~own.moved), int(own.living & ~own.struck)
    while movers:
        number, movers = take_figure(movers)
        figure = own.figures[number]
        if box.kinds[figure.kind].move and can_step(state, box, figure.cell):
            return True
    while strikers:
        number, strikers = take_figure(strikers)
        if targets_of(state, box, own.figures[number]):
            return True
    return False


@kernel
def move(state: AlephPosition, number: int, cell: int) -> None:
    """L8."""
    own = state.sides[state.seat]
    figure = own.figures[number]
    emit(state, EventKind.MOVE, state.seat, figure.kind, figure.cell, cell)
    flip(state.empty, figure.cell)
    flip(state.empty, cell)
    figure.cell = cell
    own.moved |= 1 << number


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
    own, enemy = state.sides[seat], state.sides[1 - seat]
    figure, target = own.figures[number], enemy.figures[target_number]
    own.struck |= 1 << number
    emit(state, EventKind.ATTACK, seat, figure.kind, figure.cell, target.cell)
    damage = roll_combat(state, state.streams[COMBAT_STREAM + seat], box.kinds[figure.kind], box.kinds[target.kind])
    if damage == 0:
        return
    target.life = max(0, target.life - damage)
    emit(state, EventKind.DAMAGE, 1 - seat, target.kind, damage, target.life)
    if target.life:
        return
    emit(state, EventKind.FALL, 1 - seat, target_number, target.kind, target.cell)
    flip(state.empty, target.cell)
    target.cell = OFF_BOARD
    enemy.living ^= 1 << target_number
    if holds_aleph(state, 1 - seat, target_number):  # L11
        give_aleph(state, seat, COMMANDER if own.figures[COMMANDER].life else number)
    if enemy.living == 0:  # L12
        state.seat, state.winner = OVER, seat


@kernel
def end_turn(state: AlephPosition, box: Box, chosen: int) -> None:
    """L7 and L13."""
    emit(state, EventKind.END, state.seat, chosen, 0, 0)
    own = state.sides[state.seat]
    own.moved = own.struck = 0
    state.turn += 1
    if state.turn == 2 * box.turn_limit:
        state.seat, state.winner = OVER, state.defender if box.holder_wins else NOBODY
    else:
        state.seat = 1 - state.seat
        emit(state, EventKind.TURN, state.seat, state.turn // 2 + 1, 0, 0)
