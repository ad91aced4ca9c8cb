"""The order in which the chapters apply."""

from ludarium.authoring import NOBODY, OVER, Array, kernel
from ludarium.games.aleph.rules.battle import can_act, end_turn, fight, legal_battle
from ludarium.games.aleph.rules.muster import hand_over, legal_setup, set_up, task_of
from ludarium.games.aleph.rules.state import OBSTACLE, OFF_BOARD, AlephPosition, Box, Phase, Task


@kernel
def start(state: AlephPosition, box: Box) -> None:
    state.board[OFF_BOARD] = OBSTACLE
    state.defender = state.winner = NOBODY


@kernel
def legal(state: AlephPosition, box: Box, mask: Array[bool]) -> None:
    if state.phase == Phase.BATTLE:
        legal_battle(state, box, mask)
    else:
        legal_setup(state, box, state.seat, mask)


@kernel
def apply(state: AlephPosition, box: Box, action: int) -> None:
    if state.phase == Phase.BATTLE:
        fight(state, box, action)
    else:
        set_up(state, box, state.seat, action)
        if task_of(state, box, state.seat) == Task.NOTHING:
            hand_over(state, box)
    while state.phase == Phase.BATTLE and state.seat != OVER and not can_act(state, box):  # L7
        end_turn(state, box, 0)
