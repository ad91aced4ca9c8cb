"""Moved to `reports.files`."""

from ludarium_training.arena.reports.files import FILES, PAGE

__all__ = ["FILES", "PAGE"]
