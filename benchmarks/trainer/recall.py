"""A game that needs memory. Each player is told a die's face once, as an event, and must name it some turns later.

No observation shows the face, so a player without a memory is right in one game of six.
"""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from ludarium.authoring import (
    OVER,
    Array,
    Block,
    Components,
    Definition,
    Narrator,
    Position,
    Record,
    Rules,
    Setup,
    Span,
    Stream,
    at,
    below,
    emit,
    kernel,
    whole,
)

FACES, PLAYERS = 6, 2


class RecallComponents(Components):
    turns: Annotated[int, whole(1, 50)]


class Actions(Record):
    guess: Span


class Layout(Record):
    turn: Span


class Box(Setup):
    turns: int
    actions: Actions
    layout: Layout


class RecallPosition(Position):
    turn: int
    faces: Annotated[Array[int], PLAYERS]
    guesses: Annotated[Array[int], PLAYERS]


class EventKind(IntEnum):
    TOLD = 0


def unpack(components: RecallComponents, box: Box) -> None:
    box.turns = components.turns


@kernel
def start(state: RecallPosition, box: Box) -> None:
    for seat in range(PLAYERS):
        state.faces[seat] = 1 + below(state.streams[0], FACES)
        emit(state, EventKind.TOLD, seat, state.faces[seat], seen_by=seat)
    state.seat = 0


@kernel
def legal(state: RecallPosition, box: Box, mask: Array[bool]) -> None:
    for face in range(FACES):
        mask[at(box.actions.guess, face)] = True


@kernel
def apply(state: RecallPosition, box: Box, action: int) -> None:
    state.guesses[state.seat] = action + 1
    state.turn += state.seat
    state.seat = OVER if state.turn == box.turns else 1 - state.seat


@kernel
def observe(state: RecallPosition, box: Box, seat: int, out: Array[float]) -> None:
    out[at(box.layout.turn, state.turn)] = 1


@kernel
def resample(state: RecallPosition, box: Box, seat: int, stream: Stream) -> None:
    state.faces[1 - seat] = 1 + below(stream, FACES)
    state.guesses[1 - seat] = 1 + below(stream, FACES)


@kernel
def score(state: RecallPosition, box: Box, seat: int) -> int:
    return int(state.turn == box.turns and state.guesses[seat] == state.faces[seat])


class RecallNarrator(Narrator[RecallPosition, Box, RecallComponents]):
    EVENTS = EventKind

    def action_name(self, state, action):
        return f"guess {action + 1}"

    def event_text(self, kind, seat, a, b, c):
        return f"Player {seat} is told {a}."

    def describe(self, state, seat):
        return f"Turn {state.turn + 1} of {self.box.turns}."

    def breakdown(self, state, seat):
        return {"right": state.guesses[seat] == state.faces[seat]}


DEFINITION = Definition(
    id="recall-v0",
    title="Recall",
    players=(PLAYERS,),
    default_players=PLAYERS,
    schema=RecallComponents,
    components=Path(__file__).with_suffix(".yaml"),
    unpack=unpack,
    actions=lambda box: {"guess": Block(FACES, "the face, from 1")},
    observation=lambda box: {"turn": Block(box.turns + 1, "one-hot: the turns that have been played")},
    rules=Rules(
        position=RecallPosition,
        box=Box,
        start=start,
        legal=legal,
        apply=apply,
        observe=observe,
        resample=resample,
        score=score,
        standing=score,
    ),
    narrator=RecallNarrator,
    margin_scale=1,
)
