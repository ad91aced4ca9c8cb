"""Training and evaluation for Ludarium. Importing this imports no torch: each name is loaded when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

from ludarium_training.extras import require as _require

if TYPE_CHECKING:
    from ludarium_training.arena import evaluate, tournament
    from ludarium_training.benchmarking import benchmark
    from ludarium_training.exact.convergence import nash_conv
    from ludarium_training.exploiting import exploit
    from ludarium_training.learners.stock import load_maskable_ppo
    from ludarium_training.learning.learner import Learner
    from ludarium_training.learning.run import train
    from ludarium_training.networks.base import Decisions, Network, RecurrentNetwork
    from ludarium_training.networks.saving import save_checkpoint

__all__ = [
    "Decisions",
    "Learner",
    "Network",
    "RecurrentNetwork",
    "benchmark",
    "evaluate",
    "exploit",
    "load_maskable_ppo",
    "nash_conv",
    "save_checkpoint",
    "tournament",
    "train",
]

_HOMES = {
    "Decisions": "networks.base",
    "Learner": "learning.learner",
    "Network": "networks.base",
    "RecurrentNetwork": "networks.base",
    "benchmark": "benchmarking",
    "evaluate": "arena",
    "exploit": "exploiting",
    "load_maskable_ppo": "learners.stock",
    "nash_conv": "exact.convergence",
    "save_checkpoint": "networks.saving",
    "tournament": "arena",
    "train": "learning.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _HOMES[name].startswith(("learning.", "learners.", "networks.")):
        _require("train", f"{__name__}.{name}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
