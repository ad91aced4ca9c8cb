"""Pieces of messages and of the games' texts."""

import difflib
from collections.abc import Iterable


def shown(value: object, limit: int = 60) -> str:
    """A user's value, short enough for one line."""
    text = "nothing" if value is None else repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def unknown(kind: str, given: object, choices: Iterable[object]) -> str:
    """Says that `given` is no `kind`, with the nearest choice and the whole list."""
    names = [str(choice) for choice in choices]
    nearest = difflib.get_close_matches(str(given), names, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return f"unknown {kind} {shown(given)}{hint}; " + (
        f"the choices are {', '.join(names)}" if names else "there is none"
    )


def counted(count: int, noun: str) -> str:
    """Such as "1 token" or "2 tokens"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listing(items: Iterable[str]) -> str:
    """With commas between, or "none"."""
    return ", ".join(items) or "none"
