from ludarium_training.learning.config import Config

__all__ = ["Config"]
