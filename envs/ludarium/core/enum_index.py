"""Lets a kernel index an array with a member of an `IntEnum`, as Numba itself does from version 0.68."""

import operator
from typing import Any

import numba
from numba.core import types
from numba.extending import overload


def _applies(array: Any, index: Any) -> bool:
    return isinstance(array, types.Array) and isinstance(index, types.IntEnumMember)


def _get(array, index):  # type: ignore[no-untyped-def]  # Numba wants the signature of what this returns
    return (lambda array, index: array[index.value]) if _applies(array, index) else None


def _set(array, index, value):  # type: ignore[no-untyped-def]
    def put(array, index, value):  # type: ignore[no-untyped-def]
        array[index.value] = value

    return put if _applies(array, index) else None


if numba.version_info.short < (0, 68):
    overload(operator.getitem)(_get)
    overload(operator.setitem)(_set)
