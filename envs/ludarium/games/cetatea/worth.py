"""What the heuristic takes a position to be worth, in points for each seat, once this turn's known moves are made."""

import math
from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, kernel, scratch
from ludarium.games.cetatea.forecast import Forecast, foresee, trap_chance
from ludarium.games.cetatea.hands import holds
from ludarium.games.cetatea.scoring import score
from ludarium.games.cetatea.state import MAX_PLACES, MAX_PLAYERS, MOVES_AHEAD, NONE, Box, Table
from ludarium.games.cetatea.trips import lying_treasures

TRAPS_IN_SIGHT = 8  # squares


class Constants(Record):
    """A "pass" is one pawn going by a square in what is left of the game."""

    # How many more moves each seat has in this round, from those that a lone pawn needs.
    pace: float
    race: float
    spread: float
    reprieve: float
    finish: float
    finish_race: float
    # How far the final scores may stray from these worths, and the weight of the margin beside the chance to win.
    doubt: float
    doubt_a_move: float
    doubt_a_round: float
    margin: float
    # Treasure.
    carried: float
    hazard: float
    trap_hazard: float
    first_escape: float
    patience: float
    fetch: float
    both: float
    all_lying: float
    fresh_start: float
    hunt: float
    hunt_later: float
    hunted: float
    hunted_later: float
    # The Card Game.
    hand: float
    hand_horizon: float
    hand_foresight: float
    stake: float
    odds_trust: float
    seal_later: float
    # Gates and objectives.
    conquests_a_pass: float
    shield: float
    second_shield: float
    claim: float
    raid: float
    upsets_a_pass: float
    gate_landing: float
    objective_landing: float
    # Traps.
    trap_use: float
    trap_price: float
    trap_price_later: float
    duel_trap: float
    duel_trap_later: float
    duel_trap_finish: float
    # The chain.
    tempo: float
    last_card: float


class Seats(Record):
    of: Annotated[Array[float], MAX_PLAYERS]


class Field(Record):
    """The time map as the search sees it. A trap that may be played takes its share of a load."""

    lying: Annotated[int, np.int64]
    soldiers: Annotated[Array[int], MAX_PLAYERS]
    loads: Annotated[Array[float], MAX_PLAYERS]
    points: Annotated[Array[float], MAX_PLAYERS]  # the worth of all else


class ByPlace(Record):
    at: Annotated[Array[float], MAX_PLACES]


class Fight(Record):
    """The Card Game between two seats' present hands, and what it does to the worth of those."""

    known: bool
    odds: float
    gain: float  # the attacker's, and the defender's loss


class Outlook(Record):
    """What stays the same throughout one search."""

    forecast: Forecast
    field: Field
    moves: float  # each seat's, in this round, after the known ones
    later: float  # rounds, this one's remainder included
    doubt: float
    margin: float  # what a point of it adds to the chance to win
    hand: float  # points for a usual stake in later Card Games
    prize: float  # for a Card Game won on the time map
    lasts: Annotated[Array[float], 2 * MOVES_AHEAD + 1]  # the chance that a seat has so many more moves
    fights: Annotated[Array[Fight], MAX_PLAYERS * MAX_PLAYERS]
    escape: Annotated[Array[ByPlace], MAX_PLAYERS]  # the share of a load that is saved from there
    fetch: Annotated[Array[ByPlace], MAX_PLACES]  # by treasure: the same, if that is fetched first


class Weights(Record):
    of: Annotated[Array[float], MOVES_AHEAD + 2]


class Claims(Record):
    weight: Annotated[Array[float], MAX_PLAYERS]
    all_gates: Annotated[Array[float], MAX_PLAYERS]


new_weights, new_claims = scratch(Weights), scratch(Claims)


