"""The order in which the chapters apply."""

from ludarium.authoring import NOBODY, OVER, Array, assign, kernel
from ludarium.games.aleph.rules.battle import can_act, end_turn, legal_battle
from ludarium.games.aleph.rules.muster import legal_setup
from ludarium.games.aleph.rules.state import AlephPosition, Box, Phase


@kernel
def start(state: AlephPosition, box: Box) -> None:
    assign(state.empty, box.board)
    state.defender = state.winner = NOBODY


@kernel
def legal(state: AlephPosition, box: Box, mask: Array[bool]) -> None:
    if state.phase == Phase.BATTLE:
        legal_battle(state, box, mask)
    else:
        legal_setup(state, box, state.seat, mask)


@kernel
def skip_idle_turns(state: AlephPosition, box: Box) -> None:
    """L7. A turn in which nothing more can be done ends without a decision."""
    while state.phase == Phase.BATTLE and state.seat != OVER and not can_act(state, box):
        end_turn(state, box, 0)
