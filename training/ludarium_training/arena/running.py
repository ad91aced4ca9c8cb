"""Moved to `play.jobs`."""

from ludarium_training.arena.play.jobs import play

__all__ = ["play"]
