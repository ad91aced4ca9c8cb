"""L2 to L6: the set-up."""

from ludarium.authoring import NOBODY, Array, at, below, discard_throw, emit, kernel, natural
from ludarium.games.aleph.rules.cells import contains, flip
from ludarium.games.aleph.rules.geometry import OFF_BOARD, turned
from ludarium.games.aleph.rules.state import (
    COMMANDER,
    MAX_KINDS,
    ROLL_OFF_STREAM,
    SEATS,
    AlephPosition,
    Box,
    EventKind,
    Phase,
    Side,
    Task,
)

SIDES = 10  # of a die


@kernel
def task_of(state: AlephPosition, box: Box, seat: int) -> Task:
    side = state.sides[seat]
    if state.phase != Phase.MUSTER:
        return Task.DEPLOY if side.deployed < side.count else Task.NOTHING
    if side.count == 0:
        return Task.ARMY
    if side.points:
        return Task.RECRUIT
    return Task.OBSTACLE if side.obstacles < box.obstacles else Task.NOTHING


@kernel
def recruit_kind(side: Side, box: Box, action: int) -> int:
    return side.army * MAX_KINDS + 1 + action - box.actions.recruit.start


@kernel
def legal_setup(state: AlephPosition, box: Box, seat: int, mask: Array[bool]) -> None:
    actions, side, task = box.actions, state.sides[seat], task_of(state, box, seat)
    if task == Task.ARMY:  # L3
        for army in range(box.armies):
            mask[at(actions.army, army)] = True
    elif task == Task.RECRUIT:  # L3
        for rank in range(box.army_kinds[side.army] - 1):
            action = at(actions.recruit, rank)
            mask[action] = box.kinds[recruit_kind(side, box, action)].cost <= side.points
    else:
        if task == Task.OBSTACLE:  # L4
            start, first, last = actions.obstacle.start, box.camp_cells, box.cells // 2
        else:  # L6
            start, first, last = actions.deploy.start, 0, box.camp_cells
        for cell in range(first, last):
            mask[natural(start + cell)] = contains(state.empty, turned(box, seat, cell))


@kernel
def enlist(side: Side, box: Box, kind: int) -> None:
    figure = side.figures[side.count]
    figure.kind, figure.life, figure.cell = kind, box.kinds[kind].life, OFF_BOARD
    side.points -= box.kinds[kind].cost
    side.living |= 1 << side.count
    side.count += 1


@kernel
def set_up(state: AlephPosition, box: Box, seat: int, action: int) -> None:
    """One choice of the set-up, which the other side does not see."""
    actions, side, task = box.actions, state.sides[seat], task_of(state, box, seat)
    if task == Task.ARMY:  # L3
        side.army, side.points = action - actions.army.start, box.army_points
        enlist(side, box, side.army * MAX_KINDS + COMMANDER)
        emit(state, EventKind.ARMY, seat, side.army, 0, 0, seat)
    elif task == Task.RECRUIT:  # L3
        kind = recruit_kind(side, box, action)
        enlist(side, box, kind)
        emit(state, EventKind.RECRUIT, seat, kind, 0, 0, seat)
    elif task == Task.OBSTACLE:  # L4
        cell = turned(box, seat, action - actions.obstacle.start)
        flip(state.obstacles, cell)
        flip(state.empty, cell)
        side.obstacles += 1
        emit(state, EventKind.OBSTACLE, seat, cell, 0, 0, seat)
    else:  # L6
        figure = side.figures[side.deployed]
        figure.cell = turned(box, seat, action - actions.deploy.start)
        flip(state.empty, figure.cell)
        emit(state, EventKind.DEPLOY, seat, side.deployed, figure.kind, figure.cell, seat)
        side.deployed += 1


@kernel
def first_to_set_up(state: AlephPosition) -> int:
    """L2 and L6: seat 0 musters first, and the attacker deploys first."""
    return 0 if state.phase == Phase.MUSTER else 1 - state.defender


@kernel
def show_musters(state: AlephPosition, box: Box) -> None:
    """L2."""
    for seat in range(SEATS):
        side = state.sides[seat]
        emit(state, EventKind.ARMY_SHOWN, seat, side.army, 0, 0)
        for number in range(side.count):
            emit(state, EventKind.FIGURE_SHOWN, seat, number, side.figures[number].kind, 0)
    for cell in range(box.cells):
        if contains(state.obstacles, cell):
            emit(state, EventKind.OBSTACLE_SHOWN, 2 * cell // box.cells, cell, 0, 0)


@kernel
def show_deployments(state: AlephPosition) -> None:
    """L6."""
    for seat in range(SEATS):
        for number in range(state.sides[seat].count):
            figure = state.sides[seat].figures[number]
            emit(state, EventKind.DEPLOYMENT_SHOWN, seat, number, figure.kind, figure.cell)


@kernel
def holds_aleph(state: AlephPosition, seat: int, number: int) -> bool:
    return state.defender == seat and state.holder == number


@kernel
def give_aleph(state: AlephPosition, seat: int, number: int) -> None:
    state.defender, state.holder = seat, number
    emit(state, EventKind.ALEPH, seat, number, state.sides[seat].figures[number].kind, 0)


@kernel
def roll_off(state: AlephPosition) -> None:
    """L5."""
    stream = state.streams[ROLL_OFF_STREAM]
    while True:
        first, second = 1 + below(stream, SIDES), 1 + below(stream, SIDES)
        emit(state, EventKind.ROLL_OFF, NOBODY, first, second, 0)
        if first != second:
            break
        discard_throw(state, stream, 2, 1)
    give_aleph(state, 0 if first > second else 1, COMMANDER)


@kernel
def hand_over(state: AlephPosition, box: Box) -> None:
    """The deciding side has finished its muster or its deployment."""
    if state.seat == first_to_set_up(state):
        state.seat = 1 - state.seat
        return
    if state.phase == Phase.MUSTER:
        show_musters(state, box)
        roll_off(state)
        state.phase = Phase.DEPLOYMENT
    else:
        show_deployments(state)
        state.phase = Phase.BATTLE
        emit(state, EventKind.TURN, 1 - state.defender, 1, 0, 0)
    state.seat = 1 - state.defender  # L6 and L7
