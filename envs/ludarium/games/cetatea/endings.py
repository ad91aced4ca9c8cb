"""The action features that say where the sequel of an action leaves each seat."""

import numpy as np

from ludarium.authoring import NOBODY, Array, assign, clear, kernel, scratch, seat_after
from ludarium.games.cetatea.conflicts import spring_trap
from ludarium.games.cetatea.duels import add_attack, new_duels, new_forecast, weigh_duels
from ludarium.games.cetatea.effort import allow, next_index
from ludarium.games.cetatea.forecast import Forecast, chance_to_be_last, foresee
from ludarium.games.cetatea.observe import bounded
from ludarium.games.cetatea.scoring import score
from ludarium.games.cetatea.sequel import Ending, Fights, new_ending, new_fights, new_scene, play_on, set_scene
from ludarium.games.cetatea.spaces import Features
from ludarium.games.cetatea.state import NONE, Box, Phase, Table
from ludarium.games.cetatea.trips import TRIP_DEPTH

new_table = scratch(Table)


@kernel
def describe_ending(state: Table, box: Box, forecast: Forecast, ending: Ending, out: Features) -> None:
    clear(out)
    own, share, mean = ending.seats[state.seat], 1 / (box.num_players - 1), 0.0
    out.then_points, out.then_quick, out.then_haul = own.points / 8, own.quick / 8, own.haul / 8
    out.then_slow, out.then_detour, out.then_lure = own.slow / 8, own.detour / 8, own.lure / 4
    out.then_hunted, out.then_chase = own.hunted / 8, own.chase / 8
    out.then_track, out.moves_left, best = own.track / 8, np.inf, -np.inf
    for seat in range(box.num_players):
        moves_left = box.squares[forecast.pawns[seat]].moves_left * (forecast.finisher == NOBODY)
        out.moves_left = min(out.moves_left, moves_left / 8)
        mean += (seat != state.seat) * share * score(state, box, seat)
    for seat in range(box.num_players):
        if seat != state.seat:
            other = ending.seats[seat]
            best = max(best, score(state, box, seat) + other.points + other.slow)
            out.others_then_points += share * other.points / 8
            out.others_then_track += share * other.track / 8
            out.others_then_quick += share * other.quick / 8
            out.others_then_haul += share * other.haul / 8
            out.others_then_slow += share * other.slow / 8
            out.others_then_detour += share * other.detour / 8
            out.others_then_lure += share * other.lure / 4
            out.others_then_hunted += share * other.hunted / 8
            out.then_rivalry += share * bounded((score(state, box, seat) - mean) / 32) * (other.points + other.slow) / 8
    out.then_lead = bounded((score(state, box, state.seat) + own.points + own.slow - best) / 32)


@kernel
def describe_sequel(state: Table, box: Box, forecast: Forecast, fights: Fights, action: int, out: Features) -> None:
    """Of a march, or of a choice in a trap window."""
    trial, after, scene, ending, spans = new_table(), new_forecast(), new_scene(), new_ending(), box.actions
    if state.phase == Phase.TRAP and action != spans.passing.start:
        assign(trial, state)
        spring_trap(trial, box, seat_after(box, state.seat, action - spans.trap.start))
        foresee(trial, box, state.seat, after)
        set_scene(trial, box, scene)
        play_on(trial, box, after, fights, scene, NONE, ending)
        describe_ending(state, box, after, ending, out)
    else:
        set_scene(state, box, scene)
        place = action - spans.march.start if state.phase == Phase.MARCH else NONE
        play_on(state, box, forecast, fights, scene, place, ending)
        describe_ending(state, box, forecast, ending, out)


@kernel
def describe_shared_sequel(
    state: Table, box: Box, forecast: Forecast, fights: Fights, actions: Array[int], out: Array[Features]
) -> None:
    """Of any other decision, whose actions all have the same known moves after them."""
    scene, ending, after, duels = new_scene(), new_ending(), new_ending(), new_duels()
    set_scene(state, box, scene)
    on_map = (state.phase == Phase.LAY or state.phase == Phase.ANSWER) and state.gate == NONE
    play_on(state, box, forecast, fights, scene, state.players[state.rival].soldier if on_map else NONE, ending)
    if state.phase == Phase.ATTACK:
        weigh_duels(state, box, forecast, fights, scene, duels)
    for index in range(len(actions)):
        assign(after, ending)
        if state.phase == Phase.ATTACK:
            opponent = seat_after(box, state.seat, actions[index] - box.actions.attack.start + 1)
            add_attack(state, box, duels, opponent, after)
        describe_ending(state, box, forecast, after, out[index])
        if state.phase == Phase.ATTACK:
            out[index].comes_last = chance_to_be_last(state, box, opponent, state.seat)


@kernel
def describe_sequels(
    state: Table, box: Box, forecast: Forecast, actions: Array[int], limit: int, out: Array[Features]
) -> int:
    """Blanks the features and fills in those of the sequel. Returns the work that it took."""
    fights, separate, index = new_fights(), state.phase == Phase.MARCH or state.phase == Phase.TRAP, 0
    sequels = len(actions) if separate else 1
    allow(fights.effort, TRIP_DEPTH, limit, sequels)
    while index < sequels:
        if separate:
            describe_sequel(state, box, forecast, fights, actions[index], out[index])
        else:
            describe_shared_sequel(state, box, forecast, fights, actions, out)
        index = next_index(fights.effort, index)
    return fights.effort.work
