"""A checkpoint as a stock `MaskablePPO`."""

import os
from pathlib import Path
from typing import Any

from gymnasium import spaces
from sb3_contrib import MaskablePPO

import ludarium
from ludarium.adapters.features import feature_space
from ludarium.core.registry import game_ids
from ludarium.core.wording import unknown
from ludarium_training.checkpoints import find_checkpoint, read_info
from ludarium_training.ppo.policy import NetworkPolicy
from ludarium_training.ppo.storage import load_network


def load_maskable_ppo(
    path: str | os.PathLike[str], env: Any = None, *, trust: bool = False, **settings: Any
) -> MaskablePPO:
    """A checkpoint, or a run's latest, as sb3-contrib's own class: to `predict` with or, given an `env`, to `learn`.

    An agent that was trained with action features needs an env made with `action_features=True`. `settings` go to
    `MaskablePPO`. `trust` allows a network from outside Ludarium, which is imported.
    """
    folder = find_checkpoint(Path(path).expanduser())
    info = read_info(folder)
    if info.game not in game_ids():
        raise ValueError(f"{folder}: {unknown('game', info.game, game_ids())}")
    if not isinstance(info.options.get("components"), dict | None):
        raise ValueError(f"{folder} is damaged: its components are not a mapping")
    game = ludarium.Game._given(info.game, info.options)
    network = load_network(folder, game, trust=trust)

    space: spaces.Space[Any] = feature_space(game.observation_size)
    if network.num_features:
        space = spaces.Dict(observation=space, action_features=feature_space(game.num_actions, network.num_features))
    model = MaskablePPO(
        NetworkPolicy, env, **{"gamma": 1, **settings}, policy_kwargs={"network": network}, _init_setup_model=False
    )
    if env is None:
        model.observation_space, model.action_space, model.n_envs = space, spaces.Discrete(game.num_actions), 1
    elif model.observation_space != space:
        made = f"{game.id} for {game.num_players}, with action_features={info.action_features}"
        raise ValueError(f"the env's observations do not fit {folder}, which needs {made}")
    model._setup_model()
    return model
