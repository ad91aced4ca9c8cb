"""The heuristic's look ahead through the turn's known moves, in which each seat marches for its own good."""

from typing import Annotated

import numpy as np

from ludarium.authoring import (
    NOBODY,
    Array,
    Record,
    assign,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    natural,
    scratch,
    seat_after,
)
from ludarium.games.cetatea.analysis.effort import Effort, exhausted
from ludarium.games.cetatea.analysis.forecast import Landing, next_march
from ludarium.games.cetatea.analysis.marches import (
    MapState,
    make_move,
    new_map,
    rival_on,
    rivals_places,
    trap_heaviest,
)
from ludarium.games.cetatea.bot.estimates import BySeat, Estimates
from ludarium.games.cetatea.bot.values import (
    enter,
    enter_sketch,
    evaluate,
    expect,
    new_expected,
    read_values,
    solve_fight,
)
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import MAX_PLAYERS, NONE, Box, CetateaPosition
from ludarium.games.cetatea.rules.time_map import ends_from

DEPTH = 5  # moves
BREADTH = 6  # the marches that are followed further, of a seat that moves again in this turn
LISTED = -1e9  # in place of the value of a march that is on the shortlist


class Option(Record):
    """One march, and what follows if its Card Game is won and if it is lost. Without one, the odds are 1."""

    odds: float
    won: MapState
    lost: MapState


class Choice(Record):
    place: int
    values: BySeat


class Level(Record):
    """One move's choices. Branch 2n is choice n won, and the next one is that choice lost."""

    count: int
    branch: int  # the one being followed
    option: Option  # of that branch
    choices: Annotated[Array[Choice], BREADTH]


class Gamble(Record):
    column: int
    odds: float


class Gambles(Record):
    """The marches of one move whose Card Game may be lost."""

    of: Annotated[Array[Gamble], MAX_PLAYERS]


class Stack(Record):
    levels: Annotated[Array[Level], DEPTH]


new_option, new_level, new_stack, new_gambles = scratch(Option), scratch(Level), scratch(Stack), scratch(Gambles)


@kernel
def trap_played(estimates: Estimates, landing: Landing) -> float:
    return landing.trap * min(max(estimates.constants.trap_use, 0.0), 1.0)


@inlined
def try_march(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, landing: Landing, place: int, out: Option
) -> None:
    """With `NONE` for the place, the soldier stays."""
    assign(out.won, sketch)
    out.odds = 1
    seat = natural(landing.seat)
    rival = rival_on(box, sketch, seat, place)
    if rival != NOBODY:
        fight = solve_fight(state, box, estimates, seat, rival)
        out.odds = fight.odds
        out.won.soldiers[seat].points += fight.gain
        out.won.soldiers[rival].points -= fight.gain
    make_move(box, seat, place, rival, estimates.prize, trap_played(estimates, landing), out.won, out.lost)


@kernel
def glance(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, landing: Landing, ends: int
) -> None:
    """Fills in the glances. A quiet march, which only moves the soldier, changes nothing that another seat expects."""
    seat, option, quiet, expected = natural(landing.seat), new_option(), new_map(), new_expected()
    assign(quiet, sketch)
    trap_heaviest(box, quiet, seat, trap_played(estimates, landing))
    for other in range(1, box.num_players):
        expect(state, box, estimates, quiet, natural(seat_after(box, seat, other)), expected)
    eventful = rivals_places(box, sketch, seat) | 1 << int(box.exit)
    marches, gambles, count = max(1, count_bits(ends)), new_gambles().of, 0
    for column in range(marches):
        place, ends = lowest_bit(ends) if ends else NONE, ends & ends - 1
        estimates.glances.place[column] = place
        if place == NONE or holds(eventful, place) | (box.places[natural(place)].treasure_bit & sketch.lying != 0):
            try_march(state, box, estimates, sketch, landing, place, option)
            enter_sketch(state, box, estimates, option.won, column)
            if option.odds < 1:
                enter_sketch(state, box, estimates, option.lost, marches + count)
                gambles[count].column, gambles[count].odds = column, option.odds
                count += 1
        else:
            quiet.soldiers[seat].place = place
            expect(state, box, estimates, quiet, seat, expected)
            enter(box, estimates, quiet, expected, column)
    evaluate(box, estimates, marches + count)
    for index in range(count):
        column, odds = natural(gambles[index].column), gambles[index].odds
        for other in range(box.num_players):
            values = estimates.glances.of[other]
            values[column] = float(np.float32(odds * values[column])) + (1 - odds) * values[marches + index]


