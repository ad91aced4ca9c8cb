"""What search's evaluation knows of a side as a turn of the battle begins."""

import math

from ludarium.authoring import Array, Record, kernel, scratch
from ludarium.games.aleph.analysis.distances import distance, nearest, off_centre, pattern_size
from ludarium.games.aleph.analysis.odds import ByFigure, Odds, work_out_odds
from ludarium.games.aleph.analysis.reach import cells_of, covered
from ludarium.games.aleph.bot.constants import Constants
from ludarium.games.aleph.rules.cells import CellSet, contains, load, store, union
from ludarium.games.aleph.rules.geometry import reaches, walk_from
from ludarium.games.aleph.rules.state import SEATS, AlephPosition, Box, Side

TINY = 0.01


class Traits(Record):
    """A figure's power is its attack, which weights means over figures. Its toughness is the attacks that fell it."""

    to_move: float
    late: float  # from 0 to 1
    last_turns: float
    defends_siege: float
    attacks_siege: float
    holder_toughness: float  # in a siege
    holder_danger: float
    # Strength. The logarithms are of the side's own sum over the enemy's.
    log_power: float
    log_toughness: float
    log_endurance: float  # the attacks that it gets in while its figures are felled, in the best order
    lead: float  # `log_endurance`, times the root of the toughness of both sides
    lead_late: float
    figures: float
    enemies: float
    commander: float  # its share of the power
    toughness: float
    frailest: float
    # The kind of army.
    speed: float
    speed_lead: float
    reach: float
    reach_lead: float
    slowest: float
    # The position.
    ready: float  # the share of the power that can strike in its next turn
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


class Army(Record):
    odds: Odds  # of its attacks
    powers: ByFigure
    toughnesses: ByFigure
    dangers: ByFigure  # the share of its life that each figure may lose next turn
    figures: int
    power: float
    toughness: float
    endurance: float
    hunted: CellSet  # the cells that the figure being measured could strike after a move


new_army = scratch(Army)


@kernel
def measure_army(box: Box, own: Side, enemy: Side, army: Army, foe: Army) -> None:
    """Also fills in the odds of the attacks on it."""
    work_out_odds(box, enemy, own, foe.odds)
    for other in range(enemy.count):
        foe.figures += enemy.figures[other].life > 0
    for number in range(own.count):
        if own.figures[number].life:
            for other in range(enemy.count):
                army.toughnesses[number] += foe.odds.share[other][number] / foe.figures
            army.toughnesses[number] = 1 / (army.toughnesses[number] + TINY)
            army.toughness += army.toughnesses[number]
            army.powers[number] = box.kinds[own.figures[number].kind].attack + TINY
            army.power += army.powers[number]
    for number in range(own.count):
        for friend in range(own.count):
            first = army.powers[number] * army.toughnesses[friend]
            second = army.powers[friend] * army.toughnesses[number]
            army.endurance += min(first, second) * (1.0 if friend == number else 0.5)


@kernel
def measure_threats(state: AlephPosition, box: Box, seat: int, army: Army, foe: Army, out: Traits) -> None:
    """Each figure strikes the enemy in its reach whose loss matters most. Friends are taken to make way."""
    own, enemy = state.sides[seat], state.sides[1 - seat]
    passable = union(load(state.empty), cells_of(box, own, own.living))
    for number in range(own.count):
        figure = own.figures[number]
        if figure.life == 0:
            continue
        kind = box.kinds[figure.kind]
        store(army.hunted, covered(state, box, kind.pattern, walk_from(box, figure.cell, kind.move, passable)))
        best = best_in_place = kill = 0.0
        for other in range(enemy.count):
            target = enemy.figures[other]
            if target.life and contains(army.hunted, target.cell):
                stake = foe.powers[other] / foe.power + foe.toughnesses[other] / foe.toughness
                blow = army.odds.share[number][other] * stake
                in_place = reaches(state, box, kind.pattern, figure.cell, target.cell)
                best, best_in_place = max(best, blow), max(best_in_place, blow * in_place)
                kill = max(kill, army.odds.kill[number][other] * foe.powers[other] / foe.power)
                foe.dangers[other] += army.odds.share[number][other]
        weight = army.powers[number] / army.power
        out.ready += weight * (best > 0)
        out.in_place += weight * (best_in_place > 0)
        out.blow += best
        out.hit_and_run += best_in_place
        out.kills += kill


