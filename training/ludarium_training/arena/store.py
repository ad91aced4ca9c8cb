"""Moved to `play.store`."""

from ludarium_training.arena.play.store import stored_games, stored_table

__all__ = ["stored_games", "stored_table"]
