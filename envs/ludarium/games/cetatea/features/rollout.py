"""The rollout: the turn's known moves, played out on the time map by a greedy rule with no tuned constant.

Each seat takes the march that leaves it the most treasure in prospect: what it can save with its own known marches,
plus the larger of `slow_haul` and `detour`. A Card Game splits the line of play in two, by its equilibrium odds.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, assign, clear, kernel, scratch
from ludarium.games.cetatea.analysis.effort import Effort, exhausted
from ludarium.games.cetatea.analysis.equilibrium import attack_odds
from ludarium.games.cetatea.analysis.forecast import Forecast, known_ends
from ludarium.games.cetatea.analysis.marches import arrive, make_move, new_soldier, rival_on
from ludarium.games.cetatea.analysis.trips import explore, new_prospects
from ludarium.games.cetatea.features.outcome import Line, Outcome, add_pawns, add_soldiers
from ludarium.games.cetatea.rules.state import MAX_CARDS, MAX_PLAYERS, NONE, Box, CetateaPosition

LEAST_BRANCH = 0.1  # in a line of play that is less likely than this, nobody starts another Card Game


class Lines(Record):
    unfinished: Annotated[Array[Line], MAX_CARDS + 1]


class Planning(Record):
    """What all the rollouts of one decision share."""

    effort: Effort
    odds: Annotated[Array[float], MAX_PLAYERS * MAX_PLAYERS]  # by attacker and defender: plus 1, or 0 if not yet known


new_lines, new_planning = scratch(Lines), scratch(Planning)


@kernel
def fight_odds(state: CetateaPosition, box: Box, planning: Planning, attacker: int, defender: int) -> float:
    pair, players = attacker * MAX_PLAYERS + defender, state.players
    if not planning.odds[pair]:
        planning.odds[pair] = 1 + attack_odds(box, players[attacker].battle_cards, players[defender].battle_cards)
    return planning.odds[pair] - 1


@kernel
def in_prospect(box: Box, forecast: Forecast, effort: Effort, line: Line, place: int, load: float, free: bool) -> float:
    """For a soldier that ends the line's next move here with this load. On a `free` place it picks up or saves."""
    soldier, best = new_soldier(), new_prospects()
    soldier.place, soldier.load = place, round(load)
    lying = arrive(box, soldier, place, line.sketch.lying) if free else line.sketch.lying
    seat = forecast.landings[line.moves_made].seat
    trips = explore(box, forecast, seat, line.moves_made + 1, effort.depth, soldier, lying, best)
    effort.work += trips * (box.treasures + box.num_players)
    return max(best.slow_haul, best.detour)


@kernel
def greedy_march(state: CetateaPosition, box: Box, forecast: Forecast, planning: Planning, line: Line) -> int:
    """Where the line's next move ends, or `NONE` if the soldier stays."""
    seat, soldiers = forecast.landings[line.moves_made].seat, line.sketch.soldiers
    ends, load = known_ends(box, forecast, line.moves_made, soldiers[seat].place), soldiers[seat].load
    prize = box.points.card_game + box.points.seal
    best, most = NONE, -np.inf
    for index in range(ends.count):
        if exhausted(planning.effort):
            return NONE
        place = int(ends.places[index])
        rival = rival_on(box, line.sketch, seat, place)
        if rival == NOBODY:
            gain = in_prospect(box, forecast, planning.effort, line, place, load, True)
        elif line.chance < LEAST_BRANCH:
            continue
        else:
            odds = fight_odds(state, box, planning, seat, rival)
            if_won = in_prospect(box, forecast, planning.effort, line, place, load + soldiers[rival].load, False)
            if_lost = in_prospect(box, forecast, planning.effort, line, box.start, 0.0, False)
            rivals_gain = (1 - odds) * (prize + load) - odds * soldiers[rival].load
            gain = odds * (prize + if_won) + (1 - odds) * if_lost - rivals_gain / (box.num_players - 1)
        if gain > most:
            best, most = place, gain
    return best


@kernel
def roll_out(
    state: CetateaPosition, box: Box, forecast: Forecast, planning: Planning, start: Line, first: int, out: Outcome
) -> None:
    """Plays on from `start`, and leaves the likeliest end there. The first march goes to `first`, unless `NONE`."""
    lines, count = new_lines().unfinished, 1
    assign(lines[0].sketch, start.sketch)
    lines[0].chance, start.chance = 1, 0
    prize = box.points.card_game + box.points.seal
    clear(out)
    add_pawns(state, box, forecast, out)
    while count:
        line = lines[count - 1]
        if line.moves_made == forecast.count:
            add_soldiers(box, line, forecast.finisher == NOBODY, out)
            count -= 1
            if line.chance > start.chance:
                assign(start, line)
            continue
        landing, if_lost = forecast.landings[line.moves_made], lines[count]
        place = first if first != NONE and not line.moves_made else greedy_march(state, box, forecast, planning, line)
        rival = rival_on(box, line.sketch, landing.seat, place)
        make_move(box, landing.seat, place, rival, prize, landing.trap, line.sketch, if_lost.sketch)
        line.moves_made += 1
        if rival != NOBODY:
            odds = fight_odds(state, box, planning, landing.seat, rival)
            line.chance, if_lost.chance = line.chance * odds, line.chance * (1 - odds)
            if_lost.moves_made = line.moves_made
            count += 1
