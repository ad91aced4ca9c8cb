"""What search's evaluation knows of a side as a turn of the battle begins."""

import math
from typing import Annotated

from ludarium.authoring import Array, Record, Small, kernel, scratch
from ludarium.games.aleph.analysis import Odds, distance, nearest, off_centre, pattern_size, work_out_odds
from ludarium.games.aleph.bot.heuristic import Constants
from ludarium.games.aleph.rules.geometry import explore, new_walk, reaches
from ludarium.games.aleph.rules.state import CELLS, EMPTY, MAX_FIGURES, OBSTACLE, OFF_BOARD, SEATS, AlephPosition, Box

TINY = 0.01


class Traits(Record):
    """A figure's might is its attack. Means over a side's figures are weighted by it."""

    to_move: float
    late: float  # from 0 to 1
    last_turns: float
    defends_siege: float
    attacks_siege: float
    holder_toughness: float  # in a siege
    holder_danger: float
    # Strength. The logarithms are of the own figure over the enemy's.
    log_power: float
    log_toughness: float
    log_endurance: float  # the attacks that it gets in while its figures are felled, in the best order
    lead: float  # the last, by how few figures are left
    lead_late: float
    figures: float
    enemies: float
    commander: float
    toughness: float
    frailest: float
    # The kind of army.
    speed: float
    speed_lead: float
    reach: float
    reach_lead: float
    slowest: float
    # The position.
    ready: float  # the share of the might that can strike in its next turn
    in_place: float  # and that can without moving first
    blow: float  # the share of the enemy's strength that all those attacks would take
    blow_now: float  # the same for the side to move, and 0 for the other
    blow_later: float  # and the other way round
    hit_and_run: float  # the part of the blow that needs no move
    kills: float
    exposed: float  # the share of the own strength that is in the enemy's reach
    enemy_ready: float
    enemy_blow: float
    steps: float  # to the nearest enemy
    turns_away: float
    closest: float
    apart: float  # from the other own figures
    off_centre: float


Numbers = Annotated[Array[float], MAX_FIGURES]


class Army(Record):
    odds: Annotated[Array[Numbers], MAX_FIGURES]  # by striker and target: the share of its life that an attack takes
    kills: Annotated[Array[Numbers], MAX_FIGURES]
    might: Numbers
    toughness: Numbers  # the attacks that it takes to fell
    danger: Numbers  # the attacks that it may suffer next turn
    figures: int
    power: float
    all_toughness: float
    endurance: float


class Armies(Record):
    of: Annotated[Array[Army], SEATS]
    board: Annotated[Array[Small], CELLS]


new_armies, new_odds = scratch(Armies), scratch(Odds)


@kernel
def weigh_armies(state: AlephPosition, box: Box, armies: Armies) -> None:
    odds = new_odds()
    for seat in range(SEATS):
        for number in range(state.sides[seat].count):
            armies.of[seat].figures += state.sides[seat].figures[number].life > 0
    for seat in range(SEATS):
        own, enemy, army, foe = state.sides[seat], state.sides[1 - seat], armies.of[seat], armies.of[1 - seat]
        for number in range(own.count):
            for other in range(enemy.count):
                striker, target = own.figures[number], enemy.figures[other]
                if striker.life and target.life:
                    work_out_odds(box, striker, target, odds)
                    army.odds[number][other], army.kills[number][other] = odds.share, odds.kill
                    foe.toughness[other] += odds.share / army.figures
    for seat in range(SEATS):
        own, army = state.sides[seat], armies.of[seat]
        for number in range(own.count):
            if own.figures[number].life:
                army.toughness[number] = 1 / (army.toughness[number] + TINY)
                army.all_toughness += army.toughness[number]
                army.might[number] = box.kinds[own.figures[number].kind].attack + TINY
                army.power += army.might[number]
        for number in range(own.count):
            for friend in range(own.count):
                first = army.might[number] * army.toughness[friend]
                second = army.might[friend] * army.toughness[number]
                army.endurance += min(first, second) * (1.0 if friend == number else 0.5)


