"""The entry point through which `ludarium.agent` loads a checkpoint. Torch is imported only then."""

from pathlib import Path

from ludarium import Agent, Game
from ludarium_training.checkpoints import checkpoint_at
from ludarium_training.extras import require


def load_agent(source: Path | str, game: Game, seed: int | None, *, greedy: bool, trust: bool) -> Agent:
    """Text is the name of a shipped agent."""
    folder = checkpoint_at(source, game)
    require("train", f"Loading {source}")
    from ludarium_training.networks.agent import NetworkAgent
    from ludarium_training.networks.loading import load_network

    return NetworkAgent(load_network(folder, game, trust=trust), seed, greedy=greedy)
