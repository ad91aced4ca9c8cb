from ludarium_training.networks.base import Decisions, Network
from ludarium_training.networks.scorers import Mlp, Scorer

__all__ = ["Decisions", "Mlp", "Network", "Scorer"]
