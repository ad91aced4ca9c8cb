"""What a soldier can fetch and save with its known marches, if it has the time map to itself."""

from ludarium.authoring import NOBODY, Record, assign, kernel, scratch
from ludarium.games.cetatea.analysis.forecast import Forecast, known_ends, next_march
from ludarium.games.cetatea.analysis.marches import Soldier, arrive, new_soldier
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import Box

TRIP_DEPTH = 2  # marches


class Prospects(Record):
    """Each is the most that any trip gives. The action features of these names say what they mean."""

    saved: float
    haul: float
    quick_haul: float
    slow_haul: float
    gathered: float
    detour: float
    lure: float


new_prospects = scratch(Prospects)


@kernel
def record_trip(box: Box, soldier: Soldier, lying: int, round_goes_on: bool, best: Prospects) -> None:
    """Raises the prospects to those of a trip that leaves the soldier like this."""
    place, saved, load = soldier.place, int(soldier.points), int(soldier.load) * round_goes_on
    to_exit = box.places[box.exit].chance
    detour = lure = 0.0
    for treasure in range(box.treasures * round_goes_on):
        if holds(lying, treasure):
            there, value = box.treasure_place[treasure], box.treasure_value[treasure]
            detour = max(detour, (load + value) * box.places[there].chance[2][place] * to_exit[2][there])
            lure += value * box.places[there].chance[1][place]
    best.saved, best.gathered = max(best.saved, saved), max(best.gathered, saved + soldier.load)
    best.quick_haul = max(best.quick_haul, saved + load * to_exit[1][place])
    best.haul = max(best.haul, saved + load * to_exit[2][place])
    best.slow_haul = max(best.slow_haul, saved + load * to_exit[4][place])
    best.detour, best.lure = max(best.detour, saved + detour), max(best.lure, lure)


@kernel
def explore(
    box: Box, forecast: Forecast, seat: int, since: int, depth: int, soldier: Soldier, lying: int, best: Prospects
) -> int:
    """Tries every trip of a seat's next `depth` known marches, from the index `since` on. Returns their number."""
    first = next_march(forecast, seat, since) if depth > 0 else forecast.count
    second = next_march(forecast, seat, first + 1) if depth > 1 else forecast.count
    after_one, after_two = new_soldier(), new_soldier()
    ends = known_ends(box, forecast, first, soldier.place)
    trips = 0
    for index in range(max(1, ends.count)):
        assign(after_one, soldier)
        left = arrive(box, after_one, ends.places[index], lying) if ends.count else lying
        onward = known_ends(box, forecast, second, after_one.place)
        trips += max(1, onward.count)
        for further in range(max(1, onward.count)):
            assign(after_two, after_one)
            still_left = arrive(box, after_two, onward.places[further], left) if onward.count else left
            record_trip(box, after_two, still_left, forecast.finisher == NOBODY, best)
    return trips
