"""What the heuristic estimates once for a position: how long the round lasts, and what each seat will end up with."""

import math
from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, Small, assign, clear, kernel, lowest_bit, natural, scratch
from ludarium.games.cetatea.analysis.forecast import Forecast, foresee, trap_chance
from ludarium.games.cetatea.analysis.marches import MapState, read_map
from ludarium.games.cetatea.bot.constants import Constants
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import (
    MAX_PLACES,
    MAX_PLAYERS,
    MOVES_AHEAD,
    NONE,
    Bits,
    Box,
    CetateaPosition,
    Double,
)

TRAPS_IN_SIGHT = 8  # squares
AT_ONCE = 8  # places or marches, which the processor can work on together
COLUMNS = MAX_PLACES + AT_ONCE
ByPlace = Annotated[Array[float], MAX_PLACES]


class BySeat(Record):
    of: Annotated[Array[float], MAX_PLAYERS]


class ByMoves(Record):
    of: Annotated[Array[float], MOVES_AHEAD + 2]


class Places(Record):
    of: Annotated[Array[float], AT_ONCE]


class Fight(Record):
    """A Card Game on the time map between two seats' present hands. It is solved when first needed."""

    stake: Double  # what it was solved for: the points at stake, and the average stake of later Card Games
    average_stake: float
    odds: float  # the attacker's
    gain: float  # the points that the attacker gains, and the defender loses, by the cards that are spent


class Glances(Record):
    """Room to judge the marches of one move together. Each has a column, and one more if it may lose a Card Game."""

    of: Annotated[Array[Annotated[Array[Double], COLUMNS]], MAX_PLAYERS]  # by seat: points, and then values
    place: Annotated[Array[Small], MAX_PLACES]


class Estimates(Record):
    constants: Constants
    forecast: Forecast
    sketch: MapState  # each soldier's points are all that its seat expects, but for treasures not yet saved
    moves: float  # each seat's, in this round, after the known ones
    rounds: float  # to come, the rest of this one included
    temperature: float  # the lead in points that multiplies the odds of winning by e
    margin_weight: float  # what a point of lead is worth beside the chance to win
    average_stake: float  # of later Card Games, in points
    prize: float  # for a Card Game won on the time map
    lasts: Annotated[Array[float], 2 * MOVES_AHEAD + 1]  # the chance that a seat has so many more moves
    solved: Bits  # the fights that are up to date
    fights: Annotated[Array[Fight], MAX_PLAYERS * MAX_PLAYERS]  # by attacker and defender
    escape: Annotated[Array[ByPlace], MAX_PLAYERS]  # by seat: the share of a load that is saved from there
    fetch: Annotated[Array[ByPlace], MAX_PLACES]  # by treasure: the same, if that is fetched first
    hunted: int  # the seats against which all fights are
    glances: Glances


new_by_seat, new_by_moves, new_estimates = scratch(BySeat), scratch(ByMoves), scratch(Estimates)
new_places = scratch(Places)


@kernel
def estimate_round(state: CetateaPosition, box: Box, constants: Constants, out: Estimates) -> None:
    """How long the round lasts and who ends it, and all that depends on the time that is left."""
    forecast, finisher = out.forecast, out.forecast.finisher
    nearest = math.inf  # the moves that the leading pawn needs
    for seat in range(box.num_players):
        nearest = min(nearest, box.squares[forecast.pawns[seat]].moves_left)
    width = 0.1 + abs(constants.finish_race) * math.sqrt(nearest)
    closeness, contenders = new_by_seat().of, 0.0
    for seat in range(box.num_players):
        closeness[seat] = math.exp((nearest - box.squares[forecast.pawns[seat]].moves_left) / width)
        contenders += closeness[seat]
    goes_on = 1.0 if finisher == NOBODY else 1 - forecast.certainty[finisher] / (1 + abs(constants.reprieve))
    for seat in range(box.num_players):
        finishes = goes_on * closeness[seat] / contenders + (1 - goes_on) * (seat == finisher)
        out.sketch.soldiers[seat].points += constants.finish * box.points.finish * finishes

    duels = (box.turns - state.turn + 1) * (box.main_cards - 1) - state.moves_won  # that C9 allows
    moves = min(abs(constants.pace) * nearest / (1 + abs(constants.race) * (contenders - 1)), duels / box.num_players)
    spread = 0.05 + abs(constants.spread) * math.sqrt(moves)
    for count in range(1, 2 * MOVES_AHEAD + 1):
        out.lasts[count] = goes_on * (duels > 0) / (1 + math.exp(min(30.0, (count - 0.5 - moves) / spread)))
    out.moves = goes_on * moves

    rounds = box.rounds - 1 - state.round
    out.rounds = rounds + goes_on * min(1.0, nearest / box.squares[0].moves_left)
    variance = constants.doubt**2 + constants.doubt_a_move**2 * out.moves + constants.doubt_a_round**2 * rounds
    out.temperature = 0.5 + math.sqrt(variance)
    out.margin_weight = (0.005 + abs(constants.margin)) / 50
    out.average_stake = constants.hand * (1 - math.exp(-abs(constants.hand_horizon) * out.rounds))
    out.prize = box.points.card_game + box.points.seal + constants.seal_later * min(out.rounds, 1.0)


