"""The action features. Each figure is first described where it stands, and its actions start from that."""

from typing import Annotated

import numpy as np

from ludarium.authoring import (
    Array,
    Record,
    assign,
    column_of,
    count_bits,
    inlined,
    kernel,
    natural,
    row_of,
    scratch,
    within,
)
from ludarium.games.aleph.analysis.distances import distance, off_centre, pattern_size
from ludarium.games.aleph.analysis.odds import best_of
from ludarium.games.aleph.analysis.reach import Analysis, analyse
from ludarium.games.aleph.encoding.actions import move_of
from ludarium.games.aleph.rules.cells import contains
from ludarium.games.aleph.rules.geometry import turned
from ludarium.games.aleph.rules.muster import holds_aleph, recruit_kind
from ludarium.games.aleph.rules.state import (
    COMMANDER,
    MAX_CELLS,
    MAX_FIGURES,
    MAX_KINDS,
    AlephPosition,
    Box,
    Kind,
    Phase,
    Side,
    has,
    take_figure,
)


class Features(Record):
    """The figure is the one that acts or is recruited; for `army`, the commander. The cell is where it then stands.

    A move's attack is the one that it could make from there that takes the largest share of a target's life.
    `end` describes all figures where they stand.
    """

    life: Annotated[float, "the figure's life left / 8"]
    attack: Annotated[float, "its attack / 8"]
    defence: Annotated[float, "its defence / 2"]
    move: Annotated[float, "its move / 2"]
    reach: Annotated[float, "the cells of its pattern / 16"]
    cost: Annotated[float, "its cost / 8, in the muster"]
    holder: Annotated[float, "whether it holds the Aleph"]
    unspent: Annotated[float, "whether it may still attack after this move, or move after this attack"]
    damage: Annotated[float, "the attack's expected damage / 2"]
    share: Annotated[float, "that as a share of the target's life, x 4"]
    kill: Annotated[float, "the chance that the target falls, x 4"]
    target_attack: Annotated[float, "the target's attack / 8"]
    target_holder: Annotated[float, "whether the target holds the Aleph"]
    helpers: Annotated[float, "other own figures that can still attack that target in this turn / 2"]
    share_here: Annotated[float, "the largest `share` that the figure can take without moving"]
    share_best: Annotated[float, "the largest that it can take in this turn"]
    threat: Annotated[float, "the shares of its life, x 2, that the enemies who could strike the cell next turn take"]
    threat_change: Annotated[float, "that, less the same for the cell that it leaves"]
    watched: Annotated[float, "the part of `threat` that comes from enemies who need not move"]
    watched_change: Annotated[float, "that, less the same for the cell that it leaves"]
    lured: Annotated[float, "the part of `threat` that comes from enemies who threaten no other figure"]
    lured_change: Annotated[float, "that, less the same for the cell that it leaves"]
    hunters: Annotated[float, "the enemies that could strike the cell next turn / 2"]
    steps: Annotated[float, "steps from the cell to the nearest from which it reaches an enemy / 4"]
    steps_change: Annotated[float, "that, less the same for the cell that it leaves"]
    ready: Annotated[float, "whether its next move can cover those steps"]
    enemy_distance: Annotated[float, "steps to the nearest enemy, were the board empty, / 4"]
    friend_distance: Annotated[float, "likewise the mean to the other own figures on the board"]
    friend_change: Annotated[float, "that, less the same for the cell that it leaves"]
    row: Annotated[float, "the cell's row, from the seat's own rear, / 4"]
    off_centre: Annotated[float, "its steps from the middle of the board / 4"]


class Turn(Record):
    """What all actions of one decision share. The arrays are by own figure."""

    analysis: Analysis
    staying: Annotated[Array[Features], MAX_FIGURES]  # its features, were it to stay where it is
    targets: Annotated[Array[int], MAX_FIGURES]  # all that it can still attack in this turn
    busy: Annotated[Array[int], MAX_FIGURES]  # the enemies that threaten its friends
    hunters: int  # those that threaten any own figure
    apart: Annotated[Array[Annotated[int, np.int16]], MAX_CELLS]  # by cell: the sum of its distances to own figures


