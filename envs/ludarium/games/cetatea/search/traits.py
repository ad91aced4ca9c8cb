"""What search's evaluation knows of a seat as a turn begins. All of it is public."""

import math

from ludarium.authoring import NOBODY, Array, Record, assign, count_bits, kernel
from ludarium.games.cetatea.bot.cards import edge, hand_number
from ludarium.games.cetatea.bot.constants import Constants
from ludarium.games.cetatea.bot.estimates import Estimates, estimate, new_estimates, objective_value, passes_to_come
from ludarium.games.cetatea.bot.heuristic import new_position
from ludarium.games.cetatea.bot.values import solve_fight, treasure_value
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import SAVED, Box, CetateaPosition, Phase


class Traits(Record):
    """Where the heuristic has a term for the same, this is that term."""

    lead: float  # in points, over the mean
    prospects: float  # what the heuristic adds to the score for gates, objectives and the finish
    # The same for all seats.
    crowd: float  # 1 / players
    rounds: float  # to play, this one included
    moves: float  # each seat's, in the rest of this round
    lasts: float  # the chance of two more moves in this round
    unsaved: float  # the value of all treasures still in play
    # The track.
    behind: float  # the best other pawn, in moves over their square root
    ahead: float
    objectives: float
    objectives_kept: float  # their points, each times the chance to keep it
    gates: float
    gates_at_risk: float  # each by its chance of being attacked with success; the next six likewise
    shields: float  # own gates with a seal
    second_shields: float  # and with two
    contested: float  # own gates for which another has a seal
    claims: float  # other gates that the seat has a seal for
    second_claims: float  # and two
    open_claims: float  # on gates that have no holder, or one without a seal
    raids: float  # others' gates that the pawn has yet to pass in this round
    traps: float
    traps_ahead: float  # the chance of having one for a square within six steps
    # The Card Game.
    hand: float  # its edge on the other hands
    hand_later: float  # the same in points
    cards: float  # the share that is in hand
    # The time map.
    treasure: float  # the points that the heuristic expects the soldier to save
    load: float
    escape: float  # the chance that a load is saved
    load_escape: float
    load_next: float  # the load, times the chance to reach the exit in one move
    load_soon: float  # and in two
    load_trapped: float  # the load, times the others' `traps_ahead`
    prey_trapped: float  # the others' loads, times the own
    detour: float  # what the load and the best treasure to fetch would save
    detour_alone: float  # the best treasure to fetch, without the load
    all_lying: float  # the sum of that over all treasures
    find_next: float  # the lying treasures, each times the chance to reach it in one move
    find_soon: float  # the best of them, for two moves
    find_first: float  # all of them, shared out among the soldiers by their chances
    at_start: float
    to_next_round: float  # treasures that nobody seems able to save in this one, if there is another
    hunt: float  # the points that it may capture with one move
    hunt_later: float  # and within two
    hunted: float  # the same two, for what it may lose
    hunted_later: float
    reach: float  # the chances to land on other soldiers in one move
    reached: float  # and theirs to land on this one
    reach_edge: float  # the same, by the lead of the hand
    reached_edge: float
    hunt_load: float  # the others' loads, each times the chance to land on it in one move
    hunted_load: float


@kernel
def measure_track(state: CetateaPosition, box: Box, constants: Constants, seat: int, out: Traits) -> None:
    player = state.players[seat]
    out.objectives, out.gates, out.traps = player.objectives, player.gates, count_bits(player.traps)
    for objective in range(box.objectives):
        if state.holder[box.objective_square[objective]] == seat:
            out.objectives_kept += objective_value(state, box, constants, box.objective_square[objective])
    for gate in range(box.gates):
        square, seals = box.gate_square[gate], player.seals[gate]
        holder = state.holder[square]
        risk = 1 - math.exp(-abs(constants.conquests_a_pass) * passes_to_come(state, box, square))
        if holder == seat:
            contested = False
            for other in range(box.num_players):
                contested |= other != seat and state.players[other].seals[gate] > 0
            out.gates_at_risk += risk
            out.shields += risk * (seals > 0)
            out.second_shields += risk * (seals > 1)
            out.contested += risk * contested
        else:
            out.claims += risk * (seals > 0)
            out.second_claims += risk * (seals > 1)
            out.open_claims += risk * (seals > 0 and (holder == NOBODY or not state.players[holder].seals[gate]))
            out.raids += player.pawn < square
    for trap in range(box.traps):
        steps = box.trap_square[trap] - player.pawn
        if 0 < steps <= 6 and holds(state.unplayed, trap):
            out.traps_ahead += out.traps / count_bits(state.unplayed)


