"""What a seat cannot see of the other side's set-up, and how that is drawn again."""

from typing import Annotated

from ludarium.authoring import Array, Record, Stream, below, clear, kernel, scratch
from ludarium.games.aleph.rules.cells import contains, flip
from ludarium.games.aleph.rules.geometry import OFF_BOARD, turned
from ludarium.games.aleph.rules.muster import first_to_set_up, legal_setup, set_up, task_of
from ludarium.games.aleph.rules.state import MAX_ARMIES, MAX_CELLS, MAX_KINDS, AlephPosition, Box, Phase, Task

MAX_SETUP_ACTIONS = MAX_ARMIES + MAX_KINDS + MAX_CELLS


class Choices(Record):
    mask: Annotated[Array[bool], MAX_SETUP_ACTIONS]


new_choices = scratch(Choices)


@kernel
def forget(state: AlephPosition, box: Box, seat: int) -> None:
    """Takes back all that one side has chosen in this phase."""
    side, mustering = state.sides[seat], state.phase == Phase.MUSTER
    for own_cell in range(box.cells // 2 if mustering else box.camp_cells):
        cell = turned(box, seat, own_cell)
        if not contains(state.empty, cell):
            flip(state.empty, cell)
        if contains(state.obstacles, cell):
            flip(state.obstacles, cell)
    if mustering:
        clear(side)
    side.deployed = 0
    for number in range(side.count):
        side.figures[number].cell = OFF_BOARD


@kernel
def random_choice(state: AlephPosition, box: Box, seat: int, stream: Stream) -> int:
    mask, chosen, count = new_choices().mask, 0, 0
    legal_setup(state, box, seat, mask)
    for action in range(box.actions.deploy.stop):
        if mask[action]:
            count += 1
            if below(stream, count) == 0:
                chosen = action
    return chosen


@kernel
def set_up_again(state: AlephPosition, box: Box, seat: int, most: int, stream: Stream) -> int:
    """Makes one side's choices of this phase anew, at random, but no more than `most`. Returns how many it made."""
    forget(state, box, seat)
    made = 0
    while made < most and task_of(state, box, seat) != Task.NOTHING:
        set_up(state, box, seat, random_choice(state, box, seat, stream))
        made += 1
    return made


@kernel
def resample(state: AlephPosition, box: Box, seat: int, stream: Stream) -> None:
    """The other side's hidden choices are uniformly random. If it is still choosing, so is how far it has got."""
    if state.phase == Phase.BATTLE or state.seat == seat == first_to_set_up(state):
        return
    before = stream.counter
    made = set_up_again(state, box, 1 - seat, MAX_SETUP_ACTIONS, stream)
    if state.seat != seat:
        made_so_far = below(stream, made)
        stream.counter = before  # the same choices again
        set_up_again(state, box, 1 - seat, made_so_far, stream)
