from ludarium.core.game import View

__all__ = ["View"]
