"""Asking the agents that sit in a view's games, each once for all its decisions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.protocol import Agent
from ludarium.core.game import View, part_of, selection_of
from ludarium.core.positions import IllegalActionError

UNSEATED = -1
"""In `seated`, a row that no agent is asked about. Its action is 0."""


class AnswerError(ValueError):
    """An agent returned something other than a legal action for each row."""

    def __init__(self, agent: int, problem: str, refusal: str = "") -> None:
        super().__init__(agent, problem, refusal)
        self.agent = agent
        """Its index."""
        self.problem = problem
        """What it did, in words that any seat may read."""
        self.refusal = refusal
        """For an illegal action, its seat's legal ones, which may be a secret."""

    def __str__(self) -> str:
        return f"an agent {self.problem}"


def _answer(index: int, agent: Agent, view: View) -> NDArray[np.int64]:
    given = np.asarray(agent.act(view))
    if given.shape != (len(view),) or given.dtype.kind not in "iu":
        problem = f"returned {given.dtype} of shape {given.shape}, where {len(view)} whole numbers were due"
        raise AnswerError(index, problem)
    actions = given.astype(np.int64)
    try:
        with (selection := selection_of(view)) as positions:
            positions.check_legal(selection.rows, actions)
    except IllegalActionError as error:
        raise AnswerError(index, "chose an illegal action", str(error)) from None
    return actions


def decide(view: View, agents: Sequence[Agent], seated: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    """A legal action for each row of the view, from `agents[seated[row]]` or, by default, from the first agent.

    Agents are asked in their order, and one without a row is not asked. What an agent raises passes through.
    """
    if seated is None:
        return _answer(0, agents[0], view)
    actions = np.zeros(len(view), np.int64)
    for index, agent in enumerate(agents):
        if len(own := (seated == index).nonzero()[0]):
            actions[own] = _answer(index, agent, part_of(view, own))
    return actions
