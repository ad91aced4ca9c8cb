"""A copy of the buildings that rank their entries, on which a placement can be tried."""

from typing import Annotated

from ludarium.authoring import Array, Record, assign, kernel, within
from ludarium.games.alea.encoding.actions import group_of
from ludarium.games.alea.rules.awards import straight_rank
from ludarium.games.alea.rules.placing import (
    FORUM_HIGH,
    FORUM_LOW,
    group_strength,
    insert_die,
    move_up,
    straight_of,
    straights_placed,
)
from ludarium.games.alea.rules.state import MAX_PLAYERS, AleaPosition, Box, Castrum, Forum


class Buildings(Record):
    castrum: Castrum
    forum: Forum
    straights: Annotated[Array[int], MAX_PLAYERS]  # by seat: the straight's number, or NO_STRAIGHT
    placed: int  # one bit for each of those numbers
    to_latrine: int  # the deciding seat's dice that the placement sends there


@kernel
def copy_buildings(state: AleaPosition, out: Buildings) -> None:
    assign(out.castrum, state.castrum)
    assign(out.forum, state.forum)
    out.placed = straights_placed(state)
    for seat in range(MAX_PLAYERS):
        out.straights[seat] = straight_of(state.players[seat])


@kernel
def try_action(state: AleaPosition, box: Box, action: int, now: Buildings, out: Buildings) -> None:
    """The buildings as they would be after any action."""
    actions, seat = box.actions, state.seat
    assign(out, now)
    if within(actions.senate, action):
        out.straights[seat] = action - actions.senate.start
        out.placed ^= (1 << now.straights[seat] + 1 | 1 << out.straights[seat] + 1) >> 1
    elif within(actions.castrum, action):
        face, size = group_of(box, action)
        move_up(out.castrum, group_strength(face, state.players[seat].groups[face]), group_strength(face, size), seat)
    elif within(actions.forum, action):
        for face in (FORUM_LOW[action - actions.forum.start], FORUM_HIGH[action - actions.forum.start]):
            if face:
                out.to_latrine += insert_die(out.forum, box, face, seat) == seat
    elif within(actions.latrine, action):
        out.to_latrine += 1


@kernel
def senate_room(box: Box, buildings: Buildings, number: int) -> int:
    """A12. How many more straights may overtake this one before it wins no card. Below 0, it wins none."""
    return box.senate_winners - 1 - straight_rank(buildings.placed, number)
