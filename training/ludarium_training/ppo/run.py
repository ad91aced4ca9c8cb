from ludarium_training.learning.run import train

__all__ = ["train"]
