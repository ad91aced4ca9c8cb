"""What `copy.copy` means for an object that plays."""

import copy
from typing import Self


class CopiedWhole:
    """A shallow copy would share its games or its random numbers with the original, so that each moved the other."""

    def __copy__(self) -> Self:
        return copy.deepcopy(self)