@kernel
def passes_to_come(state: CetateaPosition, box: Box, square: int) -> float:
    """How often the pawns of others than its holder will yet go by a square."""
    count, others = 0, (1 << box.num_players) - 1 & ~(1 << state.holder[natural(square)] + 1 >> 1)
    while others:
        seat, others = lowest_bit(others), others & others - 1
        count += box.rounds - 1 - state.round + (state.players[seat].pawn < square)
    return float(count)


@kernel
def credit_gates(state: CetateaPosition, box: Box, constants: Constants, sketch: MapState) -> None:
    """Counts each seat's chance of holding a gate at the end in place of its holding it now."""
    points, claims, all_gates = box.points, new_by_seat().of, new_by_seat().of
    all_gates.fill(points.all_gates)
    for gate in range(box.gates):
        holder = state.holder[box.gate_square[gate]]
        conquests = abs(constants.conquests_a_pass) * passes_to_come(state, box, box.gate_square[gate])
        kept = math.exp(-conquests)
        if holder != NOBODY and state.players[holder].seals[gate]:
            kept += kept * conquests * min(constants.shield, 1.0)
            kept += (state.players[holder].seals[gate] > 1) * (1 - kept) * min(constants.second_shield, 1.0)
        total = 0.0
        for seat in range(box.num_players):
            seals = min(state.players[seat].seals[gate], 2)
            claims[seat] = 0.5 if seat == holder else 1 + abs(constants.claim) * math.sqrt(seals)
            total += claims[seat]
        for seat in range(box.num_players):
            chance = (seat == holder) * kept + (1 - kept) * claims[seat] / total
            raids = constants.raid * ((seat != holder) * conquests / box.num_players)
            sketch.soldiers[seat].points += chance * points.gate + raids * (points.conquest + points.seal)
            all_gates[seat] *= chance
    for seat in range(box.num_players):
        gates = state.players[seat].gates
        sketch.soldiers[seat].points += all_gates[seat] - gates * points.gate - (gates == box.gates) * points.all_gates


@kernel
def objective_value(state: CetateaPosition, box: Box, constants: Constants, square: int) -> float:
    """Its points, times the chance that its holder keeps it."""
    return box.points.objective * math.exp(-abs(constants.upsets_a_pass) * passes_to_come(state, box, square))


@kernel
def credit_landing(
    state: CetateaPosition, box: Box, constants: Constants, seat: int, square: int, chance: float, sketch: MapState
) -> None:
    """What a pawn that lands on a square with this chance may win there, and its holder lose."""
    holder, gate = state.holder[square], box.squares[square].gate
    gain = 0.0
    if holder != seat and box.squares[square].is_objective:
        value = objective_value(state, box, constants, square)
        gain = chance * constants.objective_landing * value / (1 if holder == NOBODY else 2)
    elif holder != seat and gate != NONE:
        sketch.soldiers[seat].points += chance * constants.gate_landing * (box.points.conquest + box.points.seal)
        if holder == NOBODY or not state.players[holder].seals[gate]:
            gain = chance * constants.gate_landing * box.points.gate
    sketch.soldiers[seat].points += gain
    if holder != NOBODY:
        sketch.soldiers[holder].points -= gain


