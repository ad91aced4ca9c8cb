"""L12 and L13: the result."""

from ludarium.authoring import kernel
from ludarium.games.aleph.rules.state import AlephPosition, Box, Phase


@kernel
def score(state: AlephPosition, box: Box, seat: int) -> int:
    """L13. The life left in a side's figures, which count from the moment that they are shown on the board."""
    life = 0
    if state.phase == Phase.BATTLE:
        for number in range(state.sides[seat].count):
            life += state.sides[seat].figures[number].life
    return life


@kernel
def standing(state: AlephPosition, box: Box, seat: int) -> int:
    """L12 and L13. In a draw, both have 0."""
    return 1 if state.winner == seat else 0
