"""An agent as a policy: asked about decisions one by one, outside any game, as exact methods must."""

from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ludarium.core.game import View

TOLERANCE = 1e-3  # of a row of probabilities, which may have been rounded


def memory_error(sign: str) -> ValueError:
    return ValueError(
        f"the agent has a memory, as it {sign}. An exact answer asks about each information set alone, outside any "
        "game, so the agent must decide from the view's present position, or give probabilities by its information_key"
    )


class LoneView(View):
    """Decisions that follow no earlier ones of the agent's, so all that a memory would be built on is refused."""

    key_was_read = False

    @cached_property
    def episode(self) -> NoReturn:
        raise memory_error("reads view.episode")

    def new_events(self) -> NoReturn:
        raise memory_error("reads view.new_events()")

    def events(self, row: int) -> NoReturn:
        raise memory_error("reads view.events()")

    @cached_property
    def information_key(self) -> NDArray[np.uint64]:
        self.key_was_read = True
        return super().information_key


def checked_probabilities(agent: Any, view: LoneView) -> NDArray[np.float64]:
    """[rows, actions], scaled so that each row's legal actions sum to 1 in double precision."""
    mask = view.action_mask.copy()
    given = np.asarray(agent.probabilities(view), np.float64)
    if given.shape != mask.shape:
        raise ValueError(f"the agent's probabilities have the shape {given.shape}, where {mask.shape} was due")
    if not (given >= 0).all():
        raise ValueError("one of the agent's probabilities is negative, or not a number")
    if given.sum(axis=1, where=~mask).max() > TOLERANCE:
        raise ValueError("the agent's probabilities give a chance to an illegal action")
    totals = given.sum(axis=1, keepdims=True, where=mask)
    if (wrong := abs(totals - 1) > TOLERANCE).any():
        raise ValueError(f"a row of the agent's probabilities sums to {totals[wrong][0]:.6g}, not to 1")
    return np.asarray(given * mask / totals)
