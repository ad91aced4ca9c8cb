"""A decision as a question in words, and the move that a reply names."""

import re
import unicodedata

from ludarium.core.game import State
from ludarium.core.wording import shown

HISTORY = 40

_DECORATION = "`*\"'.!“”"
_PREFIX = re.compile(r"^[-#>]*(?:(?:my|final)*(?:move|answer|action):)?")


def _bare(text: str) -> str:
    """Without case, spacing, quotes and Markdown's emphasis."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\u2013", "-").replace("\u2212", "-")
    return "".join(letter for letter in folded if not letter.isspace() and letter not in _DECORATION)


def move_named(state: State, reply: object) -> int:
    """The legal action that a reply names, as a whole or on its last line. A name within a sentence does not count."""
    if state.is_over:
        raise ValueError(f"{shown(reply)} is no legal move: the game is over")
    moves = {state.action_name(action): action for action in state.legal_actions()}
    text = reply if isinstance(reply, str) else ""
    for said in (text, *[line for line in text.splitlines() if _bare(line)][-1:]):
        if said.strip() in moves:
            return moves[said.strip()]
        wanted = _PREFIX.sub("", _bare(said))
        if len(found := [action for name, action in moves.items() if _bare(name) == wanted]) == 1:
            return found[0]
    raise ValueError(f"{shown(reply)} is no legal move; the legal moves are: {', '.join(moves)}")


def view_text(state: State, seat: int, history: int) -> str:
    events = state.events(seat)
    recent = [event.text for event in events[max(0, len(events) - history) :]]
    happened = ["## What happened last", "\n".join(recent)] if recent else []
    return "\n\n".join([f"You are player {seat} (P{seat}).", *happened, "## The position", state.describe(seat)])


def question(state: State, history: int) -> str:
    moves = "\n".join(map(state.action_name, state.legal_actions()))
    request = "Choose one legal move. End your reply with its name, alone on the last line."
    return f"{view_text(state, state.seat, history)}\n\n## Legal moves\n\n{moves}\n\n{request}\n"
