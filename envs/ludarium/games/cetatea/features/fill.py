"""The features of each kind of decision. `record.py` says what each number means."""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, assign, count_bits, kernel, lowest_bit, natural, scratch
from ludarium.games.cetatea.analysis.effort import MAX_WORK, allow, next_index
from ludarium.games.cetatea.analysis.equilibrium import attack_odds, new_card_game, solve
from ludarium.games.cetatea.analysis.forecast import Forecast, foresee, known_ends, new_forecast, next_march
from ludarium.games.cetatea.analysis.marches import MapState, make_move, new_map, read_map, rival_on
from ludarium.games.cetatea.analysis.trips import (
    TRIP_DEPTH,
    Prospects,
    explore,
    find_marches,
    new_marches,
    new_prospects,
)
from ludarium.games.cetatea.encoding.actions import target_of
from ludarium.games.cetatea.encoding.observation import bounded
from ludarium.games.cetatea.features.opponent_choice import describe_attacks
from ludarium.games.cetatea.features.outcome import describe_outcome, new_line, new_outcome
from ludarium.games.cetatea.features.record import Features, Rows
from ludarium.games.cetatea.features.rollout import Planning, new_planning, roll_out
from ludarium.games.cetatea.rules.conflicts import attacker_wins, attacker_wins_tie, hand_without, spring_trap
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import MAX_PLAYERS, NONE, Box, CetateaPosition, Phase


class Known(Record):
    """What is worked out once for a decision."""

    forecast: Forecast
    sketch: MapState
    prospects: Annotated[Array[Prospects], MAX_PLAYERS]  # of each soldier, from where it stands


new_position, new_known = scratch(CetateaPosition), scratch(Known)


@kernel
def describe_rollout(
    state: CetateaPosition, box: Box, known: Forecast, planning: Planning, action: int, out: Features
) -> None:
    line, outcome = new_line(), new_outcome()
    first = NONE
    if state.phase == Phase.MARCH:
        first = action - box.actions.march.start
    elif (state.phase == Phase.LAY or state.phase == Phase.ANSWER) and state.gate == NONE:
        first = state.players[state.rival].soldier  # so that it begins with this Card Game
    elif state.phase == Phase.TRAP and action != box.actions.passing.start:
        trial, after = new_position(), new_forecast()
        assign(trial, state)
        spring_trap(trial, box, target_of(state, box, action))
        foresee(trial, box, state.seat, after)
        state, known = trial, after
    read_map(state, box, line.sketch)
    roll_out(state, box, known, planning, line, first, outcome)
    describe_outcome(state, box, known, outcome, out)


@kernel
def describe_rollouts(
    state: CetateaPosition, box: Box, known: Forecast, actions: Array[int], limit: int, out: Rows
) -> int:
    """Each march and trap has a rollout of its own, and other actions share one. Returns the work that it took."""
    planning = new_planning()
    index, rollouts = 0, len(actions) if state.phase == Phase.MARCH or state.phase == Phase.TRAP else 1
    allow(planning.effort, TRIP_DEPTH, limit, rollouts)
    while index < rollouts:
        if state.phase == Phase.ATTACK:
            describe_attacks(state, box, known, planning, actions, out)
        else:
            describe_rollout(state, box, known, planning, actions[index], out[index])
        index = next_index(planning.effort, index)
    if state.phase != Phase.ATTACK:
        for index in range(rollouts, len(actions)):
            assign(out[index], out[0])
    return planning.effort.work


@kernel
def find_prospects(box: Box, forecast: Forecast, sketch: MapState, seat: int, since: int, out: Prospects) -> None:
    """Those of a seat's soldier, with its known marches from the index `since` on."""
    marches, best = new_marches(), new_prospects()
    find_marches(forecast, seat, since, TRIP_DEPTH, marches)
    explore(box, marches, sketch.soldiers[natural(seat)], sketch.lying, best)
    assign(out, best)


@kernel
def describe_prospects(best: Prospects, out: Features) -> None:
    out.saved, out.gathered, out.detour, out.lure = best.saved / 8, best.gathered / 8, best.detour / 8, best.lure / 4
    out.quick_haul, out.haul, out.slow_haul = best.quick_haul / 8, best.haul / 8, best.slow_haul / 8


