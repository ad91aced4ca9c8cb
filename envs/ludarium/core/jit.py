"""Compilation: kernels, the cached entry points that reach them, and records on the stack."""

import ctypes
import gc
import hashlib
import logging
import os
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, event, types
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import infer_global
from numba.extending import lower_builtin, type_callable

from ludarium.core.cache import CheckedCache, note_failure
from ludarium.core.record import Record, zeros

F = TypeVar("F", bound=Callable[..., object])
R = TypeVar("R", bound=Record)

_JIT_OFF = bool(numba.config.DISABLE_JIT)
CHECKED = _JIT_OFF or bool(numba.config.BOUNDSCHECK)
"""Whether indexes are checked: set NUMBA_BOUNDSCHECK=1 or NUMBA_DISABLE_JIT=1."""

_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "python" if CHECKED else "numpy"}
_kernels: set[object] = set()

TESTED_NUMBA = ((0, 68),)
OWN_PIPELINE = numba.version_info.short in TESTED_NUMBA and os.environ.get("LUDARIUM_STOCK_NUMBA", "0") in ("", "0")
"""Whether `pipeline.py` compiles. Stock Numba plays the same games, but compiles and runs them more slowly."""

if OWN_PIPELINE:
    from ludarium.core.pipeline import EntryCompiler, KernelCompiler, KernelDispatcher
else:
    EntryCompiler = KernelCompiler = Compiler  # type: ignore[misc]
    KernelDispatcher = CPUDispatcher  # type: ignore[misc]


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.IntEnumMember) or (isinstance(kind, types.Integer) and kind.signed):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


