from ludarium_training.learners.policy import NetworkPolicy

__all__ = ["NetworkPolicy"]