@kernel
def measure_figures(box: Box, own: Side, enemy: Side, army: Army, out: Traits) -> None:
    out.frailest = out.slowest = out.closest = 8
    for number in range(own.count):
        figure, weight = own.figures[number], army.powers[number] / army.power
        if figure.life == 0:
            continue
        kind, steps = box.kinds[figure.kind], min(nearest(box, enemy, figure.cell), 12)
        out.speed += weight * min(kind.move, 5)
        out.reach += weight * min(pattern_size(kind.pattern), 24) / 8
        out.steps += weight * steps
        out.turns_away += weight * min(steps / (kind.move + 1), 4.0)
        out.off_centre += weight * min(off_centre(box, figure.cell), 8.0)
        out.exposed += weight * (army.dangers[number] > 0)
        out.frailest = min(out.frailest, army.toughnesses[number])
        out.slowest = min(out.slowest, kind.move)
        out.closest = min(out.closest, steps)
        for friend in range(own.count):
            if own.figures[friend].life:
                apart = min(distance(box, figure.cell, own.figures[friend].cell), 10)
                out.apart += weight * army.powers[friend] / army.power * apart


@kernel
def compare_armies(army: Army, foe: Army, theirs: Traits, out: Traits) -> None:
    out.log_power = math.log(army.power / foe.power)
    out.log_toughness = math.log(army.toughness / foe.toughness)
    out.log_endurance = math.log(army.endurance / army.power * army.figures / (foe.endurance / foe.power * foe.figures))
    out.lead = out.log_endurance * math.sqrt(min(army.toughness + foe.toughness, 100.0))
    out.figures, out.enemies = min(army.figures, 8), min(foe.figures, 8)
    out.commander = army.powers[0] / army.power
    out.toughness = math.log(army.toughness)
    out.speed_lead, out.reach_lead = out.speed - theirs.speed, out.reach - theirs.reach
    out.enemy_ready, out.enemy_blow = theirs.ready, theirs.blow


@kernel
def measure(state: AlephPosition, box: Box, _constants: Constants, traits: Array[Traits]) -> float:
    """Each loop needs the one before it done for both sides."""
    sides = state.sides
    armies = new_army(), new_army()
    for seat in range(SEATS):
        measure_army(box, sides[seat], sides[1 - seat], armies[seat], armies[1 - seat])
    for seat in range(SEATS):
        measure_threats(state, box, seat, armies[seat], armies[1 - seat], traits[seat])
    for seat in range(SEATS):
        measure_figures(box, sides[seat], sides[1 - seat], armies[seat], traits[seat])
    for seat in range(SEATS):
        out, army = traits[seat], armies[seat]
        compare_armies(army, armies[1 - seat], traits[1 - seat], out)
        out.to_move = seat == state.seat
        out.late = state.turn / (2 * box.turn_limit)
        out.last_turns = 8 / (8 + 2 * box.turn_limit - state.turn)
        out.lead_late = out.log_endurance * out.last_turns
        out.blow_now, out.blow_later = out.blow * out.to_move, out.blow * (1 - out.to_move)
        out.attacks_siege = box.holder_wins and seat != state.defender
        if box.holder_wins and seat == state.defender:
            out.defends_siege = 1
            out.holder_danger = army.dangers[state.holder]
            out.holder_toughness = math.log(army.toughnesses[state.holder])
    return 1.0
