"""Observations and action features as other libraries want them: dense arrays, with their spaces."""

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ludarium.core.game import Game, View
from ludarium.core.layout import OBSERVATION_BOUND


def feature_space(*shape: int) -> spaces.Box:
    """The space of observations or of action features. Its bounds are loose, so that other components keep it."""
    return spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, shape, np.float32)


def action_feature_space(game: Game) -> spaces.Box:
    if not game.action_feature_names:
        raise ValueError(f"{game.id} has no action features, so leave action_features=False")
    return feature_space(game.num_actions, len(game.action_feature_names))


def blank_action_features(game: Game, *rows: int) -> NDArray[np.float32]:
    return np.zeros((*rows, game.num_actions, len(game.action_feature_names)), np.float32)


def dense_action_features(game: Game, view: View) -> NDArray[np.float32]:
    """[rows, actions, features], with zeros for the illegal actions."""
    dense, legal = blank_action_features(game, len(view)), view.action_features()
    dense[legal.row, legal.action] = legal.features
    return dense
