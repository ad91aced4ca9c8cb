"""The narrator is in `show/text.py`."""

from ludarium.games.alea.show.text import AleaNarrator

__all__ = ["AleaNarrator"]
