"""Counting, listing and drawing the legal actions of a mask, 64 actions at a time."""

from ludarium.core.intrinsics import count_bits, flags_16, flags_64, lowest_bit, natural
from ludarium.core.jit import inlined, kernel
from ludarium.core.record import Array
from ludarium.core.stream import Stream, below

WORD = 64


@inlined
def _short_word(mask: Array[bool]) -> int:
    flags, size = 0, len(mask)
    if size < 16:
        for action in range(size):
            flags |= int(mask[action]) << action
        return flags
    for part in range(WORD // 16):
        first = min(16 * part, size - 16)  # readings may overlap
        flags |= flags_16(mask, first) << first
    return flags


@inlined
def _word(mask: Array[bool], start: int) -> int:
    """The entries from `start` on as bits, the first lowest."""
    if len(mask) < WORD:
        return _short_word(mask)
    beyond = max(0, start + WORD - len(mask))  # the last reading overlaps the one before it
    flags = flags_64(mask, start - beyond)
    return flags >> beyond & ~(-1 << WORD - 1 - beyond << 1)


@inlined
def count_legal(mask: Array[bool]) -> int:
    count = 0
    for start in range(0, len(mask), WORD):
        count += count_bits(_word(mask, start))
    return count


@kernel
def list_legal(mask: Array[bool], actions: Array[int]) -> int:
    """Writes the legal actions at the start of `actions`, and counts them."""
    count = 0
    for start in range(0, len(mask), WORD):
        flags = _word(mask, start)
        while flags:
            actions[natural(count)] = start + lowest_bit(flags)
            flags &= flags - 1
            count += 1
    return count


@inlined
def random_legal(mask: Array[bool], stream: Stream) -> int:
    """A uniformly random legal action, or 0 if there is none. It does not branch on the draw, which is quicker."""
    count = count_legal(mask)
    if count == 0:
        return 0
    ticket, passed, start, rest = below(stream, count), 0, 0, 0
    for word in range((len(mask) - 1) // WORD):
        size = count_bits(flags_64(mask, WORD * word))
        passed += size
        skipped = -int(passed <= ticket)  # all bits, or none
        start, rest = start + (WORD & skipped), rest + (size & skipped)
    flags, ticket = _word(mask, start), ticket - rest
    for step in range(6):
        width = 32 >> step
        size = count_bits(flags & (1 << width) - 1)
        skipped = (size - 1 - ticket) >> 63
        start, flags, ticket = start + (width & skipped), flags >> (width & skipped), ticket - (size & skipped)
    return start
