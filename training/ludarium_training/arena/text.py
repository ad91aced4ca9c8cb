"""Moved to `reports.text`."""

from ludarium_training.arena.reports.text import sheet_text

__all__ = ["sheet_text"]
