"""What a soldier can fetch and save with its known marches, if it has the time map to itself."""

import numpy as np

from ludarium.authoring import NOBODY, Record, assign, count_bits, inlined, lowest_bit, natural, scratch
from ludarium.games.cetatea.analysis.forecast import Forecast, known_steps, next_march
from ludarium.games.cetatea.analysis.marches import Soldier, arrive, new_soldier
from ludarium.games.cetatea.rules.state import Box, Double
from ludarium.games.cetatea.rules.time_map import ends_from

TRIP_DEPTH = 2  # marches


class Prospects(Record):
    """Each is the most that any trip gives. The action features of these names say what they mean."""

    saved: Double
    haul: Double
    quick_haul: Double
    slow_haul: Double
    gathered: Double
    detour: Double
    lure: Double


class Marches(Record):
    """The steps of a seat's next two known marches, or 0 for one that it does not have."""

    first: int
    second: int
    round_goes_on: bool


new_prospects, new_marches = scratch(Prospects), scratch(Marches)


@inlined
def find_marches(forecast: Forecast, seat: int, since: int, depth: int, out: Marches) -> None:
    """At most `depth` of them, from the index `since` on."""
    first = next_march(forecast, seat, since) if depth > 0 else forecast.count
    second = next_march(forecast, seat, first + 1) if depth > 1 else forecast.count
    out.first, out.second = known_steps(forecast, first), known_steps(forecast, second)
    out.round_goes_on = forecast.finisher == NOBODY


@inlined
def record_trip(box: Box, soldier: Soldier, lying: int, round_goes_on: bool, best: Prospects) -> None:
    """Raises the prospects to those of a trip that leaves the soldier like this."""
    place, saved, load = natural(soldier.place), np.float64(soldier.points), np.float64(soldier.load) * round_goes_on
    to_exit, lying = box.places[natural(box.exit)].chance, lying * round_goes_on
    detour = lure = 0.0
    while lying:
        treasure, lying = lowest_bit(lying), lying & lying - 1
        there, value = natural(box.treasure_place[treasure]), box.treasure_value[treasure]
        detour = max(detour, (load + value) * box.places[place].detour[treasure])
        lure += value * box.places[there].chance[1][place]
    best.saved, best.gathered = max(best.saved, saved), max(best.gathered, saved + soldier.load)
    best.quick_haul = max(best.quick_haul, saved + load * to_exit[1][place])
    best.haul = max(best.haul, saved + load * to_exit[2][place])
    best.slow_haul = max(best.slow_haul, saved + load * to_exit[4][place])
    best.detour, best.lure = max(best.detour, saved + detour), max(best.lure, lure)


@inlined
def explore(box: Box, marches: Marches, soldier: Soldier, lying: int, best: Prospects) -> int:
    """Tries every trip of these marches, and returns their number."""
    after_one, after_two = new_soldier(), new_soldier()
    ends, trips = ends_from(box, soldier.place, marches.first), 0
    for _ in range(max(1, count_bits(ends))):
        assign(after_one, soldier)
        left = arrive(box, after_one, lowest_bit(ends), lying) if ends else lying
        ends &= ends - 1
        onward = ends_from(box, after_one.place, marches.second)
        trips += max(1, count_bits(onward))
        if not onward:
            record_trip(box, after_one, left, marches.round_goes_on, best)
        for _ in range(count_bits(onward)):
            assign(after_two, after_one)
            record_trip(box, after_two, arrive(box, after_two, lowest_bit(onward), left), marches.round_goes_on, best)
            onward &= onward - 1
    return trips