class _Kernel(KernelDispatcher):
    """Compiles once for all widths of number, where Numba would compile for each mix of fields, enums and literals."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), {k: _widened(v) for k, v in kws.items()})


def kernel(function: F, *, inline: bool = False) -> F:
    """Marks a function that compiled code may call. It stays a plain function, and cannot allocate arrays."""
    _kernels.add(function)
    function.__dict__["_inline"] = inline
    if not _JIT_OFF:
        options = {"nopython": True, "no_cpython_wrapper": OWN_PIPELINE, "forceinline": inline, **_OPTIONS}
        compiled = _Kernel(function, targetoptions=options, pipeline_class=KernelCompiler)
        function.__dict__["_compiled"] = compiled  # Numba's type holds it only weakly
        infer_global(function, types.Dispatcher(compiled))
    return function


def inlined(function: F) -> F:
    """A kernel that is always merged into its caller. Only there is it known that writing `out` changes no record."""
    return kernel(function, inline=True)


def scratch(cls: type[R]) -> Callable[[], R]:
    """Makes a function that gives a kernel a blank record on its stack. The kernel must not return that record."""

    def blank() -> R:
        return cast(R, zeros(cls)[0])

    kind = numba.from_dtype(cls.DTYPE)
    type_callable(blank)(lambda _context: lambda: kind)

    @lower_builtin(blank)  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        with builder.goto_entry_block():  # alloca_once also stores zeros, which LLVM compiles byte by byte
            pointer = builder.alloca(context.get_data_type(kind))
        pointer.align = 8
        cgutils.memset(builder, pointer, context.get_constant(types.intp, kind.size), 0)
        return pointer

    blank.__dict__["record"] = cls
    return blank


def pointer_to(cls: type[R]) -> Callable[[int], R]:
    """Makes a function that gives the record at an address, in Python or in a kernel. Nothing checks that address."""

    def record_at(address: int) -> R:
        memory = (ctypes.c_char * cls.DTYPE.itemsize).from_address(int(address))
        return cast(R, np.frombuffer(memoryview(memory), cls.DTYPE)[0])

    kind = numba.from_dtype(cls.DTYPE)
    type_callable(record_at)(lambda _context: lambda address: kind)

    @lower_builtin(record_at, types.Integer)  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(kind))

    record_at.__dict__["record"] = cls
    return record_at


def assign(target: R, source: R) -> None:
    """Copies one record over another of the same class, in Python or in a kernel."""
    for name in target.MEANINGS:
        setattr(target, name, getattr(source, name))


def clear(target: Record) -> None:
    """Sets every field of a record to zero, in Python or in a kernel."""
    assign(target, zeros(type(target))[0])


type_callable(assign)(lambda _context: lambda target, source: types.none if target == source else None)
type_callable(clear)(lambda _context: lambda target: types.none)


@lower_builtin(assign, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _lower_assign(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, args[0], args[1], context.get_constant(types.intp, signature.args[0].size), 1)
    return context.get_dummy_value()


@lower_builtin(clear, types.Record)  # type: ignore[untyped-decorator]
def _lower_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], context.get_constant(types.intp, signature.args[0].size), 0)
    return context.get_dummy_value()


def _ingredients(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """All that the compiled form of `value` depends on. `names` are the attributes that its user may look up."""
    if isinstance(value, FunctionType) and "record" in value.__dict__:
        yield value.__dict__["record"].DTYPE
    elif isinstance(value, FunctionType) and (not seen or value in _kernels) and value not in seen:
        seen.add(value)
        used = value.__code__.co_names
        yield value.__module__, value.__qualname__, value.__defaults__, value.__dict__.get("_inline")
        yield from _ingredients(value.__code__, (), seen)
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        for reached in cells + [value.__globals__[name] for name in used if name in value.__globals__]:
            yield from _ingredients(reached, used, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients(value.co_consts, (), seen)
    elif isinstance(value, ModuleType) and value is not np and (value, names) not in seen:
        seen.add((value, names))
        yield from _ingredients(tuple(vars(value).get(name) for name in names), names, seen)
    elif isinstance(value, tuple):
        for item in value:
            yield from _ingredients(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, type) and issubclass(value, Enum):
        yield list(value)
    elif isinstance(value, int | float | np.generic):
        yield value


def fingerprint(function: Callable[..., object]) -> str:
    """A hash of a function and of every kernel, constant and enum that it reaches."""
    compiler = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("jit", "pipeline", "intrinsics")]
    digest = hashlib.sha256(b"".join(compiler) + bytes([CHECKED, OWN_PIPELINE]))
    for ingredient in _ingredients(function, (), set()):
        digest.update(repr(ingredient).encode())
    return digest.hexdigest()[:16]


def entry(function: Callable[..., Any], purpose: str = "", *, disjoint: bool = False) -> Callable[..., Any]:
    """Makes a function of arrays callable from Python: compiled at its first call, cached on disk, free of the GIL.

    Numba's cache watches only the function's own file, so it would run stale rules after a callee changed. The
    fingerprint in the name prevents that. `purpose` is what a user is told is being compiled. `disjoint` promises that
    no array which is written overlaps another argument, which makes for faster code.
    """
    if _JIT_OFF:
        return function
    function.__qualname__ = f"{function.__name__}_{fingerprint(function)}_{disjoint:d}"
    function.__dict__.update(_purpose=purpose, _disjoint=disjoint)
    compiled = numba.njit(nogil=True, pipeline_class=EntryCompiler, **_OPTIONS)(function)
    try:
        compiled._cache = CheckedCache(function)
    except RuntimeError:
        note_failure("no folder is writable")
    return cast(Callable[..., Any], compiled)


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Tells the user, and collects garbage seldom: Numba makes so many objects that it would take 7% of the time."""

    def on_start(self, happening: Any) -> None:
        if purpose := getattr(happening.data["dispatcher"].py_func, "_purpose", ""):
            logging.getLogger("ludarium").warning("Compiling %s. This takes some seconds, and is then cached.", purpose)
            self._thresholds = gc.get_threshold()
            gc.set_threshold(self._thresholds[0] and 200_000)  # 0 means that the user has turned it off

    def on_end(self, happening: Any) -> None:
        if getattr(happening.data["dispatcher"].py_func, "_purpose", ""):
            gc.set_threshold(*self._thresholds)


event.register("numba:compile", _WhileCompiling())
