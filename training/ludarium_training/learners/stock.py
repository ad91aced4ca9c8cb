"""A checkpoint as a stock `MaskablePPO`."""

import os
from pathlib import Path
from typing import Any

from gymnasium import Env, spaces
from sb3_contrib import MaskablePPO

import ludarium
from ludarium.adapters.features import feature_space, optional_spaces
from ludarium.core.registry import game_ids
from ludarium.core.wording import unknown
from ludarium_training.checkpoints import find_checkpoint, read_info
from ludarium_training.learners.policy import NetworkPolicy
from ludarium_training.networks.base import memory_size
from ludarium_training.networks.loading import load_network

_POLICY_KEYS = ("optimizer_class", "optimizer_kwargs")
_AS_IT_IS = (("ortho_init", False), ("normalize_images", False), ("normalize_images", True))
"""Keys of `policy_kwargs` that ask for what a checkpoint's policy does anyway."""


def load_maskable_ppo(
    path: str | os.PathLike[str], env: Any = None, *, trust: bool = False, **settings: Any
) -> MaskablePPO:
    """A checkpoint, or a run's latest, as sb3-contrib's own class: to `predict` with or, given an `env`, to `learn`.

    An agent that reads action features, or the context, needs an env made with `action_features=True`, or with
    `context=True`. `settings` go to `MaskablePPO`; its `policy_kwargs` may choose the optimiser. `trust` allows a
    network from outside Ludarium, which is imported.
    """
    policy = dict(item for item in (settings.pop("policy_kwargs", None) or {}).items() if item not in _AS_IT_IS)
    if fixed := [key for key in policy if key not in _POLICY_KEYS]:
        raise ValueError(f"policy_kwargs cannot set {fixed[0]} for a checkpoint, only {' and '.join(_POLICY_KEYS)}")
    folder = find_checkpoint(Path(path).expanduser())
    info = read_info(folder)
    if info.game not in game_ids():
        raise ValueError(f"{folder}: {unknown('game', info.game, game_ids())}")
    game = ludarium.game(info.game, **info.options)
    network = load_network(folder, game, trust=trust)

    if memory_size(network):
        raise ValueError(f"{folder} has a recurrent network, and MaskablePPO carries no memory; use ludarium.agent")

    space: spaces.Space[Any] = feature_space(game.observation_size)
    if added := optional_spaces(game, info.action_features, network.reads_context):
        space = spaces.Dict({"observation": space, **added})
    settings = {"gamma": 1, **settings, "policy_kwargs": {**policy, "network": network}}
    stand_in: Env[Any, Any] = Env()  # a model takes its spaces from an env
    stand_in.observation_space, stand_in.action_space = space, spaces.Discrete(game.num_actions)
    model = MaskablePPO(NetworkPolicy, stand_in if env is None else env, **settings)
    if env is None:
        model.env = None
    elif model.observation_space != space:
        made = f"{game.id} for {game.num_players}, with action_features={info.action_features}"
        made += " and context=True" * network.reads_context
        raise ValueError(f"the env's observations do not fit {folder}, which needs {made}")
    return model
