"""Matches, statistics, ratings and reports. Between bots, none of it needs torch.

Its three parts are `play`, `statistics` and `reports`. Each imports only those before it, and `matches` joins them.
"""

from ludarium_training.arena.matches import evaluate, tournament
from ludarium_training.arena.play.jobs import AgentError
from ludarium_training.arena.play.store import stored_games
from ludarium_training.arena.reports.text import Evaluation, Tournament

__all__ = ["AgentError", "Evaluation", "Tournament", "evaluate", "stored_games", "tournament"]
