"""Where a rollout leaves each seat, and the action features that say so."""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, assign, clear, kernel, lowest_bit, natural, scratch
from ludarium.games.cetatea.analysis.forecast import Forecast
from ludarium.games.cetatea.analysis.marches import MapState
from ludarium.games.cetatea.encoding.observation import bounded
from ludarium.games.cetatea.features.record import Features
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import MAX_PLAYERS, NONE, Box, CetateaPosition


class Line(Record):
    """One line of play: one way in which the Card Games of a rollout may go."""

    sketch: MapState
    chance: float
    moves_made: int


class SeatOutcome(Record):
    """Averages over the lines of play. The features `then_points`, `then_quick` and so on say what they mean."""

    points: float
    quick: float
    haul: float
    slow: float
    detour: float
    lure: float
    hunted: float
    chase: float
    track: float


class Outcome(Record):
    seats: Annotated[Array[SeatOutcome], MAX_PLAYERS]


class Scores(Record):
    of: Annotated[Array[int], MAX_PLAYERS]


new_scores = scratch(Scores)
new_line, new_seat_outcome, new_outcome = scratch(Line), scratch(SeatOutcome), scratch(Outcome)


@kernel
def add_pawns(state: CetateaPosition, box: Box, forecast: Forecast, outcome: Outcome) -> None:
    """What the known moves win on the track. A pawn is taken to win half the contests for gates and held objectives."""
    if forecast.finisher != NOBODY:
        outcome.seats[forecast.finisher].track += box.points.finish * forecast.certainty[forecast.finisher]
    for index in range(forecast.count):
        landing = forecast.landings[index]
        square, holder = box.squares[natural(landing.square)], state.holder[natural(landing.square)]
        objective = square.is_objective * box.points.objective * (1 - (holder != NOBODY) / 2)
        gain = landing.certainty * (objective + (square.gate != NONE) * box.points.gate / 2)
        gain *= (holder != landing.seat) & (not landing.meets)
        outcome.seats[natural(landing.seat)].track += gain
        outcome.seats[max(0, holder)].track -= gain * (holder != NOBODY)


@kernel
def add_soldiers(box: Box, line: Line, round_goes_on: bool, outcome: Outcome) -> None:
    """The time map at the end of one line of play, weighted by its chance."""
    to_exit, soldiers, chance = box.places[natural(box.exit)].chance, line.sketch.soldiers, line.chance
    for seat in range(box.num_players):
        total = outcome.seats[seat]
        total.points += chance * soldiers[seat].points
        if not round_goes_on:
            continue
        place, load = natural(soldiers[seat].place), soldiers[seat].load
        lying, detour, lure = line.sketch.lying, 0.0, np.float32(total.lure)
        while lying:
            treasure, lying = lowest_bit(lying), lying & lying - 1
            there, value = natural(box.treasure_place[treasure]), box.treasure_value[treasure]
            detour = max(detour, (load + value) * box.places[place].detour[treasure])
            lure = np.float32(lure + chance * value * box.places[there].chance[1][place])
        slow = chance * load * to_exit[4][place]
        total.lure = float(lure)
        total.quick += chance * load * to_exit[1][place]
        total.haul += chance * load * to_exit[2][place]
        total.slow += slow
        total.detour += chance * detour
        if slow and place != box.start:
            for later in range(box.num_players - 1):
                hunter = natural(later + (later >= seat))
                at_risk = slow * box.places[place].chance[1][natural(soldiers[hunter].place)]
                total.hunted += at_risk
                outcome.seats[hunter].chase += at_risk


@kernel
def add_share(box: Box, outcome: Outcome, share: float, out: Outcome) -> None:
    for seat in range(box.num_players):
        part, total = new_seat_outcome(), out.seats[seat]
        assign(part, outcome.seats[seat])  # a copy cannot overlap the total, so the sums are done together
        total.points += share * part.points
        total.quick += share * part.quick
        total.haul += share * part.haul
        total.slow += share * part.slow
        total.detour += share * part.detour
        total.lure += share * part.lure
        total.hunted += share * part.hunted
        total.chase += share * part.chase
        total.track += share * part.track


@kernel
def describe_outcome(state: CetateaPosition, box: Box, forecast: Forecast, outcome: Outcome, out: Features) -> None:
    """Blanks all other features."""
    clear(out)
    own = outcome.seats[state.seat]
    out.then_points, out.then_track = own.points / 8, own.track / 8
    out.then_quick, out.then_haul, out.then_slow = own.quick / 8, own.haul / 8, own.slow / 8
    out.then_detour, out.then_lure = own.detour / 8, own.lure / 4
    out.then_hunted, out.then_chase = own.hunted / 8, own.chase / 8
    out.moves_left = np.inf
    share, scores = 1 / (box.num_players - 1), new_scores().of
    mean, best = 0.0, -np.inf  # of the opponents' scores
    for seat in range(box.num_players):
        moves_left = box.squares[forecast.pawns[seat]].moves_left * (forecast.finisher == NOBODY)
        out.moves_left = min(out.moves_left, moves_left / 8)
        scores[seat] = score(state, box, seat)
        mean += (seat != state.seat) * share * scores[seat]
    for seat in range(box.num_players):
        if seat != state.seat:
            other, points = outcome.seats[seat], scores[seat]
            best = max(best, points + other.points + other.slow)
            out.others_then_points += share * other.points / 8
            out.others_then_track += share * other.track / 8
            out.others_then_quick += share * other.quick / 8
            out.others_then_haul += share * other.haul / 8
            out.others_then_slow += share * other.slow / 8
            out.others_then_detour += share * other.detour / 8
            out.others_then_lure += share * other.lure / 4
            out.others_then_hunted += share * other.hunted / 8
            out.then_rivalry += share * bounded((points - mean) / 32) * (other.points + other.slow) / 8
    out.then_lead = bounded((scores[state.seat] + own.points + own.slow - best) / 32)
