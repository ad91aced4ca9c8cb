"""Sets of cards, as bits."""

from ludarium.authoring import Stream, below, count_bits, kernel, lowest_bit


@kernel
def holds(hand: int, card: int) -> bool:
    return hand >> card & 1 == 1


@kernel
def any_of(stream: Stream, hand: int) -> int:
    """A card at random from a hand that is not empty."""
    ticket, card = below(stream, count_bits(hand)), 0
    while hand:  # to stop at the card would be a branch that cannot be predicted
        card += lowest_bit(hand) * (ticket == 0)
        ticket, hand = ticket - 1, hand & hand - 1
    return card
