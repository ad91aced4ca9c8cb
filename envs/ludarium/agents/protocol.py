"""What an agent is."""

from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ludarium.core.game import View


@runtime_checkable
class Agent(Protocol):
    """Anything with this one method. An agent that reads events or keys also has `needs_events = True`.

    One that has `probabilities(view)`, an array [rows, actions] with no side effect, can be judged exactly.
    """

    def act(self, view: View) -> NDArray[np.int64]:
        """One legal action for each row of the view; any number for a row with no legal action."""
        ...


def needs_events(agent: object) -> bool:
    """Whether the games that this agent plays must be recorded."""
    return bool(getattr(agent, "needs_events", False))
