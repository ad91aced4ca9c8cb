"""Takes API keys out of text that came from a server, as servers repeat them in their errors."""

import os
import re

HIDDEN = "[key]"
_PIECE = 8
"""So many letters of a key are no ordinary word."""
_VARIABLE = re.compile(r"(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_LOOKALIKE = re.compile(r"\b(?:sk-|Bearer )[\w.*~+/=-]+|(?<![\w-])[\w-]*\*{3,}[\w-]*")


def _keys() -> dict[str, str]:
    return {name: os.environ[name].strip() for name in list(os.environ) if _VARIABLE.search(name)}


def without_keys(reply: str) -> str:
    """Hides the values of the environment's variables that are named like keys."""
    for key in _keys().values():
        if len(key) >= _PIECE:
            reply = reply.replace(key, HIDDEN)
    return reply


def safe_message(message: str) -> str:
    """Also hides a short API key, a key that is shortened or masked, and whatever looks like one."""
    message = without_keys(message)
    for name, key in _keys().items():
        if len(key) >= _PIECE:
            start, end = re.escape(key[:_PIECE]), re.escape(key[-_PIECE:])
            message = re.sub(rf"{start}[^\s'\"]*|(?<![^\s'\"])[^\s'\"]*{end}", HIDDEN, message)
        elif key and name.endswith("API_KEY"):
            message = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", HIDDEN, message)
    return _LOOKALIKE.sub(HIDDEN, message)
