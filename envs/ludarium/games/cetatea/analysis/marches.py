"""C7 on a sketch of the time map, which is far cheaper to copy than a position, and in which loads are averages."""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, assign, inlined, kernel, natural, scratch
from ludarium.games.cetatea.rules.state import LYING, MAX_PLAYERS, NONE, Bits, Box, CetateaPosition


class Soldier(Record):
    place: int
    load: float  # the value of the treasures that it carries
    points: float  # what it has saved and won, and whatever else its seat is credited with


class MapState(Record):
    lying: Bits  # the treasures
    soldiers: Annotated[Array[Soldier], MAX_PLAYERS]


new_soldier, new_map = scratch(Soldier), scratch(MapState)


@kernel
def lying_treasures(state: CetateaPosition, box: Box) -> int:
    lying = 0
    for treasure in range(box.treasures):
        lying |= int(state.carrier[treasure] == LYING) << treasure
    return lying


@kernel
def read_map(state: CetateaPosition, box: Box, out: MapState) -> None:
    out.lying = lying_treasures(state, box)
    for seat in range(box.num_players):
        out.soldiers[seat].place, out.soldiers[seat].load = state.players[seat].soldier, state.players[seat].carried


@kernel
def rival_on(box: Box, sketch: MapState, seat: int, place: int) -> int:
    """Whom a seat's soldier must fight if it marches to a place, or `NOBODY`."""
    for other in range(box.num_players):
        if sketch.soldiers[other].place == place and other != seat and place != box.start:
            return other
    return NOBODY


@kernel
def rivals_places(box: Box, sketch: MapState, seat: int) -> int:
    """The places, as bits, on which there is a `rival_on`."""
    places = np.int64(0)
    for other in range(box.num_players):
        places |= np.int64(other != seat) << sketch.soldiers[other].place
    return int(places & ~(np.int64(1) << box.start))


@inlined
def arrive(box: Box, soldier: Soldier, place: int, lying: int) -> int:
    """C7, with no rival there. Returns the treasures that are left lying."""
    soldier.place = place
    site = box.places[natural(place)]
    if place == box.exit:
        soldier.points += soldier.load
        soldier.place, soldier.load = box.start, 0
    elif lying & site.treasure_bit:
        soldier.load += box.treasure_value[natural(site.treasure)]
        lying ^= site.treasure_bit
    return lying


@kernel
def win_fight(box: Box, winner: Soldier, loser: Soldier, prize: float) -> None:
    winner.points += prize
    winner.load += loser.load
    loser.place, loser.load = box.start, 0


@kernel
def trap_heaviest(box: Box, sketch: MapState, seat: int, chance: float) -> None:
    """C15. A trap that a seat plays with this chance takes that share of the heaviest other load."""
    if chance:
        victim = 1 if seat == 0 else 0
        for other in range(box.num_players):
            if other != seat and sketch.soldiers[other].load > sketch.soldiers[victim].load:
                victim = other
        sketch.soldiers[victim].load *= 1 - chance


@inlined
def make_move(
    box: Box, seat: int, place: int, rival: int, prize: float, trap: float, sketch: MapState, if_lost: MapState
) -> None:
    """A march, unless the place is `NONE`, and then a trap, with that chance.

    With a rival, `sketch` gets what follows if the Card Game is won, and `if_lost` what follows if it is not.
    """
    if rival != NOBODY:
        sketch.soldiers[seat].place = place
        assign(if_lost, sketch)
        win_fight(box, sketch.soldiers[seat], sketch.soldiers[rival], prize)
        win_fight(box, if_lost.soldiers[rival], if_lost.soldiers[seat], prize)
        trap_heaviest(box, if_lost, seat, trap)
    elif place != NONE:
        sketch.lying = arrive(box, sketch.soldiers[seat], place, sketch.lying)
    trap_heaviest(box, sketch, seat, trap)