@kernel
def describe_rival(state: CetateaPosition, box: Box, known: Known, rival: int, on_map: bool, out: Features) -> None:
    """The opponent whom an action concerns. `on_map` says whether its treasure is at stake."""
    out.aims = 1
    out.rival_lead = bounded((score(state, box, rival) - score(state, box, state.seat)) / 32)
    if on_map:
        out.rival_load, out.rival_haul = state.players[rival].carried / 8, known.prospects[rival].haul / 8


@kernel
def opponents_reach(state: CetateaPosition, box: Box, known: Forecast, stop: int) -> int:
    """The places, as bits, on which the opponents' known marches before the index `stop` can end."""
    reached = 0
    for seat in range(box.num_players):
        here, index = 1 << int(state.players[seat].soldier), next_march(known, seat, 1)
        while index < stop and seat != state.seat:
            there = 0
            for _ in range(count_bits(here)):
                place, here = lowest_bit(here), here & here - 1
                there |= known_ends(box, known, index, box.start if place == box.exit else place)
            here, reached, index = there, reached | there, next_march(known, seat, index + 1)
    return reached


@kernel
def describe_neighbours(box: Box, known: Forecast, sketch: MapState, seat: int, out: Features) -> None:
    """Whom a seat's soldier can catch after its march, and who can catch it."""
    place = sketch.soldiers[seat].place
    again = next_march(known, seat, 1)
    ends = known_ends(box, known, again, place)
    for other in range(box.num_players):
        if other != seat:
            there, load = sketch.soldiers[other].place, int(sketch.soldiers[other].load)
            out.load_hunted += (place != box.start) * out.load * box.places[place].chance[1][there]
            if load and there != box.start:
                out.chase += load * box.places[there].chance[1][place] / 4
                if holds(ends, int(there)) and next_march(known, other, 1) > again:
                    out.ambush = max(out.ambush, load / 8)


@kernel
def describe_marches(state: CetateaPosition, box: Box, known: Known, actions: Array[int], out: Rows) -> None:
    """C7. A Card Game on arrival counts as won."""
    seat, player, forecast, before = natural(state.seat), state.players[state.seat], known.forecast, known.sketch
    again = next_march(forecast, seat, 1)
    threatened = opponents_reach(state, box, forecast, again)
    contested = opponents_reach(state, box, forecast, forecast.count)
    traps = 0.0
    for index in range(1, again):
        traps += forecast.landings[index].trap
    after, if_lost = new_map(), new_map()
    for index in range(len(actions)):
        place, features = int(actions[index] - box.actions.march.start), out[index]
        rival = rival_on(box, before, seat, place)
        assign(after, before)
        make_move(box, seat, place, rival, 0.0, 0.0, after, if_lost)
        soldier, best = after.soldiers[seat], new_prospects()
        if rival == NOBODY:
            features.points, features.found = soldier.points / 8, (soldier.points + soldier.load - player.carried) / 8
        else:
            describe_rival(state, box, known, rival, True, features)
            features.odds = attack_odds(box, player.battle_cards, state.players[rival].battle_cards)
            features.points = (box.points.card_game + box.points.seal) / 8
        find_prospects(box, forecast, after, seat, 1, best)
        describe_prospects(best, features)
        features.load = soldier.load / 8
        features.contested = features.found * holds(contested, place)
        features.exposed = holds(threatened, int(soldier.place)) and soldier.place != box.start
        features.load_exposed, features.load_trapped = features.load * features.exposed, features.load * traps
        describe_neighbours(box, forecast, after, seat, features)


@kernel
def describe_gate(state: CetateaPosition, box: Box, gate: int, out: Features) -> None:
    square = box.gate_square[gate]
    holder = state.holder[square]
    out.holder = 0 if holder == NOBODY else 1 if holder == state.seat else -1
    out.own_gates = state.players[state.seat].gates / box.gates
    out.holder_gates = state.players[holder].gates / box.gates if out.holder < 0 else 0.0
    out.seals = min(state.players[state.seat].seals[gate], 2) / 2
    for seat in range(box.num_players):
        out.pawns_behind += (state.players[seat].pawn < square) / box.num_players
        if seat != state.seat and (seat == holder or out.holder >= 0):
            out.holder_seals = max(out.holder_seals, min(state.players[seat].seals[gate], 2) / 2)


@kernel
def gate_points(state: CetateaPosition, box: Box) -> int:
    """What one more gate gives the deciding seat."""
    return box.points.gate + (state.players[state.seat].gates == box.gates - 1) * box.points.all_gates


