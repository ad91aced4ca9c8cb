"""Moved to `play.entrants`."""

from ludarium_training.arena.play.entrants import enter, printable

__all__ = ["enter", "printable"]
