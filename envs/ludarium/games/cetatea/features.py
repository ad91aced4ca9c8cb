"""What each legal action would do, as far as its seat can work that out. `spaces.py` says what each number means."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, kernel, scratch, seat_after
from ludarium.games.cetatea.conflicts import attacker_wins, attacker_wins_tie, hand_without
from ludarium.games.cetatea.duels import new_forecast
from ludarium.games.cetatea.effort import MAX_WORK
from ludarium.games.cetatea.endings import describe_sequels
from ludarium.games.cetatea.equilibrium import new_contest, solve
from ludarium.games.cetatea.forecast import Forecast, foresee
from ludarium.games.cetatea.hands import holds, size_of
from ludarium.games.cetatea.observe import bounded
from ludarium.games.cetatea.scoring import score
from ludarium.games.cetatea.spaces import Features
from ludarium.games.cetatea.state import MAX_PLACES, NONE, Box, Phase, Table
from ludarium.games.cetatea.time_map import other_soldier
from ludarium.games.cetatea.trips import (
    TRIP_DEPTH,
    Prospects,
    arrive,
    explore,
    lying_treasures,
    new_prospects,
    new_trip,
    next_landing,
    prospects_of,
)


class Places(Record):
    marked: Annotated[Array[bool], MAX_PLACES]


new_places = scratch(Places)


@kernel
def describe_prospects(best: Prospects, out: Features) -> None:
    out.saved, out.gathered, out.detour, out.lure = best.saved / 8, best.gathered / 8, best.detour / 8, best.lure / 4
    out.quick_haul, out.haul, out.slow_haul = best.quick_haul / 8, best.haul / 8, best.slow_haul / 8


@kernel
def describe_rival(state: Table, box: Box, forecast: Forecast, rival: int, on_map: bool, out: Features) -> None:
    out.aims, out.rival_lead = 1, bounded((score(state, box, rival) - score(state, box, state.seat)) / 32)
    if on_map:
        best = new_prospects()
        prospects_of(state, box, forecast, rival, best)
        out.rival_load, out.rival_haul = state.players[rival].carried / 8, best.haul / 8


@kernel
def mark_threats(state: Table, box: Box, forecast: Forecast, seat: int, stop: int, threats: Places) -> None:
    """Marks where a seat's known marches before the index `stop` can end."""
    here, there = new_places(), new_places()
    here.marked[state.players[seat].soldier] = True
    for index in range(1, stop):
        if forecast.landings[index].seat == seat:
            for place in range(box.num_places):
                if here.marked[place]:
                    ends = box.places[box.start if place == box.exit else place].marches[forecast.landings[index].steps]
                    for end in range(ends.count):
                        threats.marked[ends.places[end]] = there.marked[ends.places[end]] = True
            assign(here, there)
            assign(there, new_places())


@kernel
def describe_neighbours(state: Table, box: Box, forecast: Forecast, place: int, beaten: int, out: Features) -> None:
    """How a soldier on this place stands to the others."""
    again = next_landing(forecast, state.seat, 1)
    ends = box.places[place].marches[forecast.landings[again].steps if again < forecast.count else 0]
    for other in range(box.num_players):
        if other != state.seat:
            soldier, load = box.start if other == beaten else state.players[other].soldier, state.players[other].carried
            out.load_hunted += (place != box.start) * out.load * box.places[place].chance[1][soldier]
            if load and soldier != box.start:
                out.chase += load * box.places[soldier].chance[1][place] / 4
                for index in range(ends.count):
                    if ends.places[index] == soldier and next_landing(forecast, other, 1) > again:
                        out.ambush = max(out.ambush, load / 8)


@kernel
def describe_marches(state: Table, box: Box, forecast: Forecast, actions: Array[int], out: Array[Features]) -> None:
    """A Card Game on arrival counts as won."""
    seat, player, threats, traps = state.seat, state.players[state.seat], new_places(), 0.0
    again, lying, in_reach = next_landing(forecast, seat, 1), lying_treasures(state, box), new_places()
    for index in range(1, again):
        traps += forecast.landings[index].trap
    for other in range(box.num_players):
        if other != seat:
            mark_threats(state, box, forecast, other, again, threats)
            mark_threats(state, box, forecast, other, forecast.count, in_reach)
    for index in range(len(actions)):
        place, features, trip, best = actions[index] - box.actions.march.start, out[index], new_trip(), new_prospects()
        trip.lying, trip.place, trip.load = lying, place, player.carried
        rival = other_soldier(state, box, seat, place)
        if rival == NOBODY:
            arrive(box, trip, place)
            features.points, features.found = trip.saved / 8, (trip.saved + trip.load - player.carried) / 8
        else:
            contest = new_contest()
            contest.attacker.hand, contest.defender.hand = player.battle_cards, state.players[rival].battle_cards
            solve(box, contest, False)
            describe_rival(state, box, forecast, rival, True, features)
            features.odds, features.points = contest.odds, (box.points.card_game + box.points.seal) / 8
            trip.load += state.players[rival].carried
        explore(box, forecast, seat, 1, TRIP_DEPTH, trip, best)
        describe_prospects(best, features)
        features.load = trip.load / 8
        features.contested = features.found * in_reach.marked[place]
        features.exposed = threats.marked[trip.place] and trip.place != box.start
        features.load_exposed, features.load_trapped = features.load * features.exposed, features.load * traps
        describe_neighbours(state, box, forecast, trip.place, rival, features)


