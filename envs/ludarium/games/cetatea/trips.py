"""What a soldier can fetch and save with its known marches, were it left alone."""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Record, assign, kernel, scratch
from ludarium.games.cetatea.forecast import Forecast
from ludarium.games.cetatea.hands import holds
from ludarium.games.cetatea.state import LYING, NONE, Box, Table

TRIP_DEPTH = 2  # marches


class Trip(Record):
    """A soldier that has the time map to itself."""

    lying: Annotated[int, np.int64]
    place: int
    load: int
    saved: int


class Prospects(Record):
    saved: float
    haul: float
    quick_haul: float
    slow_haul: float
    gathered: float
    detour: float
    lure: float


new_trip, new_prospects = scratch(Trip), scratch(Prospects)


@kernel
def lying_treasures(state: Table, box: Box) -> int:
    lying = 0
    for treasure in range(box.treasures):
        lying |= int(state.carrier[treasure] == LYING) << treasure
    return lying


@kernel
def arrive(box: Box, trip: Trip, place: int) -> None:
    """C7."""
    trip.place, treasure = place, box.places[place].treasure
    if place == box.exit:
        trip.place, trip.saved, trip.load = box.start, trip.saved + trip.load, 0
    elif treasure != NONE and holds(trip.lying, treasure):
        trip.lying ^= 1 << int(treasure)
        trip.load += box.treasure_value[treasure]


@kernel
def next_landing(forecast: Forecast, seat: int, first: int) -> int:
    """The index of this seat's first known march from `first` on, or else the number of known moves."""
    for index in range(first, forecast.count):
        if forecast.landings[index].seat == seat and forecast.landings[index].steps:
            return index
    return forecast.count


@kernel
def note_end(box: Box, trip: Trip, round_goes_on: bool, best: Prospects) -> None:
    escape, load, lure = box.places[box.exit].chance, trip.load * round_goes_on, 0.0
    best.saved, best.gathered = max(best.saved, trip.saved), max(best.gathered, trip.saved + trip.load)
    best.quick_haul = max(best.quick_haul, trip.saved + load * escape[1][trip.place])
    best.haul = max(best.haul, trip.saved + load * escape[2][trip.place])
    best.slow_haul = max(best.slow_haul, trip.saved + load * escape[4][trip.place])
    detour = 0.0
    for treasure in range(box.treasures * round_goes_on):
        if holds(trip.lying, treasure):
            place, value = box.treasure_place[treasure], box.treasure_value[treasure]
            chances = box.places[place].chance
            detour = max(detour, (load + value) * chances[2][trip.place] * escape[2][place])
            lure += value * chances[1][trip.place]
    best.detour = max(best.detour, trip.saved + detour)
    best.lure = max(best.lure, lure)


@kernel
def explore(box: Box, forecast: Forecast, seat: int, first: int, depth: int, trip: Trip, best: Prospects) -> int:
    """The best that a seat's next `depth` known marches, from the index `first` on, can do. Returns the trips tried."""
    second = next_landing(forecast, seat, first) if depth > 0 else forecast.count
    third = next_landing(forecast, seat, second + 1) if depth > 1 else forecast.count
    one, two, trips = new_trip(), new_trip(), 0
    ends = box.places[trip.place].marches[forecast.landings[second].steps if second < forecast.count else 0]
    for index in range(max(1, ends.count)):
        assign(one, trip)
        if ends.count:
            arrive(box, one, ends.places[index])
        onward = box.places[one.place].marches[forecast.landings[third].steps if third < forecast.count else 0]
        trips += max(1, onward.count)
        for further in range(max(1, onward.count)):
            assign(two, one)
            if onward.count:
                arrive(box, two, onward.places[further])
            note_end(box, two, forecast.finisher == NOBODY, best)
    return trips


@kernel
def prospects_of(state: Table, box: Box, forecast: Forecast, seat: int, best: Prospects) -> None:
    trip, player = new_trip(), state.players[seat]
    trip.lying, trip.place, trip.load = lying_treasures(state, box), player.soldier, player.carried
    explore(box, forecast, seat, 0, TRIP_DEPTH, trip, best)
