"""The rollout: the turn's known moves, played out on the time map by a greedy rule with no tuned constant.

Each seat takes the march that leaves it the most treasure in prospect: what it can save with its own known marches,
plus the larger of `slow_haul` and `detour`. A Card Game splits the line of play in two, by its equilibrium odds.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import (
    NOBODY,
    Array,
    Record,
    assign,
    clear,
    count_bits,
    folded,
    inlined,
    kernel,
    lowest_bit,
    natural,
    scratch,
)
from ludarium.games.cetatea.analysis.effort import Effort, exhausted
from ludarium.games.cetatea.analysis.equilibrium import attack_odds
from ludarium.games.cetatea.analysis.forecast import Forecast
from ludarium.games.cetatea.analysis.marches import Soldier, arrive, make_move, new_soldier, rival_on, rivals_places
from ludarium.games.cetatea.analysis.trips import (
    Marches,
    explore,
    find_marches,
    new_marches,
    new_prospects,
    record_trip,
)
from ludarium.games.cetatea.features.outcome import Line, Outcome, add_pawns, add_soldiers
from ludarium.games.cetatea.rules.state import MAX_CARDS, MAX_PLACES, MAX_PLAYERS, NONE, Bits, Box, CetateaPosition
from ludarium.games.cetatea.rules.time_map import ends_from

LEAST_BRANCH = 0.1  # in a line of play that is less likely than this, nobody starts another Card Game
REMEMBERED = 64


class Explored(Record):
    """What a march, or the best of several, has in prospect. The rollouts of one decision ask much the same."""

    lying: Bits
    taken: Bits  # the places that are left out
    question: Bits  # all else that it depends on
    prospect: float
    place: int
    work: int


class Planning(Record):
    """What all the rollouts of one decision share."""

    effort: Effort
    odds: Annotated[Array[float], MAX_PLAYERS * MAX_PLAYERS]  # by attacker and defender: plus 1, or 0 if not yet known
    unfinished: Annotated[Array[Line], MAX_CARDS + 1]
    places: Annotated[Array[Explored], REMEMBERED]  # by `in_prospect`
    marches: Annotated[Array[Explored], REMEMBERED]  # by `best_free_march`


new_planning = scratch(Planning)


@kernel
def fight_odds(state: CetateaPosition, box: Box, planning: Planning, attacker: int, defender: int) -> float:
    pair, players = attacker * MAX_PLAYERS + defender, state.players
    if not planning.odds[pair]:
        planning.odds[pair] = 1 + attack_odds(box, players[attacker].battle_cards, players[defender].battle_cards)
    return planning.odds[pair] - 1


@kernel
def question_of(marches: Marches, place: int, steps: int, load: int, free: bool) -> int:
    question = (((load * MAX_PLACES + int(place)) * 16 + int(steps)) * 16 + int(marches.first)) * 16 + int(
        marches.second
    )
    return question * 4 + 2 * int(marches.round_goes_on) + free


@kernel
def best_prospect(box: Box, marches: Marches, soldier: Soldier, lying: int, out: Explored) -> None:
    best = new_prospects()
    out.work = explore(box, marches, soldier, lying, best) * (box.treasures + box.num_players)
    out.prospect = max(best.slow_haul, best.detour)


@inlined
def in_prospect(box: Box, planning: Planning, marches: Marches, lying: int, place: int, load: int, free: bool) -> float:
    """For a soldier that ends a move here with this load. On a `free` place it picks up or saves."""
    soldier = new_soldier()
    soldier.place, soldier.load = place, load
    if not marches.first:
        best = new_prospects()
        record_trip(box, soldier, arrive(box, soldier, place, lying) if free else lying, marches.round_goes_on, best)
        planning.effort.work += box.treasures + box.num_players
        return np.float32(max(best.slow_haul, best.detour))  # type: ignore[return-value]
    question = question_of(marches, place, 0, load, free)
    known = planning.places[folded(lying, question) % REMEMBERED]
    if (known.question != question) | (known.lying != lying):
        known.question, known.lying = question, lying
        best_prospect(box, marches, soldier, arrive(box, soldier, place, lying) if free else lying, known)
    planning.effort.work += known.work
    return known.prospect


@inlined
def best_free_march(
    box: Box, planning: Planning, marches: Marches, lying: int, soldier: Soldier, steps: int, taken: int
) -> Explored:
    """Of those that end on no place that is taken. Its place is `NONE` if there is none."""
    load, free = round(soldier.load), ends_from(box, soldier.place, steps) ^ taken
    question, work = question_of(marches, soldier.place, steps, load, True), planning.effort.work
    known = planning.marches[folded(lying, question) % REMEMBERED]
    if (known.question == question) & (known.lying == lying) & (known.taken == taken):
        planning.effort.work += known.work
        return known
    best, most = NONE, -np.inf
    for _ in range(count_bits(free)):
        if exhausted(planning.effort):
            question = 0
            break
        place, free = lowest_bit(free), free & free - 1
        gain = in_prospect(box, planning, marches, lying, place, load, True)
        best, most = best + (place - best) * (gain > most), max(most, gain)
    known.question, known.lying, known.taken = question, lying, taken
    known.place, known.prospect, known.work = best, most, planning.effort.work - work
    return known


@kernel
def greedy_march(state: CetateaPosition, box: Box, forecast: Forecast, planning: Planning, line: Line) -> int:
    """Where the line's next move ends, or `NONE` if the soldier stays."""
    landing, soldiers, lying = forecast.landings[natural(line.moves_made)], line.sketch.soldiers, line.sketch.lying
    seat, marches, prize = natural(landing.seat), new_marches(), box.points.card_game + box.points.seal
    taken = ends_from(box, soldiers[seat].place, landing.steps) & rivals_places(box, line.sketch, seat)
    find_marches(forecast, seat, line.moves_made + 1, planning.effort.depth, marches)
    free = best_free_march(box, planning, marches, lying, soldiers[seat], landing.steps, taken)
    best, most, load = int(free.place), free.prospect, soldiers[seat].load
    if exhausted(planning.effort):
        return NONE
    for _ in range(count_bits(taken) * (line.chance >= LEAST_BRANCH)):
        place, taken = lowest_bit(taken), taken & taken - 1
        rival = natural(rival_on(box, line.sketch, seat, place))
        odds = fight_odds(state, box, planning, seat, rival)
        if_won = in_prospect(box, planning, marches, lying, place, round(load + soldiers[rival].load), False)
        if_lost = in_prospect(box, planning, marches, lying, box.start, 0, False)
        rivals_gain = (1 - odds) * (prize + load) - odds * soldiers[rival].load
        gain = odds * (prize + if_won) + (1 - odds) * if_lost - rivals_gain / (box.num_players - 1)
        if gain > most or (gain == most and place < best):
            best, most = place, gain
    return best


