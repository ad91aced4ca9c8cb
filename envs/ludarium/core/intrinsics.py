"""Functions that compile to single machine instructions, or to none. Their bodies are what they mean in Python."""

import sys
from functools import partial
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from ludarium.core.record import Array, Record

_CACHE_LINE = 64
_WORD = ir.IntType(64)


def natural(number: int) -> int:
    """A number that is promised not to be negative, so that indexing with it need not look whether it is."""
    return number


def count_bits(number: int) -> int:
    """How many of a number's 64 bits are set."""
    return (int(number) % 2**64).bit_count()


def lowest_bit(number: int) -> int:
    """The place of the lowest bit that is set, or 64 if none is."""
    return (int(number) & -int(number)).bit_length() - 1 if number else 64


def flags_16(mask: Array[bool], start: int) -> int:
    """Sixteen entries of a mask as the bits of one number, the first entry lowest."""
    return sum(int(mask[start + index]) << index for index in range(16))


def flags_64(mask: Array[bool], start: int) -> int:
    return sum(flags_16(mask, start + offset) << offset for offset in range(0, 64, 16))


def prefetch(memory: Record | Array[Any]) -> None:
    """Asks the processor to load a record, or a contiguous array, that will soon be used."""


def add_atomically(numbers: Array[int], index: int, amount: int) -> int:
    """Returns the entry as it was. A thread that reads the sum also sees all that this thread wrote before."""
    numbers[index] += amount
    return numbers[index] - amount


def read_atomically(numbers: Array[int], index: int) -> int:
    return numbers[index]


def pause() -> None:
    """Tells the processor that this thread is only waiting."""


for _function in (natural, count_bits, lowest_bit):
    type_callable(_function)(lambda _context: lambda number: types.int64)
type_callable(prefetch)(lambda _context: lambda memory: types.none)
type_callable(add_atomically)(lambda _context: lambda numbers, index, amount: types.int64)
type_callable(read_atomically)(lambda _context: lambda numbers, index: types.int64)
type_callable(pause)(lambda _context: lambda: types.none)


def _word(context: Any, builder: Any, signature: Any, args: Any, place: int) -> Any:
    return context.cast(builder, args[place], signature.args[place], types.int64)


def _entry(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of `args[0][args[1]]`."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [_word(context, builder, signature, args, 1)])


@lower_builtin(natural, types.Integer)  # type: ignore[untyped-decorator]
def _lower_natural(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    number = _word(context, builder, signature, args, 0)
    builder.assume(builder.icmp_signed(">=", number, _WORD(0)))
    return number


@lower_builtin(count_bits, types.Integer)  # type: ignore[untyped-decorator]
def _lower_count_bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(_word(context, builder, signature, args, 0))


@lower_builtin(lowest_bit, types.Integer)  # type: ignore[untyped-decorator]
def _lower_lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(_word(context, builder, signature, args, 0), cgutils.false_bit)


def _lower_flags(count: int, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.VectorType(ir.IntType(8), count)
    flags = builder.load(builder.bitcast(_entry(context, builder, signature, args), kind.as_pointer()), align=1)
    bits = builder.bitcast(builder.icmp_unsigned("!=", flags, kind(None)), ir.IntType(count))
    return builder.zext(bits if sys.byteorder == "little" else builder.bitreverse(bits), _WORD)


for _reader, _count in ((flags_16, 16), (flags_64, 64)):
    type_callable(_reader)(lambda _context: lambda mask, start: types.int64 if mask.is_c_contig else None)
    lower_builtin(_reader, types.Array, types.Integer)(partial(_lower_flags, _count))


def _fetch(builder: Any, start: Any, offset: Any) -> None:
    number = cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.gep(builder.bitcast(start, cgutils.voidptr_t), [offset])
    builder.call(fetch, [address, number(0), number(3), number(1)])


@lower_builtin(prefetch, types.Record)  # type: ignore[untyped-decorator]
def _lower_prefetch_record(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    for offset in range(0, signature.args[0].size, _CACHE_LINE):
        _fetch(builder, args[0], _WORD(offset))
    return context.get_dummy_value()


@lower_builtin(prefetch, types.Array)  # type: ignore[untyped-decorator]
def _lower_prefetch_array(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    size = builder.mul(array.nitems, array.itemsize)
    with cgutils.for_range_slice(builder, _WORD(0), size, _WORD(_CACHE_LINE)) as (offset, _):
        _fetch(builder, array.data, offset)
    return context.get_dummy_value()


@lower_builtin(add_atomically, types.Array, types.Integer, types.Integer)  # type: ignore[untyped-decorator]
def _lower_add_atomically(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    amount = _word(context, builder, signature, args, 2)
    return builder.atomic_rmw("add", _entry(context, builder, signature, args), amount, "seq_cst")


@lower_builtin(read_atomically, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _lower_read_atomically(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load_atomic(_entry(context, builder, signature, args), "seq_cst", 8)


@lower_builtin(pause)  # type: ignore[untyped-decorator]
def _lower_pause(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
    if binding.get_process_triple().startswith("x86_64"):
        kind = ir.FunctionType(ir.VoidType(), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse2.pause"), [])
    return context.get_dummy_value()
