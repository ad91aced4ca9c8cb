from ludarium.core.game import State

__all__ = ["State"]
