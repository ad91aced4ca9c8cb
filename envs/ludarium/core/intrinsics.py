"""Functions that compile to single machine instructions, or to none. Their bodies are what they mean in Python."""

import sys
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from ludarium.core.record import Array, Record

_CACHE_LINE = 64


def natural(number: int) -> int:
    """A number that is promised not to be negative, so that indexing with it need not look whether it is."""
    return number


def eight_flags(mask: Array[bool], start: int) -> int:
    """Eight entries of a mask as the bytes of one number, the first entry lowest."""
    return sum(int(mask[start + index]) << 8 * index for index in range(8))


def prefetch(record: Record) -> None:
    """Asks the processor to load a record that will soon be read."""


type_callable(prefetch)(lambda _context: lambda record: types.none)
type_callable(natural)(lambda _context: lambda number: types.int64)
type_callable(eight_flags)(lambda _context: lambda mask, start: types.int64 if mask.is_c_contig else None)


@lower_builtin(prefetch, types.Record)  # type: ignore[untyped-decorator]
def _lower_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, number = builder.bitcast(args[0], cgutils.voidptr_t), cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, signature.args[0].size, _CACHE_LINE):
        builder.call(fetch, [builder.gep(start, [number(offset)]), number(0), number(3), number(1)])
    return context.get_dummy_value()


@lower_builtin(natural, types.Integer)  # type: ignore[untyped-decorator]
def _lower_natural(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    number = context.cast(builder, args[0], signature.args[0], types.int64)
    builder.assume(builder.icmp_signed(">=", number, number.type(0)))
    return number


@lower_builtin(eight_flags, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _lower_eight_flags(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start = context.cast(builder, args[1], signature.args[1], types.intp)
    first = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [start])
    flags = builder.load(builder.bitcast(first, context.get_value_type(types.int64).as_pointer()), align=1)
    return flags if sys.byteorder == "little" else builder.bswap(flags)
