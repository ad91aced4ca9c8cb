"""An agent's policy in a tree: its own probabilities, or the frequencies of its choices."""

import numpy as np

from ludarium import Agent, Game
from ludarium.agents.policy import LoneView, checked_probabilities, memory_error
from ludarium.agents.protocol import needs_events
from ludarium.agents.seating import decide
from ludarium.core.game import positions_of
from ludarium.core.positions import FIRST
from ludarium_training.exact.tree import LOT, Floats, Tree

DEFAULT_SAMPLES = 1000


def check_forgets(game: Game, agent: Agent, samples: int | None) -> None:
    """Refuses an agent with a memory before any tree is built, after one decision at most."""
    if needs_events(agent) and not hasattr(agent, "probabilities"):
        raise memory_error("has needs_events = True and no probabilities")
    view = LoneView(game, positions_of(game.new_state(0, record=True)), FIRST)
    if samples is None:
        checked_probabilities(agent, view)
    else:
        decide(view, [agent])
    if needs_events(agent) and not view.key_was_read:
        raise memory_error("has needs_events = True and reads no information key")


def realization_plan(tree: Tree, agent: Agent, samples: int | None = None) -> Floats:
    """For each sequence, the chance that the agent makes all its choices. It is not asked where those never lead."""
    plan = np.ones(tree.num_sequences)
    for level in tree.levels:
        masks = level.positions.masks
        chances = masks / masks.sum(axis=1, keepdims=True)
        asked = ((plan[level.parent] > 0) & (masks.sum(axis=1) > 1)).nonzero()[0]
        for rows in (asked[begin : begin + LOT] for begin in range(0, len(asked), LOT)):
            if samples is None:
                chances[rows] = checked_probabilities(agent, LoneView(tree.game, level.positions, rows))
                continue
            chances[rows] = 0
            for _ in range(samples):
                chances[rows, decide(LoneView(tree.game, level.positions, rows), [agent])] += 1 / samples
        plan[level.sequences] = plan[level.parent][level.owner] * chances[level.owner, level.action]
    return plan
