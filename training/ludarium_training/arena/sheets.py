"""Moved to `reports.sheets`."""

from ludarium_training.arena.reports.sheets import Sheet

__all__ = ["Sheet"]
