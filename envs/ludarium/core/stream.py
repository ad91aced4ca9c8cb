"""Random streams (SplitMix64), the scripts that they can follow instead, and seeds derived by hashing."""

import hashlib
import operator
import secrets
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.jit import inlined, kernel, pointer_to
from ludarium.core.record import Array, Record

GAMMA = np.uint64(0x9E3779B97F4A7C15)
SEED_LIMIT = 2**64
MOST_DRAWS = 64


class Stream(Record):
    counter: np.uint64
    script: Annotated[int, np.int64]  # the address of a `Script`, only while outcomes are being listed


class Script(Record):
    """Dictates the draws of one step, and notes each. A draw with only one result is not counted."""

    values: Annotated[Array[int], MOST_DRAWS]
    bounds: Annotated[Array[int], MOST_DRAWS]
    chances: Annotated[Array[Annotated[float, np.float64]], MOST_DRAWS]
    taken: int
    discarded: int  # how many draws, the last that were taken, made a throw that does not count
    is_endless: bool  # it drew a real number, or too often


script_at = pointer_to(Script)


@kernel
def mix(z: Any) -> Any:
    """Scrambles unsigned 64-bit numbers, one to one."""
    z = np.multiply(z ^ (z >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    z = np.multiply(z ^ (z >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    return z ^ (z >> np.uint64(31))


@kernel
def folded(key: int, value: int) -> int:
    """A hash of a hash so far and one more number, neither of them negative."""
    return int(np.int64(mix(np.add(np.multiply(np.uint64(key), GAMMA), np.uint64(value))) >> np.uint64(1)))


@kernel
def bits(stream: Stream) -> Any:
    """The stream's next 64 bits."""
    stream.counter = np.add(stream.counter, GAMMA)
    return mix(stream.counter)


@kernel
def start_at(stream: Stream, seed: int, taken: int) -> None:
    """Makes this the stream of a seed, after so many numbers were taken from it."""
    stream.counter = np.add(mix(np.uint64(seed)), np.multiply(np.uint64(taken), GAMMA))


@kernel
def rewind(stream: Stream) -> None:
    """Takes its script, if it has one, back to the start of the step."""
    if stream.script:
        script = script_at(stream.script)
        script.taken = script.discarded = 0


@inlined
def _unscripted(stream: Stream, bound: int) -> int:
    return int(np.int64(bits(stream) >> np.uint64(24)) * bound >> 40)


@kernel
def _dictated(script: Script, bound: int) -> int:
    """The script's next value, or -1 if chance decides. It does after a discarded throw, so that the step ends."""
    if bound < 2 or script.discarded:
        return -1
    if script.taken == MOST_DRAWS:
        script.is_endless = True
        return -1
    script.bounds[script.taken], script.chances[script.taken] = bound, 1 / bound
    script.taken += 1
    return int(script.values[script.taken - 1])


@kernel
def below(stream: Stream, bound: int) -> int:
    """A whole number from 0 to `bound` - 1, for bounds under 2**23."""
    value = _unscripted(stream, bound)
    dictated = _dictated(script_at(stream.script), bound) if stream.script else -1
    return value if dictated < 0 else dictated


@kernel
def uniform(stream: Stream) -> float:
    """A number from 0 up to, but not including, 1. The outcomes of a step that draws one cannot be listed."""
    if stream.script and not script_at(stream.script).discarded:
        script_at(stream.script).is_endless = True
    return float(np.int64(bits(stream) >> np.uint64(11))) / 9007199254740992.0


@kernel
def _dictated_ticket(script: Script, counts: Array[int], total: int, otherwise: int) -> int:
    """A script chooses among the kinds that are left, as the items of one kind are all alike."""
    kinds = ticket = 0
    for index in range(len(counts)):
        kinds += int(counts[index] > 0)
    passed = _dictated(script, kinds)
    for index in range(len(counts)):
        if counts[index] and not passed:
            script.chances[script.taken - 1] = int(counts[index]) / total
            return ticket
        passed -= int(counts[index] > 0)
        ticket += int(counts[index])
    return otherwise


@kernel
def draw(stream: Stream, counts: Array[int]) -> int:
    """Takes one item at random from counts of what remains. Returns its index, or -1 if none is left."""
    total = 0
    for index in range(len(counts)):
        total += int(counts[index])
    if total == 0:
        return -1
    ticket, index = _unscripted(stream, total), 0
    if stream.script:
        ticket = _dictated_ticket(script_at(stream.script), counts, total, ticket)
    for kind in range(len(counts)):  # to stop at the item would be a branch that cannot be predicted
        ticket -= int(counts[kind])
        index += ticket >= 0
    counts[index] -= 1
    return index


def checked_seed(seed: int | None) -> int:
    """The seed as a Python integer. `None` asks the operating system for one."""
    if seed is None:
        return secrets.randbits(63)
    if not isinstance(seed, int | np.integer) or not 0 <= seed < SEED_LIMIT:
        raise ValueError(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return operator.index(seed)


def derive(seed: int | None, *purpose: str | int) -> int:
    """A 63-bit seed that is unrelated to `seed`, and to what any other purpose derives from it."""
    text = "/".join(str(part) for part in (checked_seed(seed), *purpose))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little") >> 1


@kernel
def numbered_seed(key: Any, number: Any) -> Any:
    """The seed with this unsigned number in the series that `key` names."""
    return mix(np.add(np.multiply(number, GAMMA), key)) >> np.uint64(1)


def numbered_seeds(key: int, numbers: ArrayLike) -> NDArray[np.uint64]:
    """The seeds with these numbers in the series that `key`, a result of `derive`, names."""
    seeds: NDArray[np.uint64] = numbered_seed(np.uint64(key), np.atleast_1d(numbers).astype(np.uint64))
    return seeds
