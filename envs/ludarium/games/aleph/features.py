"""The action features. Each figure is first described where it stands, and its actions start from that."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, column_of, kernel, row_of, scratch, within
from ludarium.games.aleph.analysis.distances import count_bits, distance, nearest, off_centre, pattern_size
from ludarium.games.aleph.analysis.odds import best_of
from ludarium.games.aleph.analysis.reach import Analysis, analyse
from ludarium.games.aleph.encoding.actions import move_of
from ludarium.games.aleph.rules.geometry import OFF_BOARD, turned
from ludarium.games.aleph.rules.muster import holds_aleph, recruit_kind
from ludarium.games.aleph.rules.state import COMMANDER, MAX_FIGURES, MAX_KINDS, AlephPosition, Box, Kind, Phase, Side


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


new_turn = scratch(Turn)


@kernel
def describe_kind(kind: Kind, life: int, out: Features) -> None:
    out.life, out.attack, out.defence, out.move = life / 8, kind.attack / 8, kind.defence / 2, kind.move / 2
    out.reach = pattern_size(kind.pattern) / 16


@kernel
def describe_cell(state: AlephPosition, box: Box, number: int, cell: int, out: Features) -> None:
    """Where a cell lies on the board, and among the own figures other than this one."""
    own = state.sides[state.seat]
    friends = total = 0
    for friend in range(own.count):
        if friend != number and own.figures[friend].cell != OFF_BOARD:
            friends += 1
            total += distance(box, cell, own.figures[friend].cell)
    out.friend_distance = total / max(friends, 1) / 4
    out.row = box.row[turned(box, state.seat, cell)] / 4
    out.off_centre = off_centre(box, cell) / 4


@kernel
def describe_setup(state: AlephPosition, box: Box, action: int, out: Features) -> None:
    """L3, L4 and L6."""
    actions, own = box.actions, state.sides[state.seat]
    if within(actions.obstacle, action):
        describe_cell(state, box, NOBODY, turned(box, state.seat, action - actions.obstacle.start), out)
    elif within(actions.deploy, action):
        figure = own.figures[own.deployed]
        describe_kind(box.kinds[figure.kind], figure.life, out)
        describe_cell(state, box, NOBODY, turned(box, state.seat, action - actions.deploy.start), out)
        out.holder = holds_aleph(state, state.seat, own.deployed)
    else:
        commander = (action - actions.army.start) * MAX_KINDS + COMMANDER
        kind = box.kinds[commander if within(actions.army, action) else recruit_kind(own, box, action)]
        describe_kind(kind, kind.life, out)
        out.cost = kind.cost / 8


@kernel
def describe_danger(state: AlephPosition, box: Box, turn: Turn, number: int, cell: int, out: Features) -> None:
    """What it means for a figure to end the turn on a cell."""
    analysis, enemy = turn.analysis, state.sides[1 - state.seat]
    hunters, watchers = int(analysis.hunters[cell]), int(analysis.watchers[cell])
    threat = watched = lured = 0.0
    for other in range(enemy.count if hunters else 0):
        share = 2 * analysis.taken.share[other][number] * (hunters >> other & 1)
        threat += share
        watched += share * (watchers >> other & 1)
        lured += share * (~turn.busy[number] >> other & 1)
    out.threat, out.watched, out.lured = threat, watched, lured
    out.hunters = count_bits(hunters) / 2
    out.steps = analysis.reaches[number].steps[cell] / 4
    out.ready = out.steps <= out.move / 2
    out.enemy_distance = nearest(box, enemy, cell) / 4
    describe_cell(state, box, number, cell, out)


@kernel
def largest_share(shares: Array[float], targets: int) -> float:
    return 4 * shares[best_of(targets, shares)] if targets else 0.0


@kernel
def describe_figures(state: AlephPosition, box: Box, actions: Array[int], turn: Turn) -> None:
    """Fills a blank `turn`."""
    own, analysis = state.sides[state.seat], turn.analysis
    analyse(state, box, analysis)
    for action in actions:
        if within(box.actions.move, action):
            number, cell = move_of(state, box, action)
            turn.targets[number] |= analysis.reaches[number].targets[cell]
    for number in range(own.count):
        figure, out = own.figures[number], turn.staying[number]
        if figure.life == 0:
            continue
        for friend in range(own.count):
            if friend != number and own.figures[friend].life:
                turn.busy[number] |= analysis.hunters[own.figures[friend].cell]
        here = 0 if figure.struck else int(analysis.reaches[number].targets[figure.cell])
        turn.targets[number] = 0 if figure.struck else turn.targets[number] | here
        describe_kind(box.kinds[figure.kind], figure.life, out)
        describe_danger(state, box, turn, number, figure.cell, out)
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
    for friend in range(state.sides[state.seat].count):
        if friend != number:
            out.helpers += (turn.targets[friend] >> target & 1) / 2


@kernel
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
    out.unspent = not state.sides[state.seat].figures[number].struck
    targets = int(turn.analysis.reaches[number].targets[cell])
    if out.unspent and targets:
        describe_attack(state, box, turn, number, best_of(targets, turn.analysis.dealt.share[number]), out)


@kernel
def describe_end(own: Side, turn: Turn, out: Features) -> None:
    """L7. Sums and means over all own figures, where they stand."""
    alive = hunters = 0
    for number in range(own.count):
        if own.figures[number].life:
            alive += 1
            hunters |= int(turn.analysis.hunters[own.figures[number].cell])
    out.hunters = count_bits(hunters) / 2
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
    describe_figures(state, box, actions, turn)
    for index in range(len(actions)):
        action, features = actions[index], out[index]
        if within(box.actions.move, action):
            describe_move(state, box, turn, action, features)
        elif within(box.actions.attack, action):
            number = row_of(box.actions.attack, action)
            assign(features, turn.staying[number])
            features.unspent = not own.figures[number].moved
            describe_attack(state, box, turn, number, column_of(box.actions.attack, action), features)
        else:
            describe_end(own, turn, features)
