"""Checks of a caller's arguments."""

import numpy as np

from ludarium.core.wording import shown


def whole_number(name: str, value: object, least: int) -> int:
    """The value as a Python integer. It may be written as 2e3."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of {least} or more, not {shown(value)}")
    return int(value)
