"""The entry point through which `ludarium.agent` loads a checkpoint. Torch is imported only then."""

from pathlib import Path

from ludarium import Agent, Game
from ludarium_training.checkpoints import PRETRAINED, find_checkpoint, shipped_checkpoint
from ludarium_training.extras import require


def load_agent(path: Path | None, game: Game, seed: int | None, *, greedy: bool, trust: bool) -> Agent:
    """With no path, the agent that is shipped for this table."""
    folder = shipped_checkpoint(game) if path is None else find_checkpoint(path)
    require("train", f"Loading {path or PRETRAINED}")
    from ludarium_training.networks.agent import NetworkAgent
    from ludarium_training.networks.loading import load_network

    return NetworkAgent(load_network(folder, game, trust=trust), seed, greedy=greedy)