@kernel
def measure_treasures(state: CetateaPosition, box: Box, estimates: Estimates, seat: int, out: Traits) -> None:
    place, load, to_exit = state.players[seat].soldier, state.players[seat].carried, box.places[box.exit].chance
    out.treasure = treasure_value(box, estimates, estimates.sketch, seat)
    out.load = load
    out.at_start = place == box.start
    out.escape = estimates.escape[seat][place]
    out.load_escape = load * out.escape
    out.load_next = load * estimates.lasts[1] * to_exit[1][place]
    out.load_soon = load * estimates.lasts[2] * to_exit[2][place]
    out.to_next_round = (load - out.load_escape) * (state.round + 1 < box.rounds)
    for treasure in range(box.treasures):
        value = box.treasure_value[treasure]
        out.unsaved += value * (state.carrier[treasure] != SAVED)
        if holds(estimates.sketch.lying, treasure):
            fetch = estimates.fetch[treasure][place]
            chances = box.places[box.treasure_place[treasure]].chance
            race = 0.05
            for other in range(box.num_players):
                race += chances[1][state.players[other].soldier] + chances[2][state.players[other].soldier]
            out.detour = max(out.detour, fetch * (load + value))
            out.detour_alone = max(out.detour_alone, fetch * value)
            out.all_lying += fetch * value
            out.find_next += value * estimates.lasts[3] * chances[1][place]
            out.find_soon = max(out.find_soon, value * estimates.lasts[4] * chances[2][place])
            out.find_first += value * estimates.lasts[4] * (chances[1][place] + chances[2][place]) / race


@kernel
def measure_pair(
    state: CetateaPosition, box: Box, estimates: Estimates, seat: int, prey: int, traits: Array[Traits]
) -> None:
    """What one seat may do to another."""
    own, theirs, hunter, hunted = traits[seat], traits[prey], state.players[seat], state.players[prey]
    lead = edge(box, hand_number(box, hunter.battle_cards), hand_number(box, hunted.battle_cards))
    own.hand += lead
    own.hand_later += lead * estimates.average_stake
    own.prey_trapped += own.traps_ahead * theirs.load_escape
    theirs.load_trapped += own.traps_ahead * theirs.load_escape
    if hunted.soldier == box.start:
        return
    chances = box.places[hunted.soldier].chance
    soon, later = estimates.lasts[1] * chances[1][hunter.soldier], estimates.lasts[2] * chances[2][hunter.soldier]
    own.reach, theirs.reached = own.reach + soon, theirs.reached + soon
    own.reach_edge, theirs.reached_edge = own.reach_edge + soon * lead, theirs.reached_edge + soon * lead
    if hunted.carried:
        loot = theirs.load_escape * solve_fight(state, box, estimates, seat, prey).odds
        own.hunt, theirs.hunted = own.hunt + loot * soon, theirs.hunted + loot * soon
        own.hunt_later, theirs.hunted_later = own.hunt_later + loot * later, theirs.hunted_later + loot * later
        own.hunt_load += soon * hunted.carried
        theirs.hunted_load += soon * hunted.carried


@kernel
def measure(begun: CetateaPosition, box: Box, constants: Constants, traits: Array[Traits]) -> float:
    """A chain with no decision in it has been played already. The moves that it won are left out."""
    state, estimates = new_position(), new_estimates()
    assign(state, begun)
    state.phase, state.moves_won, state.moves_begun = Phase.ATTACK, 0, 0
    estimate(state, box, constants, NOBODY, estimates)
    players, mean = box.num_players, 0.0
    for seat in range(players):
        mean += score(state, box, seat) / players
    for seat in range(players):
        out, points, nearest = traits[seat], score(state, box, seat), math.inf
        for other in range(players):
            if other != seat:
                nearest = min(nearest, box.squares[state.players[other].pawn].moves_left)
        gap = (box.squares[state.players[seat].pawn].moves_left - nearest) / math.sqrt(nearest)
        out.lead = points - mean
        out.prospects = estimates.sketch.soldiers[seat].points - points
        out.behind, out.ahead = max(gap, 0.0), max(-gap, 0.0)
        out.crowd = 1 / players
        out.rounds = min(box.rounds - state.round, 3)
        out.moves, out.lasts = min(estimates.moves, 12.0), estimates.lasts[2]
        out.cards = count_bits(state.players[seat].battle_cards) / box.battle_cards
        measure_track(state, box, constants, seat, out)
        measure_treasures(state, box, estimates, seat, out)
    for seat in range(players):
        for prey in range(players):
            if prey != seat:
                measure_pair(state, box, estimates, seat, prey, traits)
    return estimates.temperature
