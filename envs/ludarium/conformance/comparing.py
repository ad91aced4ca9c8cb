"""What differs between two states, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.bots import HeuristicAgent
from ludarium.core.chance import CHANCE_ENDS
from ludarium.core.game import State, engine_of, positions_of


def whole(state: State) -> bytes:
    return positions_of(state).records.tobytes()


def facts(state: State) -> bytes:
    """The position without its future chance."""
    return whole(state)[CHANCE_ENDS:]


def _differing(one: NDArray[Any], other: NDArray[Any], path: str) -> Iterator[str]:
    if one.dtype.names is None:
        if not np.array_equal(one, other):
            yield path
        return
    for name in one.dtype.names:
        yield from _differing(one[name], other[name], f"{path}.{name}" if path else name)


def differing_fields(one: State, other: State) -> str:
    return ", ".join(_differing(positions_of(one).records, positions_of(other).records, ""))


def _names(state: State) -> list[str]:
    """Illegal actions are named too, in error messages."""
    count = state.game.num_actions
    return [state.action_name(action) for action in (*state.legal_actions(), *range(0, count, 1 + count // 16))]


def visible_difference(one: State, other: State, seat: int) -> str:
    """The first thing given to this seat that tells two states apart, or "" if nothing does."""
    game, differs = one.game, one.observe(seat) != other.observe(seat)
    if one.seat != other.seat:
        return "who decides"
    if differs.any():
        return f"the observation's {', '.join(name for name, span in game.layout.items() if differs[span].any())}"
    for reader, which in ((seat, "its text"), (None, "the public text")):
        if (text := one.describe(reader)) != (other_text := other.describe(reader)):
            pairs = zip([*text.splitlines(), ""], [*other_text.splitlines(), ""], strict=False)
            return next((f"{which}, {a!r} or {b!r}" for a, b in pairs if a != b), which)
    if seat != one.seat:
        return ""
    if one.legal_actions() != other.legal_actions():
        return "the mask"
    if not np.array_equal(one.view().context, other.view().context):
        return "the context"
    if _names(one) != _names(other):
        return "the actions' names"
    columns = (one.view().action_features().features != other.view().action_features().features).any(axis=0)
    if columns.any():
        return f"the action features {', '.join(np.array(game.action_feature_names)[columns])}"
    if (
        engine_of(game).definition.bot
        and len({HeuristicAgent(game, 0).act(state.view()).item() for state in (one, other)}) > 1
    ):
        return "the heuristic's choice"
    return ""
