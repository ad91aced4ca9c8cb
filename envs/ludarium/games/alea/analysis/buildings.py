"""A copy of the buildings that rank their entries, on which a placement can be tried."""

from typing import Annotated

from ludarium.authoring import Array, Record, assign, kernel, scratch, within
from ludarium.games.alea.encoding.actions import group_of
from ludarium.games.alea.rules.awards import group_strength
from ludarium.games.alea.rules.placing import FORUM_HIGH, FORUM_LOW, insert_die, straight_of
from ludarium.games.alea.rules.state import BY_FACE, MAX_PLAYERS, AleaPosition, Box, Forum


class Castrum(Record):
    """A13. The groups from the best down."""

    count: int
    strengths: Annotated[Array[int], MAX_PLAYERS * BY_FACE]
    owners: Annotated[Array[int], MAX_PLAYERS * BY_FACE]


class Buildings(Record):
    castrum: Castrum
    forum: Forum
    straights: Annotated[Array[int], MAX_PLAYERS]  # by seat: the straight's number, or NO_STRAIGHT
    to_latrine: int  # the deciding seat's dice that the placement sends there


new_buildings = scratch(Buildings)


@kernel
def move_up(castrum: Castrum, rank: int, strength: int, owner: int) -> None:
    """Replaces the group of this rank by a stronger one or, just past the last rank, adds one."""
    castrum.count += rank == castrum.count
    while rank and castrum.strengths[rank - 1] < strength:
        castrum.strengths[rank], castrum.owners[rank] = castrum.strengths[rank - 1], castrum.owners[rank - 1]
        rank -= 1
    castrum.strengths[rank], castrum.owners[rank] = strength, owner


@kernel
def copy_buildings(state: AleaPosition, box: Box, out: Buildings) -> None:
    assign(out.forum, state.forum)
    for seat in range(box.num_players):
        player = state.players[seat]
        out.straights[seat] = straight_of(player)
        for face in range(1, BY_FACE):
            if player.groups[face]:
                move_up(out.castrum, out.castrum.count, group_strength(face, player.groups[face]), seat)


@kernel
def try_action(state: AleaPosition, box: Box, action: int, now: Buildings, out: Buildings) -> None:
    """The buildings as they would be after any action."""
    actions, seat = box.actions, state.seat
    assign(out, now)
    if within(actions.senate, action):
        out.straights[seat] = action - actions.senate.start
    elif within(actions.castrum, action):
        face, size = group_of(box, action)
        before, rank = group_strength(face, state.players[seat].groups[face]), 0
        while rank < now.castrum.count and now.castrum.strengths[rank] != before:
            rank += 1
        move_up(out.castrum, rank, group_strength(face, size), seat)
    elif within(actions.forum, action):
        for face in (FORUM_LOW[action - actions.forum.start], FORUM_HIGH[action - actions.forum.start]):
            if face:
                out.to_latrine += insert_die(out.forum, box, face, seat) == seat
    elif within(actions.latrine, action):
        out.to_latrine += 1


@kernel
def senate_room(box: Box, straights: Array[int], seat: int) -> int:
    """A12. How many more straights may overtake this seat's before it wins no card. Below 0, it wins none."""
    room = box.senate_winners - 1
    for other in range(box.num_players):
        room -= straights[other] > straights[seat]
    return room
