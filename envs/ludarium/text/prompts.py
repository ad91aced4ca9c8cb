"""A decision as a question in words."""

from collections.abc import Iterable

import numpy as np

from ludarium.core.checks import whole_number
from ludarium.core.events import seen_by, told
from ludarium.core.game import State, positions_of
from ludarium.core.positions import FIRST
from ludarium.core.wording import shown
from ludarium.text.answers import Parser, move_in


class _SinceLastDecision(int):
    """As a `history`, at most so many events, and none from before the seat's last decision."""


HISTORY = _SinceLastDecision(40)
OPENING = "You are player"
"""The first words after the rules."""


def checked_history(history: int) -> int:
    return history if isinstance(history, _SinceLastDecision) else whole_number("history", history, 0)


def moves_of(state: State) -> dict[str, int]:
    """The legal actions, by name."""
    return {state.action_name(action): action for action in state.legal_actions()}


def move_named(state: State, reply: object, parse: Parser | None = None) -> int:
    """The legal action that a reply names."""
    if state.is_over:
        raise ValueError(f"{shown(reply)} is no legal move: the game is over")
    moves = moves_of(state)
    return moves[move_in(reply, list(moves), parse)]


def _recent(state: State, seat: int, history: int) -> list[str]:
    with (positions := positions_of(state)).lock:
        if isinstance(history, _SinceLastDecision):
            history = min(history, len(positions.new_events(FIRST, np.array([seat], np.int64)).row))
        log, narrator = seen_by(positions.log(0), seat), positions.engine.narrator_of(positions.records[0])
    return [event.text for event in told(narrator, log[max(0, len(log) - history) :], seat)]


def view_text(state: State, seat: int, history: int) -> str:
    recent = _recent(state, seat, history)
    happened = ["## What happened last", "\n".join(recent)] if recent else []
    return "\n\n".join([f"{OPENING} {seat} (P{seat}).", *happened, "## The position", state.describe(seat)])


def question(state: State, moves: Iterable[str], history: int) -> str:
    listed = "\n".join(moves)
    request = "Choose one legal move. End your reply with its name, alone on the last line."
    return f"{view_text(state, state.seat, history)}\n\n## Legal moves\n\n{listed}\n\n{request}\n"


def as_prompt(rules: str, asked: str) -> str:
    return f"{rules}\n{asked}"


def as_messages(rules: str, asked: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": rules}, {"role": "user", "content": asked}]