@kernel
def shortlist(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, landing: Landing, breadth: int, out: Level
) -> int:
    """So many marches of one move as look best to its seat at first sight. Returns how many it has to choose from.

    With a breadth of 1, the choice has its values.
    """
    glances, seat = estimates.glances, natural(landing.seat)
    ends = ends_from(box, sketch.soldiers[seat].place, landing.steps)
    marches = max(1, count_bits(ends))
    out.count, out.branch = min(marches, breadth), 0
    if breadth > 1 and marches <= breadth:
        for rank in range(marches):
            out.choices[rank].place, ends = lowest_bit(ends) if ends else NONE, ends & ends - 1
        return marches
    glance(state, box, estimates, sketch, landing, ends)
    for rank in range(out.count):
        best = natural(best_column(glances.of[seat], marches))
        read_values(estimates, best, out.choices[rank].values)
        out.choices[rank].place, glances.of[seat][best] = glances.place[best], LISTED
    return marches


@kernel
def best_column(values: Array[float], columns: int) -> int:
    """Values that differ by less than a `BySeat` can hold count as equal, and the first of them is taken."""
    best, most = 0, np.float32(values[0])
    for column in range(1, columns):
        best += (column - best) * int(np.float32(values[column]) > most)
        most = max(most, np.float32(values[column]))
    return best


@kernel
def followed(level: Level) -> MapState:
    return level.option.lost if level.branch % 2 else level.option.won


@kernel
def finish_branch(level: Level, found: BySeat) -> None:
    """Adds what was found, times the branch's chance, to the values of its choice. Then goes on to the next branch."""
    values, odds, lost = level.choices[natural(level.branch // 2)].values, level.option.odds, level.branch % 2
    for seat in range(MAX_PLAYERS):
        values.of[seat] = values.of[seat] + found.of[seat] * (1 - odds) if lost else found.of[seat] * odds
    level.branch += 2 if odds == 1 and not lost else 1


@kernel
def best_choice(level: Level, seat: int) -> BySeat:
    best = 0
    for choice in range(1, level.count):
        best += (choice - best) * (level.choices[choice].values.of[seat] > level.choices[natural(best)].values.of[seat])
    return level.choices[natural(best)].values


@kernel
def look_ahead(
    state: CetateaPosition, box: Box, estimates: Estimates, start: MapState, first: int, effort: Effort, out: BySeat
) -> None:
    """Writes each seat's value after the known moves from the index `first` to the effort's depth, at most `DEPTH`.

    It goes depth first, with a stack of its own, since a kernel cannot call itself.
    """
    forecast, stop = estimates.forecast, min(effort.depth, estimates.forecast.count)
    if first >= stop:
        enter_sketch(state, box, estimates, start, 0)
        evaluate(box, estimates, 1)
        read_values(estimates, 0, out)
        return
    stack, index, sketch = new_stack(), first, start
    while not exhausted(effort):
        level, landing = stack.levels[natural(index)], forecast.landings[natural(index)]
        moves_again = next_march(forecast, landing.seat, index + 1) < stop
        marches = shortlist(state, box, estimates, sketch, landing, BREADTH if moves_again else 1, level)
        effort.work += marches * box.num_players * (box.treasures + box.num_players)
        level.branch = 2 * level.count if index + 1 == stop else 0
        while level.branch == 2 * level.count:  # all of its branches have their values, so its seat chooses
            best = best_choice(level, natural(forecast.landings[index].seat))
            if index == first:
                assign(out, best)
                return
            index, level = index - 1, stack.levels[natural(index - 1)]
            finish_branch(level, best)
        if level.branch % 2 == 0:
            sketch = start if index == first else followed(stack.levels[natural(index - 1)])
            place = level.choices[natural(level.branch // 2)].place
            try_march(state, box, estimates, sketch, forecast.landings[natural(index)], place, level.option)
        sketch, index = followed(level), index + 1
