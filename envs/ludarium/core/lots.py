"""Chance for generators of components."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from ludarium.core.stream import derive

T = TypeVar("T")


class Lots:
    """Seeded choices that are the same in every release, which those of `random` and NumPy are not promised to be."""

    def __init__(self, seed: int) -> None:
        self._counter = derive(seed, "lots")

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound` - 1."""
        if bound < 1:
            raise ValueError("there is nothing to choose from")
        self._counter = z = (self._counter + 0x9E3779B97F4A7C15) % 2**64  # SplitMix64, on Python's own integers
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return (z ^ z >> 31) * int(bound) >> 64

    def between(self, low: int, high: int) -> int:
        """Both are included."""
        return low + self.below(high - low + 1)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """So many of the items, none of them twice, in a random order."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(count)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        listed = list(items)
        return self.sample(listed, len(listed))
