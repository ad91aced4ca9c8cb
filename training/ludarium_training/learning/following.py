"""A worker other than the leader. The leader sends it the config and its state, and only the leader writes files."""

import contextlib
import os
import sys
import threading
import warnings
from pathlib import Path

import safetensors.torch

from ludarium_training.learning.config import Config
from ludarium_training.learning.devices import borrowed_torch
from ludarium_training.learning.launching import joined
from ludarium_training.learning.state import under
from ludarium_training.learning.team import Team
from ludarium_training.learning.trainer import Trainer
from ludarium_training.networks.loading import Tensors, build_network, serialized

UPDATE, SAVE = "update", "save"
"""The leader's orders. Its last word is the run's folder, in a list."""


def brief(trainer: Trainer, state: Tensors) -> None:
    """The leader's side of how `follow` begins. `state` is what the run resumes from, if anything."""
    team = trainer.team
    if team.size == 1:
        return
    team.announce([trainer.config.model_dump(mode="json"), trainer.steps, trainer.updates])
    team.scatter([serialized(trainer.playing.state_dict())] * team.size)
    team.scatter([serialized(under(f"worker/{rank}", state)) for rank in range(team.size)])
    team.everyones("ready")


def follow(team: Team) -> Path:
    settings, steps, updates = team.announce()
    weights, state = safetensors.torch.load(team.scatter()), safetensors.torch.load(team.scatter())
    config = Config.model_validate(settings)
    with borrowed_torch(config, team.local_rank) as device:
        game = config.game.make()
        network = build_network(config.network, game, config.action_features, config.context)
        network.load_state_dict(weights)
        trainer = Trainer(game, network, config, device, team)
        if updates:
            trainer.resume(state, steps, updates)
        team.everyones("ready")
        while (order := team.announce()) in (UPDATE, SAVE):
            if order == UPDATE:
                trainer.update()
            else:
                trainer.checkpoint()
    return Path(order[0])


def _end_with_the_leader() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_leader, daemon=True).start()
    warnings.simplefilter("ignore")  # the leader gives the same ones
    with (
        contextlib.suppress(ChildProcessError, ValueError),  # the leader reports these
        joined(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])) as joined_team,
    ):
        follow(joined_team)
