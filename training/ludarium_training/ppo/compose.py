from ludarium_training.learning.compose import compose_jobs

__all__ = ["compose_jobs"]