@kernel
def value_of_reaching(box: Box, goal: int, values: ByMoves, out: ByPlace) -> None:
    """What getting to a goal is worth from each place, given what it is worth after each number of moves."""
    chances, weights = box.places[goal].chance, new_by_moves().of
    for moves in range(1, MOVES_AHEAD + 1):
        weights[moves] = values.of[moves] - values.of[moves + 1]
    for first in range(0, box.num_places, AT_ONCE):
        totals = new_places().of
        for moves in range(1, MOVES_AHEAD + 1):
            for place in range(AT_ONCE):
                totals[place] += weights[moves] * chances[moves][natural(first + place)]
        for place in range(AT_ONCE):
            out[natural(first + place)] = totals[place]


@kernel
def estimate_escapes(state: CetateaPosition, box: Box, constants: Constants, observer: int, out: Estimates) -> float:
    """Fills in `escape`. Returns the average chance that a load survives one move."""
    traps, values = new_by_seat().of, new_by_moves()
    all_traps = average = 0.0
    for seat in range(box.num_players):
        pawn = out.forecast.pawns[seat]
        for square in range(pawn + 1, min(pawn + TRAPS_IN_SIGHT, box.last_square) + 1):
            traps[seat] += trap_chance(state, observer, seat, box.squares[natural(square)].trap) / TRAPS_IN_SIGHT
        all_traps += traps[seat]
    for seat in range(box.num_players):
        survival = math.exp(-abs(constants.hazard) - abs(constants.trap_hazard) * (all_traps - traps[seat]))
        average += survival / box.num_players
        weight = constants.carried
        for moves in range(1, MOVES_AHEAD + 1):
            weight *= survival
            values.of[moves] = weight * out.lasts[moves] * (constants.first_escape if moves == 1 else 1.0)
        value_of_reaching(box, box.exit, values, out.escape[seat])
    return average


@kernel
def estimate_fetches(box: Box, constants: Constants, survival: float, out: Estimates) -> None:
    """Fills in `fetch`, over all numbers of moves there and back."""
    to_exit = box.places[box.exit].chance
    stays = math.exp(-abs(constants.patience))  # the chance that a treasure lies there for one more move
    for treasure in range(box.treasures):
        if holds(out.sketch.lying, treasure):
            place, values, weight = box.treasure_place[treasure], new_by_moves(), constants.fetch
            for back in range(1, MOVES_AHEAD + 1):
                weight *= survival
                share = weight * (to_exit[back][place] - to_exit[back - 1][place])
                for there in range(1, MOVES_AHEAD + 1):
                    share *= stays
                    values.of[there] += share * out.lasts[there + back]
            value_of_reaching(box, place, values, out.fetch[treasure])


@kernel
def estimate(state: CetateaPosition, box: Box, constants: Constants, observer: int, out: Estimates) -> None:
    """From what `observer` knows. `NOBODY` knows only what every seat does.

    `out` is blank, or holds the estimates of a position with the same battle cards, whose fights may serve again.
    """
    assign(out.constants, constants)
    clear(out.forecast)
    out.solved = out.hunted = 0
    foresee(state, box, observer, out.forecast)
    read_map(state, box, out.sketch)
    soldiers = out.sketch.soldiers
    for seat in range(box.num_players):
        soldiers[seat].points = score(state, box, seat) - state.players[seat].objectives * box.points.objective
    for objective in range(box.objectives):
        square = box.objective_square[objective]
        if state.holder[square] != NOBODY:
            soldiers[state.holder[square]].points += objective_value(state, box, constants, square)
    for index in range(out.forecast.count):
        landing = out.forecast.landings[index]
        chance = landing.certainty * (not landing.meets)
        credit_landing(state, box, constants, landing.seat, landing.square, chance, out.sketch)
    estimate_round(state, box, constants, out)
    credit_gates(state, box, constants, out.sketch)
    estimate_fetches(box, constants, estimate_escapes(state, box, constants, observer, out), out)
