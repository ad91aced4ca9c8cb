"""Sixteen float32 as one value, for compiled code only. LLVM fits it to whatever vector registers the CPU has.

Nothing here checks an index.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Of `args[0][args[1], args[2]]`."""
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, signature.args[0], matrix, args[1:3]), _VECTOR.as_pointer()
    )


def _call(builder: Any, name: str, result: Any, args: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [one.type for one in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"{name}.v{LANES}f32"), args, **options)


def _load(_typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + LANES]`"""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _LANES(matrix, types.int64, types.int64), lower


def _store(_typing: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=4)

    return types.none(matrix, types.int64, types.int64, lanes), lower


def _repeated(_typing: Any, number: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))

    return _LANES(types.float32), lower


def _plus(_typing: Any, first: Any, second: Any) -> Any:
    return _LANES(first, second), lambda _context, builder, _signature, args: builder.fadd(*args)


def _times_plus(_typing: Any, first: Any, second: Any, third: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _call(builder, "llvm.fmuladd", _VECTOR, args)

    return _LANES(first, second, third), lower


def _where_positive(_typing: Any, gate: Any, lanes: Any) -> Any:
    """`lanes`, with 0 wherever `gate` is at most 0. A NaN passes, so that divergence shows."""

    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_unordered(">", args[0], _VECTOR(None)), args[1], _VECTOR(None))

    return _LANES(gate, lanes), lower


def _total(_typing: Any, lanes: Any) -> Any:
    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        number = ir.FloatType()
        return _call(builder, "llvm.vector.reduce.fadd", number, [number(-0.0), *args], fastmath=("reassoc",))

    return types.float32(lanes), lower


load, store, repeated, plus, times_plus, where_positive, total = map(
    intrinsic, (_load, _store, _repeated, _plus, _times_plus, _where_positive, _total)
)