@kernel
def describe_gate(state: Table, box: Box, gate: int, out: Features) -> None:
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
def gate_points(state: Table, box: Box) -> int:
    """What one more gate gives the deciding seat."""
    return box.points.gate + (state.players[state.seat].gates == box.gates - 1) * box.points.all_gates


@kernel
def describe_cards(state: Table, box: Box, forecast: Forecast, actions: Array[int], out: Array[Features]) -> None:
    contest, attacks, tie, shared = new_contest(), state.phase == Phase.LAY, attacker_wins_tie(state, box), out[0]
    contest.attacker.hand = state.players[state.mover].battle_cards
    contest.defender.hand = state.players[state.rival].battle_cards
    solve(box, contest, tie)
    own, theirs = contest.attacker if attacks else contest.defender, contest.defender if attacks else contest.attacker
    describe_rival(state, box, forecast, state.rival if attacks else state.mover, state.gate == NONE, shared)
    if state.gate == NONE:
        shared.points = (box.points.card_game + box.points.seal) / 8
        shared.load = state.players[state.seat].carried / 8
    else:
        describe_gate(state, box, state.gate, shared)
        conquest = gate_points(state, box) + box.points.seal + box.points.conquest
        shared.points = (box.points.card_game + attacks * conquest) / 8
    shared.rival_cards = 1 / size_of(theirs.hand)
    for index in range(len(actions) - 1, -1, -1):
        card, features, later = actions[index] - box.actions.card.start, out[index], new_contest()
        assign(features, shared)
        later.attacker.hand, later.defender.hand = (1 << box.battle_cards) - 1, hand_without(box, own.hand, card)
        solve(box, later, False)
        features.hand_left, features.cheapness = 1 - later.odds, (len(actions) - 1 - index) / max(1, len(actions) - 1)
        features.height, features.lowest, features.mix = card / (box.battle_cards - 1), card == 0, own.mix[card]
        for other in range(box.battle_cards):
            won = attacker_wins(box, card, other, tie) if attacks else not attacker_wins(box, other, card, tie)
            if won and holds(theirs.hand, other):
                features.odds += theirs.mix[other]
                features.beats += 1 / size_of(theirs.hand)


@kernel
def describe_choice(state: Table, box: Box, forecast: Forecast, action: int, out: Features) -> None:
    """An attack, a seal, a retake or a trap. A pass does nothing."""
    spans = box.actions
    if state.phase == Phase.ATTACK:
        describe_rival(state, box, forecast, seat_after(box, state.seat, action - spans.attack.start + 1), True, out)
        out.height = state.card_up / (box.main_cards - 1)
        out.odds = size_of(state.unturned & (1 << state.card_up) - 1) / size_of(state.unturned)
    elif state.phase == Phase.SEAL:
        describe_gate(state, box, action - spans.seal.start, out)
        out.points = box.points.seal / 8
    elif action == spans.retake.start:
        describe_gate(state, box, state.gate, out)
        describe_rival(state, box, forecast, state.mover, False, out)
        out.points = (gate_points(state, box) - box.points.seal) / 8
    elif action != spans.passing.start:
        victim = state.rival if state.rival != NOBODY else seat_after(box, state.seat, action - spans.trap.start)
        describe_rival(state, box, forecast, victim, state.phase == Phase.TRAP, out)


@kernel
def describe_seat(state: Table, box: Box, forecast: Forecast, seat: int, out: Array[Features]) -> None:
    """A soldier's prospects from where it stands, which are the same for every action."""
    best = new_prospects()
    prospects_of(state, box, forecast, seat, best)
    for index in range(len(out)):
        features = out[index]
        if seat == state.seat:
            describe_prospects(best, features)
        else:
            features.others_saved += best.saved / 8
            features.others_haul += best.slow_haul / 8
            features.others_detour += best.detour / 8


@kernel
def fill(state: Table, box: Box, actions: Array[int], out: Array[Features]) -> None:
    forecast, own_moves = new_forecast(), 0
    foresee(state, box, state.seat, forecast)
    describe_sequels(state, box, forecast, actions, MAX_WORK, out)
    if state.phase == Phase.MARCH:
        describe_marches(state, box, forecast, actions, out)
    elif state.phase == Phase.LAY or state.phase == Phase.ANSWER:
        describe_cards(state, box, forecast, actions, out)
    else:
        for index in range(len(actions)):
            describe_choice(state, box, forecast, actions[index], out[index])
    for index in range(int(state.phase == Phase.MARCH), forecast.count):
        own_moves += forecast.landings[index].seat == state.seat and forecast.landings[index].steps > 0
    for seat in range(box.num_players):
        if seat != state.seat or state.phase != Phase.MARCH:
            describe_seat(state, box, forecast, seat, out)
    for index in range(len(actions)):
        out[index].rounds_left, out[index].own_moves = (box.rounds - 1 - state.round) / 2, own_moves / 2
