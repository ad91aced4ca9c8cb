"""What each legal action would do, as far as its seat can work that out.

"Known moves" are those of this turn that will be made before the round ends, as `forecast.py` sees it.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, assign, kernel, scratch, seat_after
from ludarium.games.cetatea.conflicts import attacker_wins, attacker_wins_tie, hand_without
from ludarium.games.cetatea.equilibrium import new_contest, solve
from ludarium.games.cetatea.forecast import Forecast, foresee
from ludarium.games.cetatea.hands import holds, size_of
from ludarium.games.cetatea.observe import bounded
from ludarium.games.cetatea.scoring import score
from ludarium.games.cetatea.state import LYING, MAX_PLACES, NONE, Box, Phase, Table
from ludarium.games.cetatea.time_map import other_soldier


class Features(Record):
    moves_left: Annotated[float, "moves after the known ones that the leading pawn needs to finish, on average, / 8"]
    own_moves: Annotated[float, "this seat's known moves after this one / 2"]
    others_saved: Annotated[float, "the sum of the opponents' `saved`, were each left alone"]
    others_haul: Annotated[float, "the same for `slow_haul`"]
    others_detour: Annotated[float, "the same for `detour`"]
    points: Annotated[float, "the points that it gives at once, or if it wins the Card Game, / 8"]
    found: Annotated[float, "the treasure picked up / 8"]
    load: Annotated[float, "the treasure then carried / 8"]
    aims: Annotated[float, "whether it concerns an opponent: one attacked, fought, trapped or robbed of a gate"]
    rival_lead: Annotated[float, "that opponent's lead / 32"]
    rival_load: Annotated[float, "the treasure that it carries, where that is at stake, / 8"]
    rival_haul: Annotated[float, "`haul` for that opponent, were it left alone"]
    odds: Annotated[float, "the chance to win the duel of main cards, or the Card Game against its equilibrium"]
    saved: Annotated[
        float, "the most treasure that it can save with this march, if it is one, and two more known ones / 8"
    ]
    haul: Annotated[float, "the same, plus what it then carries times its chance to exit in two moves"]
    quick_haul: Annotated[float, "`haul`, with one move to exit"]
    slow_haul: Annotated[float, "`haul`, with four"]
    gathered: Annotated[float, "the most treasure that it can have saved or carry after those marches / 8"]
    detour: Annotated[float, "as `haul`, with two moves more to fetch the best treasure first"]
    lure: Annotated[float, "after those marches, lying treasure times the chance to land on it in one move, / 4"]
    contested: Annotated[float, "`found`, if an opponent's known moves can end there too"]
    ambush: Annotated[float, "the most treasure on a soldier that its next known move can catch / 8"]
    chase: Annotated[float, "others' treasure, times the chance that one move from there lands on it, / 4"]
    exposed: Annotated[float, "whether an opponent's known moves can end there before this seat moves again"]
    load_exposed: Annotated[float, "`load` times `exposed`"]
    load_hunted: Annotated[float, "`load` times the chances that each opponent's soldier gets there in one move"]
    load_trapped: Annotated[float, "`load` times the traps that opponents may play before this seat moves again"]
    height: Annotated[float, "the card's rank, from 0 to 1"]
    lowest: Annotated[float, "whether it is the lowest battle card of the set"]
    beats: Annotated[float, "the share of the opponent's battle cards that it beats"]
    mix: Annotated[float, "its share in an equilibrium of this one Card Game, with no thought for later ones"]
    cheapness: Annotated[float, "the share of this seat's other battle cards that are higher"]
    hand_left: Annotated[float, "the equilibrium odds of the hand that is left, defending against a full one"]
    rival_cards: Annotated[float, "1 over the number of the opponent's battle cards"]
    holder: Annotated[float, "of the gate: 1 if this seat holds it, -1 if another does"]
    seals: Annotated[float, "own seals for the gate, up to 2, / 2"]
    holder_seals: Annotated[float, "those of the opponent that holds it or, for a defender, of all others, likewise"]
    pawns_behind: Annotated[float, "the share of the pawns that have yet to reach the gate"]


class Trip(Record):
    """A soldier that has the time map to itself."""

    lying: Annotated[int, np.int64]
    place: int
    load: int
    saved: int


class Prospects(Record):
    saved: float
    haul: float
    quick_haul: float
    slow_haul: float
    gathered: float
    detour: float
    lure: float


class Places(Record):
    marked: Annotated[Array[bool], MAX_PLACES]


new_forecast, new_trip, new_prospects, new_places = (
    scratch(Forecast),
    scratch(Trip),
    scratch(Prospects),
    scratch(Places),
)


@kernel
def lying_treasures(state: Table, box: Box) -> int:
    lying = 0
    for treasure in range(box.treasures):
        lying |= int(state.carrier[treasure] == LYING) << treasure
    return lying


@kernel
def arrive(box: Box, trip: Trip, place: int) -> None:
    """C7."""
    trip.place, treasure = place, box.places[place].treasure
    if place == box.exit:
        trip.place, trip.saved, trip.load = box.start, trip.saved + trip.load, 0
    elif treasure != NONE and holds(trip.lying, treasure):
        trip.lying ^= 1 << int(treasure)
        trip.load += box.treasure_value[treasure]


@kernel
def next_landing(forecast: Forecast, seat: int, first: int) -> int:
    """The index of this seat's first known march from `first` on, or else the number of known moves."""
    for index in range(first, forecast.count):
        if forecast.landings[index].seat == seat and forecast.landings[index].steps:
            return index
    return forecast.count