@kernel
def survey_time(state: Table, box: Box, c: Constants, outlook: Outlook) -> None:
    """How long the round lasts, and who ends it."""
    forecast, players, nearest = outlook.forecast, box.num_players, math.inf
    for seat in range(players):
        nearest = min(nearest, box.squares[forecast.pawns[seat]].moves_left)
    width, crowd, shares = 0.1 + abs(c.finish_race) * math.sqrt(nearest), 0.0, new_claims().weight
    for seat in range(players):
        shares[seat] = math.exp((nearest - box.squares[forecast.pawns[seat]].moves_left) / width)
        crowd += shares[seat]
    goes_on = 1.0 if forecast.finisher == NOBODY else 1 - forecast.certainty[forecast.finisher] / (1 + abs(c.reprieve))
    for seat in range(players):
        share = goes_on * shares[seat] / crowd + (1 - goes_on) * (seat == forecast.finisher)
        outlook.field.points[seat] += c.finish * box.points.finish * share
    duels = (box.turns - state.turn + 1) * (box.main_cards - 1) - state.moves_won
    moves = min(abs(c.pace) * nearest / (1 + abs(c.race) * (crowd - 1)), duels / players)
    spread = 0.05 + abs(c.spread) * math.sqrt(moves)
    for count in range(1, 2 * MOVES_AHEAD + 1):
        outlook.lasts[count] = goes_on * (duels > 0) / (1 + math.exp(min(30.0, (count - 0.5 - moves) / spread)))
    rounds = box.rounds - 1 - state.round
    outlook.moves, outlook.later = goes_on * moves, rounds + goes_on * min(1.0, nearest / box.squares[0].moves_left)
    outlook.doubt = 0.5 + math.sqrt(c.doubt**2 + c.doubt_a_move**2 * outlook.moves + c.doubt_a_round**2 * rounds)
    outlook.margin = (0.005 + abs(c.margin)) / 50
    outlook.hand = c.hand * (1 - math.exp(-abs(c.hand_horizon) * outlook.later))
    outlook.prize = box.points.card_game + box.points.seal + c.seal_later * min(outlook.later, 1.0)


@kernel
def passes(state: Table, box: Box, square: int) -> float:
    """How often the pawns of others than its holder will yet go by a square."""
    count = 0.0
    for seat in range(box.num_players):
        if seat != state.holder[square]:
            count += box.rounds - 1 - state.round + (state.players[seat].pawn < square)
    return count


@kernel
def survey_gates(state: Table, box: Box, c: Constants, points: Array[float]) -> None:
    """Puts each seat's chance of holding a gate at the end in the place of its holding it now."""
    claims = new_claims()
    for seat in range(box.num_players):
        claims.all_gates[seat] = box.points.all_gates
    for gate in range(box.gates):
        holder = state.holder[box.gate_square[gate]]
        conquests, total = abs(c.conquests_a_pass) * passes(state, box, box.gate_square[gate]), 0.0
        kept = none = math.exp(-conquests)
        if holder != NOBODY and state.players[holder].seals[gate]:
            kept += none * conquests * min(c.shield, 1.0)
            kept += (state.players[holder].seals[gate] > 1) * (1 - kept) * min(c.second_shield, 1.0)
        for seat in range(box.num_players):
            seals = min(state.players[seat].seals[gate], 2)
            claims.weight[seat] = 0.5 if seat == holder else 1 + abs(c.claim) * math.sqrt(seals)
            total += claims.weight[seat]
        for seat in range(box.num_players):
            chance = (seat == holder) * kept + (1 - kept) * claims.weight[seat] / total
            raids = (seat != holder) * conquests / box.num_players
            points[seat] += chance * box.points.gate + c.raid * raids * (box.points.conquest + box.points.seal)
            claims.all_gates[seat] *= chance
    for seat in range(box.num_players):
        gates = state.players[seat].gates
        points[seat] += claims.all_gates[seat] - gates * box.points.gate - (gates == box.gates) * box.points.all_gates


@kernel
def objective_worth(state: Table, box: Box, c: Constants, square: int) -> float:
    return box.points.objective * math.exp(-abs(c.upsets_a_pass) * passes(state, box, square))


