"""Fixed-size records: a class of annotations is both the mypy type and the NumPy dtype."""

from collections.abc import Iterator
from enum import IntEnum
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


class Array(Protocol[T]):
    """What compiled code may do with an array. As a field, write `Annotated[Array[int], LENGTH]`."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Array[T]": ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...
    def fill(self, value: T, /) -> None: ...


Small = Annotated[int, np.int8]
"""An 8-bit field, for long arrays of counts. With the JIT off, sums of these overflow unless you call `int` first."""

_SCALARS: dict[Any, Any] = {int: np.int32, bool: np.bool_, float: np.float32}


def _dtype_of(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        inner, note = get_args(hint)
        if isinstance(note, str):
            return _dtype_of(inner)
        if isinstance(note, type):
            return np.dtype(note)
        item = _dtype_of(get_args(inner)[0])
        base = np.dtype(np.uint8) if item.base == np.bool_ else item.base  # Numba has no nested arrays of bool
        return np.dtype((base, (note, *item.shape)))
    plain = np.int32 if issubclass(hint, IntEnum) else _SCALARS.get(hint, hint)
    dtype: np.dtype[Any] = np.dtype(hint.DTYPE if issubclass(hint, Record) else plain)
    return dtype


def _alignment(dtype: np.dtype[Any]) -> int:
    """NumPy forgets a record's alignment once it has a class."""
    fields = dtype.base.fields
    return max(_alignment(field[0]) for field in fields.values()) if fields else dtype.base.alignment


def _laid_out(fields: dict[str, np.dtype[Any]]) -> np.dtype[Any]:
    """The fields in order, aligned as C would align them."""
    offsets, end = [], 0
    for dtype in fields.values():
        offsets.append(end + -end % _alignment(dtype))
        end = offsets[-1] + dtype.itemsize
    size = end + -end % max(map(_alignment, fields.values()))
    return np.dtype(
        {"names": list(fields), "formats": list(fields.values()), "offsets": offsets, "itemsize": size}, align=True
    )


def _field(name: str) -> property:
    return property(lambda self: self[name], lambda self, value: self.__setitem__(name, value))


if TYPE_CHECKING:
    _Base = object
else:
    _Base = np.void


class Record(_Base):
    """Subclass it with annotated fields, then use the same attribute syntax in Python and in compiled code.

    A field is an `int` (32 bits), `bool`, `float` (32 bits), `IntEnum`, `Small`, NumPy scalar type, record, or
    `Annotated[Array[...], LENGTH]` of any of these. `Annotated[float, "meaning"]` documents a field.
    """

    DTYPE: ClassVar[np.dtype[Any]]
    MEANINGS: ClassVar[dict[str, str]]

    def __init_subclass__(cls) -> None:
        hints = {name: hint for name, hint in get_type_hints(cls, include_extras=True).items() if not name.isupper()}
        cls.DTYPE = np.dtype((cls, _laid_out({name: _dtype_of(hint) for name, hint in hints.items()})))
        cls.MEANINGS = {}
        for name, hint in hints.items():
            setattr(cls, name, _field(name))
            notes = getattr(hint, "__metadata__", ())
            cls.MEANINGS[name] = next((note for note in notes if isinstance(note, str)), "")


def zeros(cls: type[Record], count: int = 1) -> NDArray[Any]:
    """An array of blank records."""
    return np.zeros(count, cls.DTYPE)


def raw(records: NDArray[Any]) -> NDArray[np.uint8]:
    """The same memory as [records, bytes]. NumPy copies that far faster than it copies field by field."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


def duplicate(records: NDArray[Any]) -> NDArray[Any]:
    """A copy of an array of records."""
    return np.frombuffer(bytearray(records.view(np.uint8)), records.dtype)