@kernel
def note_end(box: Box, trip: Trip, round_goes_on: bool, best: Prospects) -> None:
    escape, load, lure = box.places[box.exit].chance, trip.load * round_goes_on, 0.0
    best.saved, best.gathered = max(best.saved, trip.saved), max(best.gathered, trip.saved + trip.load)
    best.quick_haul = max(best.quick_haul, trip.saved + load * escape[1][trip.place])
    best.haul = max(best.haul, trip.saved + load * escape[2][trip.place])
    best.slow_haul = max(best.slow_haul, trip.saved + load * escape[4][trip.place])
    best.detour = max(best.detour, trip.saved)
    for treasure in range(box.treasures * round_goes_on):
        if holds(trip.lying, treasure):
            place, value = box.treasure_place[treasure], box.treasure_value[treasure]
            chances = box.places[place].chance
            best.detour = max(best.detour, trip.saved + (load + value) * chances[2][trip.place] * escape[2][place])
            lure += value * chances[1][trip.place]
    best.lure = max(best.lure, lure)


@kernel
def explore(box: Box, forecast: Forecast, seat: int, first: int, trip: Trip, best: Prospects) -> None:
    """The best that a seat's next two known marches, from the index `first` on, can do."""
    second = next_landing(forecast, seat, first)
    third, one, two = next_landing(forecast, seat, second + 1), new_trip(), new_trip()
    ends = box.places[trip.place].marches[forecast.landings[second].steps if second < forecast.count else 0]
    for index in range(max(1, ends.count)):
        assign(one, trip)
        if ends.count:
            arrive(box, one, ends.places[index])
        onward = box.places[one.place].marches[forecast.landings[third].steps if third < forecast.count else 0]
        for further in range(max(1, onward.count)):
            assign(two, one)
            if onward.count:
                arrive(box, two, onward.places[further])
            note_end(box, two, forecast.finisher == NOBODY, best)


@kernel
def prospects_of(state: Table, box: Box, forecast: Forecast, seat: int, best: Prospects) -> None:
    trip, player = new_trip(), state.players[seat]
    trip.lying, trip.place, trip.load = lying_treasures(state, box), player.soldier, player.carried
    explore(box, forecast, seat, 0, trip, best)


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
        explore(box, forecast, seat, 1, trip, best)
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
    forecast, moves_left, own_moves = new_forecast(), np.inf, 0
    foresee(state, box, state.seat, forecast)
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
        moves_left = min(moves_left, box.squares[forecast.pawns[seat]].moves_left * (forecast.finisher == NOBODY))
        if seat != state.seat or state.phase != Phase.MARCH:
            describe_seat(state, box, forecast, seat, out)
    for index in range(len(actions)):
        out[index].moves_left, out[index].own_moves = moves_left / 8, own_moves / 2