@kernel
def credit_landing(state: Table, box: Box, c: Constants, seat: int, square: int, chance: float, field: Field) -> None:
    """What a pawn may win on a square, and its holder lose."""
    holder, gain = state.holder[square], 0.0
    if holder != seat and box.squares[square].is_objective:
        gain = chance * c.objective_landing * objective_worth(state, box, c, square) / (1 if holder == NOBODY else 2)
    elif holder != seat and box.squares[square].gate != NONE:
        field.points[seat] += chance * c.gate_landing * (box.points.conquest + box.points.seal)
        if holder == NOBODY or not state.players[holder].seals[box.squares[square].gate]:
            gain = chance * c.gate_landing * box.points.gate
    field.points[seat] += gain
    if holder != NOBODY:
        field.points[holder] -= gain


@kernel
def spread_over(box: Box, goal: int, weights: Weights, out: ByPlace) -> None:
    """From each place, the worth of getting to a goal, given the worth of getting there with each number of moves."""
    for moves in range(1, MOVES_AHEAD + 1):
        weight, chances = np.float32(weights.of[moves] - weights.of[moves + 1]), box.places[goal].chance[moves]
        for place in range(box.num_places):
            out.at[place] += weight * chances[place]  # type: ignore[assignment]


@kernel
def survey_escapes(state: Table, box: Box, c: Constants, observer: int, outlook: Outlook) -> None:
    traps, weights, total = new_claims().weight, new_weights(), 0.0
    for seat in range(box.num_players):
        pawn = outlook.forecast.pawns[seat]
        for square in range(pawn + 1, min(pawn + TRAPS_IN_SIGHT, box.last_square) + 1):
            traps[seat] += trap_chance(state, observer, seat, box.squares[square].trap) / TRAPS_IN_SIGHT
        total += traps[seat]
    usual = 0.0
    for seat in range(box.num_players):
        survival, weight = math.exp(-abs(c.hazard) - abs(c.trap_hazard) * (total - traps[seat])), c.carried
        usual += survival / box.num_players
        for moves in range(1, MOVES_AHEAD + 1):
            weight *= survival
            weights.of[moves] = weight * outlook.lasts[moves] * (c.first_escape if moves == 1 else 1.0)
        spread_over(box, box.exit, weights, outlook.escape[seat])
    escapes, patience = box.places[box.exit].chance, math.exp(-abs(c.patience))
    for treasure in range(box.treasures):
        if holds(outlook.field.lying, treasure):
            place, weights, weight = box.treasure_place[treasure], new_weights(), c.fetch
            for back in range(1, MOVES_AHEAD + 1):
                weight *= usual
                share = weight * (escapes[back][place] - escapes[back - 1][place])
                for there in range(1, MOVES_AHEAD + 1):
                    share *= patience
                    weights.of[there] += share * outlook.lasts[there + back]
            spread_over(box, place, weights, outlook.fetch[treasure])


@kernel
def survey(state: Table, box: Box, c: Constants, observer: int, outlook: Outlook) -> None:
    """Fills a blank outlook with what `observer` knows."""
    field, forecast = outlook.field, outlook.forecast
    foresee(state, box, observer, forecast)
    field.lying = lying_treasures(state, box)
    for seat in range(box.num_players):
        player = state.players[seat]
        field.soldiers[seat], field.loads[seat] = player.soldier, player.carried
        field.points[seat] = score(state, box, seat) - player.objectives * box.points.objective
    for objective in range(box.objectives):
        square = box.objective_square[objective]
        if state.holder[square] != NOBODY:
            field.points[state.holder[square]] += objective_worth(state, box, c, square)
    for index in range(forecast.count):
        landing = forecast.landings[index]
        credit_landing(state, box, c, landing.seat, landing.square, landing.certainty * (not landing.meets), field)
    survey_time(state, box, c, outlook)
    survey_gates(state, box, c, field.points)
    survey_escapes(state, box, c, observer, outlook)