@kernel
def describe_cards(state: CetateaPosition, box: Box, known: Known, actions: Array[int], out: Rows) -> None:
    """C14."""
    attacks, tie = state.phase == Phase.LAY, attacker_wins_tie(state, box)
    game = new_card_game()
    game.attacker.hand = state.players[state.mover].battle_cards
    game.defender.hand = state.players[state.rival].battle_cards
    solve(box, game, tie)
    own, theirs = game.attacker if attacks else game.defender, game.defender if attacks else game.attacker
    shared = out[0]  # so the first card is described last
    describe_rival(state, box, known, state.rival if attacks else state.mover, state.gate == NONE, shared)
    if state.gate == NONE:
        shared.points = (box.points.card_game + box.points.seal) / 8
        shared.load = state.players[state.seat].carried / 8
    else:
        describe_gate(state, box, state.gate, shared)
        conquest = gate_points(state, box) + box.points.seal + box.points.conquest
        shared.points = (box.points.card_game + attacks * conquest) / 8
    shared.rival_cards = 1 / count_bits(theirs.hand)
    for index in range(len(actions) - 1, -1, -1):
        card, features = actions[index] - box.actions.card.start, out[index]
        assign(features, shared)
        features.hand_left = 1 - attack_odds(box, (1 << box.battle_cards) - 1, hand_without(box, own.hand, card))
        features.cheapness = (len(actions) - 1 - index) / max(1, len(actions) - 1)
        features.height, features.lowest, features.mix = card / (box.battle_cards - 1), card == 0, own.mix[card]
        for other in range(box.battle_cards):
            won = attacker_wins(box, card, other, tie) if attacks else not attacker_wins(box, other, card, tie)
            if won and holds(theirs.hand, other):
                features.odds += theirs.mix[other]
                features.beats += 1 / count_bits(theirs.hand)


@kernel
def describe_choice(state: CetateaPosition, box: Box, known: Known, action: int, out: Features) -> None:
    """An attack, a seal, a retake or a trap. A pass does nothing."""
    if state.phase == Phase.ATTACK:
        describe_rival(state, box, known, target_of(state, box, action), True, out)
        out.height = state.card_up / (box.main_cards - 1)
        out.odds = count_bits(state.unturned & (1 << state.card_up) - 1) / count_bits(state.unturned)
    elif state.phase == Phase.SEAL:
        describe_gate(state, box, action - box.actions.seal.start, out)
        out.points = box.points.seal / 8
    elif action == box.actions.retake.start:
        describe_gate(state, box, state.gate, out)
        describe_rival(state, box, known, state.mover, False, out)
        out.points = (gate_points(state, box) - box.points.seal) / 8
    elif action != box.actions.passing.start:
        describe_rival(state, box, known, target_of(state, box, action), state.phase == Phase.TRAP, out)


@kernel
def describe_seat(state: CetateaPosition, best: Prospects, seat: int, out: Rows) -> None:
    """A soldier's prospects from where it stands, which are the same for every action."""
    for index in range(len(out)):
        if seat == state.seat:
            describe_prospects(best, out[index])
        else:
            out[index].others_saved += best.saved / 8
            out[index].others_haul += float(np.float32(best.slow_haul)) / 8
            out[index].others_detour += float(np.float32(best.detour)) / 8


@kernel
def fill(state: CetateaPosition, box: Box, actions: Array[int], out: Rows) -> None:
    known = new_known()
    forecast = known.forecast
    foresee(state, box, state.seat, forecast)
    read_map(state, box, known.sketch)
    for seat in range(box.num_players):
        if seat != state.seat or state.phase != Phase.MARCH:
            find_prospects(box, forecast, known.sketch, seat, 0, known.prospects[seat])
    describe_rollouts(state, box, forecast, actions, MAX_WORK, out)
    if state.phase == Phase.MARCH:
        describe_marches(state, box, known, actions, out)
    elif state.phase == Phase.LAY or state.phase == Phase.ANSWER:
        describe_cards(state, box, known, actions, out)
    else:
        for index in range(len(actions)):
            describe_choice(state, box, known, actions[index], out[index])
    for seat in range(box.num_players):
        if seat != state.seat or state.phase != Phase.MARCH:
            describe_seat(state, known.prospects[seat], seat, out)
    own_moves = count_bits(forecast.marches[state.seat] >> int(state.phase == Phase.MARCH))
    for index in range(len(actions)):
        out[index].rounds_left, out[index].own_moves = (box.rounds - 1 - state.round) / 2, own_moves / 2