new_turn = scratch(Turn)


@kernel
def describe_kind(kind: Kind, life: int, out: Features) -> None:
    out.life, out.attack, out.defence, out.move = life / 8, kind.attack / 8, kind.defence / 2, kind.move / 2
    out.reach = pattern_size(kind.pattern) / 16


@inlined
def describe_cell(state: AlephPosition, box: Box, cell: int, out: Features) -> None:
    """Where a cell lies on the board."""
    out.row = box.row[turned(box, state.seat, cell)] / 4
    out.off_centre = off_centre(box, cell) / 4


@kernel
def describe_placing(state: AlephPosition, box: Box, own_cell: int, out: Features) -> None:
    """L4 and L6. A cell on the board, and among the own figures that are already there."""
    own, cell = state.sides[state.seat], turned(box, state.seat, own_cell)
    total = 0
    for friend in range(own.deployed):
        total += distance(box, cell, own.figures[friend].cell)
    out.friend_distance = total / max(own.deployed, 1) / 4
    describe_cell(state, box, cell, out)


@kernel
def describe_setup(state: AlephPosition, box: Box, action: int, out: Features) -> None:
    """L3, L4 and L6."""
    actions, own = box.actions, state.sides[state.seat]
    if within(actions.obstacle, action):
        describe_placing(state, box, action - actions.obstacle.start, out)
    elif within(actions.deploy, action):
        figure = own.figures[own.deployed]
        describe_kind(box.kinds[figure.kind], figure.life, out)
        describe_placing(state, box, action - actions.deploy.start, out)
        out.holder = holds_aleph(state, state.seat, own.deployed)
    else:
        commander = (action - actions.army.start) * MAX_KINDS + COMMANDER
        kind = box.kinds[commander if within(actions.army, action) else recruit_kind(own, box, action)]
        describe_kind(kind, kind.life, out)
        out.cost = kind.cost / 8


@inlined
def describe_danger(state: AlephPosition, box: Box, turn: Turn, number: int, cell: int, out: Features) -> None:
    """What it means for a figure to end the turn on a cell."""
    own, analysis, reach = state.sides[natural(state.seat)], turn.analysis, turn.analysis.reaches[number]
    threat = watched = lured = 0.0
    hunters, enemies = 0, int(reach.hunters)
    while enemies:
        other, enemies = take_figure(enemies)
        hunts = contains(analysis.threats[other].hunted, cell)
        share = 2 * analysis.taken.share[other][number]
        share = share if hunts else 0.0
        hunters += hunts
        threat += share
        watched += share if contains(analysis.threats[other].watched, cell) else 0.0
        lured += 0.0 if has(turn.busy[number], other) else share
    out.threat, out.watched, out.lured = threat, watched, lured
    out.hunters = hunters / 2
    out.steps = reach.steps[cell] / 4
    out.ready = out.steps <= out.move / 2
    out.enemy_distance = analysis.nearest[cell] / 4
    from_itself = distance(box, own.figures[number].cell, cell)
    out.friend_distance = (turn.apart[cell] - from_itself) / max(count_bits(own.living) - 1, 1) / 4
    describe_cell(state, box, cell, out)


@kernel
def largest_share(shares: Array[float], targets: int) -> float:
    return 4 * shares[best_of(targets, shares)] if targets else 0.0


@inlined
def relate_figures(box: Box, own: Side, turn: Turn) -> None:
    """What each own figure means to its friends."""
    left = int(own.living)
    while left:
        number, left = take_figure(left)
        origin, hunters = own.figures[number].cell, 0
        for cell in range(box.cells):
            turn.apart[cell] += distance(box, origin, cell)
        for other in range(box.most_figures):
            hunters |= int(contains(turn.analysis.threats[other].hunted, origin)) << other
        turn.hunters |= hunters
        for friend in range(MAX_FIGURES):
            turn.busy[friend] |= 0 if friend == number else hunters