@kernel
def measure_threats(state: AlephPosition, box: Box, armies: Armies, seat: int, out: Traits) -> None:
    """Each figure strikes the enemy in its reach whose loss matters most. Friends are taken to make way."""
    own, enemy, army, foe = state.sides[seat], state.sides[1 - seat], armies.of[seat], armies.of[1 - seat]
    board, walk = armies.board, new_walk()
    for cell in range(box.cells):
        board[cell] = state.board[cell]
    for number in range(own.count):
        board[own.figures[number].cell] = EMPTY
    board[OFF_BOARD] = OBSTACLE
    for number in range(own.count):
        figure, best, best_in_place, kill = own.figures[number], 0.0, 0.0, 0.0
        if figure.life == 0:
            continue
        kind = box.kinds[figure.kind]
        explore(board, box, figure.cell, kind.move, walk)
        for other in range(enemy.count):
            for index in range(walk.count if enemy.figures[other].life else 0):
                if reaches(board, box, kind.pattern, walk.cells[index], enemy.figures[other].cell):
                    stake = foe.might[other] / foe.power + foe.toughness[other] / foe.all_toughness
                    blow = army.odds[number][other] * stake
                    best, kill = max(best, blow), max(kill, army.kills[number][other] * foe.might[other] / foe.power)
                    best_in_place = max(best_in_place, blow * (index == 0))
                    foe.danger[other] += army.odds[number][other]
                    break
        weight = army.might[number] / army.power
        out.ready += weight * (best > 0)
        out.in_place += weight * (best_in_place > 0)
        out.blow, out.hit_and_run, out.kills = out.blow + best, out.hit_and_run + best_in_place, out.kills + kill


@kernel
def measure_figures(state: AlephPosition, box: Box, army: Army, seat: int, out: Traits) -> None:
    own = state.sides[seat]
    out.frailest = out.slowest = out.closest = 8
    for number in range(own.count):
        figure, weight = own.figures[number], army.might[number] / army.power
        if figure.life == 0:
            continue
        kind, steps = box.kinds[figure.kind], min(nearest(box, state.sides[1 - seat], figure.cell), 12)
        out.speed += weight * min(kind.move, 5)
        out.reach += weight * min(pattern_size(kind.pattern), 24) / 8
        out.steps += weight * steps
        out.turns_away += weight * min(steps / (kind.move + 1), 4.0)
        out.off_centre += weight * min(off_centre(box, figure.cell), 8.0)
        out.exposed += weight * (army.danger[number] > 0)
        out.frailest, out.slowest = min(out.frailest, army.toughness[number]), min(out.slowest, kind.move)
        out.closest = min(out.closest, steps)
        for friend in range(own.count):
            if own.figures[friend].life:
                apart = min(distance(box, figure.cell, own.figures[friend].cell), 10)
                out.apart += weight * army.might[friend] / army.power * apart


@kernel
def measure(state: AlephPosition, box: Box, _c: Constants, traits: Array[Traits]) -> float:
    armies, turns_left = new_armies(), 2 * box.turn_limit - state.turn
    weigh_armies(state, box, armies)
    for seat in range(SEATS):
        measure_threats(state, box, armies, seat, traits[seat])
    for seat in range(SEATS):
        measure_figures(state, box, armies.of[seat], seat, traits[seat])
    for seat in range(SEATS):
        out, theirs, army, foe = traits[seat], traits[1 - seat], armies.of[seat], armies.of[1 - seat]
        out.to_move = seat == state.seat
        out.late = state.turn / (2 * box.turn_limit)
        out.last_turns = 8 / (8 + turns_left)
        out.log_power = math.log(army.power / foe.power)
        out.log_toughness = math.log(army.all_toughness / foe.all_toughness)
        out.log_endurance = math.log(
            army.endurance / army.power * army.figures / (foe.endurance / foe.power * foe.figures)
        )
        out.toughness = math.log(army.all_toughness)
        out.lead = out.log_endurance * math.sqrt(min(army.all_toughness + foe.all_toughness, 100.0))
        out.lead_late = out.log_endurance * out.last_turns
        out.figures, out.enemies, out.commander = min(army.figures, 8), min(foe.figures, 8), army.might[0] / army.power
        out.speed_lead, out.reach_lead = out.speed - theirs.speed, out.reach - theirs.reach
        out.blow_now, out.blow_later = out.blow * out.to_move, out.blow * (1 - out.to_move)
        out.enemy_ready, out.enemy_blow = theirs.ready, theirs.blow
        if box.holder_wins and seat == state.defender:
            out.defends_siege, out.holder_danger = 1, army.danger[state.holder]
            out.holder_toughness = math.log(army.toughness[state.holder])
        out.attacks_siege = box.holder_wins and seat != state.defender
    return 1.0
