"""Matches, statistics, ratings and reports. Between bots, none of it needs torch."""

from ludarium_training.arena.evaluation import Evaluation, evaluate
from ludarium_training.arena.playing import AgentError

__all__ = ["AgentError", "Evaluation", "evaluate"]
