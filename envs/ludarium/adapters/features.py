"""What a seat is given, as other libraries want it: dense arrays, with their spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ludarium.core.events import NewEvents
from ludarium.core.game import Game, View
from ludarium.core.layout import OBSERVATION_BOUND


def feature_space(*shape: int) -> spaces.Box:
    """The space of observations or of action features. Its bounds are loose, so that other components keep it."""
    return spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, shape, np.float32)


def optional_spaces(game: Game, action_features: bool, context: bool) -> dict[str, spaces.Space[Any]]:
    """The entries that these options add to an observation."""
    if action_features and not game.action_feature_names:
        raise ValueError(f"{game.id} has no action features, so leave action_features=False")
    if context and not game.context_size:
        raise ValueError(f"{game.id} has no context, so leave context=False")
    added: dict[str, spaces.Space[Any]] = {}
    if action_features:
        added["action_features"] = feature_space(game.num_actions, len(game.action_feature_names))
    if context:
        added["context"] = feature_space(game.context_size)
    return added


def split_by_row(events: NewEvents, rows: int) -> list[NDArray[np.int32]]:
    return [part.copy() for part in np.split(events.values, events.row.searchsorted(np.arange(1, rows)))[:rows]]


def blank_action_features(game: Game, *rows: int) -> NDArray[np.float32]:
    return np.zeros((*rows, game.num_actions, len(game.action_feature_names)), np.float32)


def dense_action_features(game: Game, view: View) -> NDArray[np.float32]:
    """[rows, actions, features], with zeros for the illegal actions."""
    dense, legal = blank_action_features(game, len(view)), view.action_features()
    dense[legal.row, legal.action] = legal.features
    return dense
