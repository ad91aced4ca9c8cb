"""Sets of cards, as bits."""

from ludarium.authoring import Stream, below, kernel


@kernel
def holds(hand: int, card: int) -> bool:
    return hand >> card & 1 == 1


@kernel
def size_of(hand: int) -> int:
    cards = 0
    while hand:
        hand &= hand - 1
        cards += 1
    return cards


@kernel
def lowest_of(hand: int) -> int:
    return size_of((hand & -hand) - 1)


@kernel
def any_of(stream: Stream, hand: int) -> int:
    """A card at random from a hand that is not empty."""
    for _ in range(below(stream, size_of(hand))):
        hand &= hand - 1
    return lowest_of(hand)
