"""The action features that say where the sequel of an action leaves each seat."""

import numpy as np

from ludarium.authoring import NOBODY, Array, assign, kernel, scratch, seat_after
from ludarium.games.cetatea.conflicts import spring_trap
from ludarium.games.cetatea.duels import add_attack, new_duels, new_forecast, weigh_duels
from ludarium.games.cetatea.forecast import Forecast, chance_to_be_last, foresee
from ludarium.games.cetatea.observe import bounded
from ludarium.games.cetatea.scoring import score
from ludarium.games.cetatea.sequel import Ending, Fights, new_ending, new_fights, new_scene, play_on, set_scene
from ludarium.games.cetatea.spaces import Features
from ludarium.games.cetatea.state import NONE, Box, Phase, Table

new_table = scratch(Table)


@kernel
def describe_ending(state: Table, box: Box, forecast: Forecast, ending: Ending, out: Features) -> None:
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
def describe_trap(state: Table, box: Box, fights: Fights, victim: int, out: Features) -> None:
    trial, forecast, scene, ending = new_table(), new_forecast(), new_scene(), new_ending()
    assign(trial, state)
    spring_trap(trial, box, victim)
    foresee(trial, box, state.seat, forecast)
    set_scene(trial, box, scene)
    play_on(trial, box, forecast, fights, scene, NONE, ending)
    describe_ending(state, box, forecast, ending, out)


@kernel
def describe_sequels(state: Table, box: Box, forecast: Forecast, actions: Array[int], out: Array[Features]) -> None:
    fights, scene, ending, after, spans = new_fights(), new_scene(), new_ending(), new_ending(), box.actions
    if state.phase == Phase.MARCH:
        for index in range(len(actions)):
            set_scene(state, box, scene)
            play_on(state, box, forecast, fights, scene, actions[index] - spans.march.start, ending)
            describe_ending(state, box, forecast, ending, out[index])
        return
    set_scene(state, box, scene)
    on_map = (state.phase == Phase.LAY or state.phase == Phase.ANSWER) and state.gate == NONE
    play_on(state, box, forecast, fights, scene, state.players[state.rival].soldier if on_map else NONE, ending)
    if state.phase == Phase.ATTACK:
        duels = new_duels()
        weigh_duels(state, box, forecast, fights, scene, duels)
        for index in range(len(actions)):
            opponent = seat_after(box, state.seat, actions[index] - spans.attack.start + 1)
            assign(after, ending)
            add_attack(state, box, duels, opponent, after)
            describe_ending(state, box, forecast, after, out[index])
            out[index].comes_last = chance_to_be_last(state, box, opponent, state.seat)
        return
    for index in range(len(actions)):
        if state.phase == Phase.TRAP and actions[index] != spans.passing.start:
            describe_trap(
                state, box, fights, seat_after(box, state.seat, actions[index] - spans.trap.start), out[index]
            )
        else:
            describe_ending(state, box, forecast, ending, out[index])
