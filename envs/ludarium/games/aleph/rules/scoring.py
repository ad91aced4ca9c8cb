"""L12 and L13: the result."""

from ludarium.authoring import kernel
from ludarium.games.aleph.rules.battle import life_on_board
from ludarium.games.aleph.rules.state import AlephPosition, Box


@kernel
def score(state: AlephPosition, box: Box, seat: int) -> int:
    """L13."""
    return life_on_board(state, seat)


@kernel
def standing(state: AlephPosition, box: Box, seat: int) -> int:
    """L12 and L13. In a draw, both have 0."""
    return 1 if state.winner == seat else 0
