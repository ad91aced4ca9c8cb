"""What a seat knows of the traps and the face-down battle card, and how the rest is drawn again."""

from ludarium.authoring import NOBODY, Stream, count_bits, kernel
from ludarium.games.cetatea.rules.hands import any_of
from ludarium.games.cetatea.rules.state import NONE, Box, CetateaPosition


@kernel
def unseen_traps(state: CetateaPosition, seat: int) -> int:
    """The traps that, for all this seat knows, another holds or that lie aside. `NOBODY` knows only what all do."""
    return state.unplayed if seat == NOBODY else state.unplayed ^ state.players[seat].traps


@kernel
def resample(state: CetateaPosition, box: Box, seat: int, stream: Stream) -> None:
    """Both are drawn uniformly. A pass is always legal, so it rules nothing out. Main cards are drawn when turned."""
    deck = unseen_traps(state, seat)
    for other in range(box.num_players):
        if other != seat:
            player = state.players[other]
            hand, player.traps = count_bits(player.traps), 0
            for _ in range(hand):
                trap = any_of(stream, deck)
                deck ^= 1 << trap
                player.traps |= 1 << trap
    if state.laid != NONE and state.mover != seat:
        state.laid = any_of(stream, state.players[state.mover].battle_cards)