@kernel
def describe_figures(state: AlephPosition, box: Box, turn: Turn) -> None:
    """Fills a blank `turn`."""
    own, analysis = state.sides[state.seat], turn.analysis
    analyse(state, box, analysis)
    relate_figures(box, own, turn)
    left = int(own.living)
    while left:
        number, left = take_figure(left)
        figure, out, reach = own.figures[number], turn.staying[number], analysis.reaches[number]
        here = 0 if has(own.struck, number) else int(reach.targets[figure.cell])
        turn.targets[number] = 0 if has(own.struck, number) else reach.all_targets
        describe_kind(box.kinds[figure.kind], figure.life, out)
        describe_danger(state, box, turn, number, natural(figure.cell), out)
        out.holder = holds_aleph(state, state.seat, number)
        out.share_here = largest_share(analysis.dealt.share[number], here)
        out.share_best = largest_share(analysis.dealt.share[number], turn.targets[number])


@kernel
def describe_attack(state: AlephPosition, box: Box, turn: Turn, number: int, target: int, out: Features) -> None:
    """L10."""
    odds = turn.analysis.dealt
    out.damage = odds.damage[number][target] / 2
    out.share = 4 * odds.share[number][target]
    out.kill = 4 * odds.kill[number][target]
    out.target_attack = box.kinds[state.sides[1 - state.seat].figures[target].kind].attack / 8
    out.target_holder = holds_aleph(state, 1 - state.seat, target)
    helpers = 0
    for friend in range(MAX_FIGURES):
        helpers += turn.targets[friend] >> target & 1
    out.helpers = (helpers - (turn.targets[number] >> target & 1)) / 2


@inlined
def describe_move(state: AlephPosition, box: Box, turn: Turn, action: int, out: Features) -> None:
    """L8, and the attack from the new cell that takes the largest share of a target's life."""
    number, cell = move_of(state, box, action)
    before = turn.staying[number]
    assign(out, before)
    describe_danger(state, box, turn, number, cell, out)
    out.threat_change = out.threat - before.threat
    out.watched_change = out.watched - before.watched
    out.lured_change = out.lured - before.lured
    out.steps_change = out.steps - before.steps
    out.friend_change = out.friend_distance - before.friend_distance
    out.unspent = not has(state.sides[state.seat].struck, number)
    targets = int(turn.analysis.reaches[number].targets[cell])
    if out.unspent and targets:
        describe_attack(state, box, turn, number, best_of(targets, turn.analysis.dealt.share[number]), out)


@kernel
def describe_end(own: Side, turn: Turn, out: Features) -> None:
    """L7. Sums and means over all own figures, where they stand."""
    alive = count_bits(own.living)
    out.hunters = count_bits(turn.hunters) / 2
    for number in range(own.count):
        figure = turn.staying[number]
        out.share_here += figure.share_here
        out.share_best += figure.share_best
        out.lured += figure.lured
        out.threat += figure.threat / alive
        out.watched += figure.watched / alive
        out.enemy_distance += figure.enemy_distance / alive
        out.friend_distance += figure.friend_distance / alive
        out.off_centre += figure.off_centre / alive


@kernel
def fill(state: AlephPosition, box: Box, actions: Array[int], out: Array[Features]) -> None:
    if state.phase != Phase.BATTLE:
        for index in range(len(actions)):
            describe_setup(state, box, actions[index], out[index])
        return
    own, turn = state.sides[state.seat], new_turn()
    describe_figures(state, box, turn)
    for index in range(len(actions)):
        action, features = actions[index], out[index]
        if within(box.actions.move, action):
            describe_move(state, box, turn, action, features)
        elif within(box.actions.attack, action):
            number = row_of(box.actions.attack, action)
            assign(features, turn.staying[number])
            features.unspent = not has(own.moved, number)
            describe_attack(state, box, turn, number, column_of(box.actions.attack, action), features)
        else:
            describe_end(own, turn, features)
