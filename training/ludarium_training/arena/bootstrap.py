"""Moved to `statistics.pooling`."""

from ludarium_training.arena.statistics.pooling import student_quantile

__all__ = ["student_quantile"]
