"""Matches, statistics, ratings and reports. Between bots, none of it needs torch."""

from ludarium_training.arena.matches import evaluate, tournament
from ludarium_training.arena.playing import AgentError
from ludarium_training.arena.results import Evaluation, Tournament
from ludarium_training.arena.store import stored_games

__all__ = ["AgentError", "Evaluation", "Tournament", "evaluate", "stored_games", "tournament"]
