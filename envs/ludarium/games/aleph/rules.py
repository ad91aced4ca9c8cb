"""The order in which the chapters apply, and the result."""

from ludarium.authoring import NOBODY, OVER, Array, kernel
from ludarium.games.aleph.battle import can_act, end_turn, fight, legal_battle, life_on_board
from ludarium.games.aleph.muster import hand_over, legal_setup, set_up, task_of
from ludarium.games.aleph.state import OBSTACLE, OFF_BOARD, Box, Phase, Table, Task


@kernel
def start(state: Table, box: Box) -> None:
    state.board[OFF_BOARD] = OBSTACLE
    state.defender = state.winner = NOBODY


@kernel
def legal(state: Table, box: Box, mask: Array[bool]) -> None:
    if state.phase == Phase.BATTLE:
        legal_battle(state, box, mask)
    else:
        legal_setup(state, box, state.seat, mask)


@kernel
def apply(state: Table, box: Box, action: int) -> None:
    if state.phase == Phase.BATTLE:
        fight(state, box, action)
    else:
        set_up(state, box, state.seat, action)
        if task_of(state, box, state.seat) == Task.NOTHING:
            hand_over(state, box)
    while state.phase == Phase.BATTLE and state.seat != OVER and not can_act(state, box):  # L7
        end_turn(state, box, 0)


@kernel
def score(state: Table, box: Box, seat: int) -> int:
    """L13."""
    return life_on_board(state, seat)


@kernel
def standing(state: Table, box: Box, seat: int) -> int:
    """L12 and L13. In a draw, both have 0."""
    return 1 if state.winner == seat else 0
