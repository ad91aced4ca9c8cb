"""Checks of a caller's arguments."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.wording import shown


def whole_number(name: str, value: object, least: int) -> int:
    """The value as a Python integer. It may be written as 2e3."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of {least} or more, not {shown(value)}")
    return int(value)


def whole_numbers(name: str, values: ArrayLike, count: int) -> NDArray[np.int64]:
    """In a new array, so that the caller cannot change them once they are checked."""
    given = np.asarray(values)
    if given.shape != (count,) or (given.dtype.kind not in "iu" and count):
        raise ValueError(f"{name} must be {count} whole numbers, not {given.dtype} of shape {given.shape}")
    return given.astype(np.int64)


class _SetOnce:
    """It has no `__get__`, so a reading comes straight from the object."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: object) -> None:
        if vars(instance).setdefault(self._name, value) is not value:
            self.__delete__(instance)

    def __delete__(self, instance: object) -> None:
        kind = type(instance).__name__
        raise AttributeError(f"{kind}.{self._name} cannot be changed; make another {kind} with the options you want")


def set_once() -> Any:
    """For an attribute that the constructor fixes: a later change could not be obeyed, so it is refused."""
    return _SetOnce()