@kernel
def roll_out(
    state: CetateaPosition, box: Box, forecast: Forecast, planning: Planning, start: Line, first: int, out: Outcome
) -> None:
    """Plays on from `start`, and leaves the likeliest end there. The first march goes to `first`, unless `NONE`."""
    lines, count = planning.unfinished, 1
    assign(lines[0].sketch, start.sketch)
    lines[0].chance, lines[0].moves_made, start.chance = 1, 0, 0
    prize = box.points.card_game + box.points.seal
    clear(out)
    add_pawns(state, box, forecast, out)
    while count:
        line = lines[natural(count - 1)]
        if line.moves_made == forecast.count:
            add_soldiers(box, line, forecast.finisher == NOBODY, out)
            count -= 1
            if line.chance > start.chance:
                assign(start, line)
            continue
        landing, if_lost = forecast.landings[natural(line.moves_made)], lines[natural(count)]
        place = first if first != NONE and not line.moves_made else greedy_march(state, box, forecast, planning, line)
        rival = rival_on(box, line.sketch, landing.seat, place)
        make_move(box, natural(landing.seat), place, rival, prize, landing.trap, line.sketch, if_lost.sketch)
        line.moves_made += 1
        if rival != NOBODY:
            odds = fight_odds(state, box, planning, landing.seat, rival)
            line.chance, if_lost.chance = line.chance * odds, line.chance * (1 - odds)
            if_lost.moves_made = line.moves_made
            count += 1
