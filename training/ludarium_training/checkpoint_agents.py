"""The entry point through which `ludarium.agent` loads a checkpoint. Torch is imported only then."""

from pathlib import Path

from ludarium import Agent, Game
from ludarium_training.checkpoints import find_checkpoint
from ludarium_training.extras import require


def load_agent(path: Path, game: Game, seed: int | None, *, greedy: bool, trust: bool) -> Agent:
    folder = find_checkpoint(path)
    require("train", f"Loading {path}")
    from ludarium_training.ppo.agent import NetworkAgent
    from ludarium_training.ppo.storage import load_network

    return NetworkAgent(load_network(folder, game, trust=trust), seed, greedy=greedy)
