"""C17: the score, which is public at all times."""

from ludarium.authoring import kernel, natural
from ludarium.games.cetatea.rules.state import MAX_GATES, Box, CetateaPosition


@kernel
def score(state: CetateaPosition, box: Box, seat: int) -> int:
    player, points, seals = state.players[natural(seat)], box.points, 0
    for gate in range(MAX_GATES):
        seals += player.seals[gate]
    return (
        player.gates * points.gate
        + (player.gates == box.gates) * points.all_gates
        + player.objectives * points.objective
        + player.saved
        + seals * points.seal
        + player.conquests * points.conquest
        + player.card_games * points.card_game
        + player.finishes * points.finish
    )
