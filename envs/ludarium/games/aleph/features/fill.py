"""What each legal action would do, as far as its seat can work that out."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, column_of, kernel, row_of, scratch, within
from ludarium.games.aleph.analysis import (
    Outlook,
    Survey,
    distance,
    nearest,
    new_survey,
    off_centre,
    pattern_size,
    take_survey,
)
from ludarium.games.aleph.features.record import Features
from ludarium.games.aleph.rules.geometry import turned
from ludarium.games.aleph.rules.muster import recruit_kind
from ludarium.games.aleph.rules.state import (
    COMMANDER,
    MAX_FIGURES,
    MAX_KINDS,
    OFF_BOARD,
    AlephPosition,
    Box,
    Kind,
    Phase,
    Side,
)


class Chances(Record):
    """By own figure."""

    stays: Annotated[Array[Features], MAX_FIGURES]  # its features, were it to stay where it is
    targets: Annotated[Array[int], MAX_FIGURES]  # all that it can still attack in this turn
    others_hunters: Annotated[Array[int], MAX_FIGURES]  # the enemies that threaten its friends


new_chances = scratch(Chances)


@kernel
def count_bits(figures: int) -> int:
    count = 0
    for number in range(MAX_FIGURES):
        count += figures >> number & 1
    return count


@kernel
def describe_kind(kind: Kind, life: int, out: Features) -> None:
    out.life, out.attack, out.defence, out.move = life / 8, kind.attack / 8, kind.defence / 2, kind.move / 2
    out.reach = pattern_size(kind.pattern) / 16


@kernel
def describe_cell(state: AlephPosition, box: Box, number: int, cell: int, out: Features) -> None:
    own, friends, total = state.sides[state.seat], 0, 0
    for friend in range(own.count):
        if friend != number and own.figures[friend].cell != OFF_BOARD:
            friends, total = friends + 1, total + distance(box, cell, own.figures[friend].cell)
    out.friend_distance = total / max(friends, 1) / 4
    out.row, out.off_centre = box.row[turned(box, state.seat, cell)] / 4, off_centre(box, cell) / 4


@kernel
def describe_setup(state: AlephPosition, box: Box, action: int, out: Features) -> None:
    actions, own = box.actions, state.sides[state.seat]
    if within(actions.obstacle, action):
        describe_cell(state, box, NOBODY, turned(box, state.seat, action - actions.obstacle.start), out)
    elif within(actions.deploy, action):
        figure = own.figures[own.deployed]
        describe_kind(box.kinds[figure.kind], figure.life, out)
        describe_cell(state, box, NOBODY, turned(box, state.seat, action - actions.deploy.start), out)
        out.holder = state.defender == state.seat and own.deployed == COMMANDER
    else:
        commander = (action - actions.army.start) * MAX_KINDS + COMMANDER
        kind = box.kinds[commander if within(actions.army, action) else recruit_kind(own, box, action)]
        describe_kind(kind, kind.life, out)
        out.cost = kind.cost / 8


@kernel
def describe_place(
    state: AlephPosition, box: Box, survey: Survey, number: int, cell: int, busy: int, out: Features
) -> None:
    """What it means for a figure to end the turn on a cell. `busy` are the enemies that threaten its friends."""
    outlook, enemy = survey.outlooks[number], state.sides[1 - state.seat]
    hunters, watchers = int(survey.hunters.on[cell]), int(survey.watchers.on[cell])
    threat = watched = lured = 0.0
    for other in range(enemy.count):
        share = 2 * outlook.duels[other].taken.share * (hunters >> other & 1)
        threat += share
        watched += share * (watchers >> other & 1)
        lured += share * (~busy >> other & 1)
    out.threat, out.watched, out.lured, out.hunters = threat, watched, lured, count_bits(hunters) / 2
    out.steps = outlook.steps.on[cell] / 4
    out.ready = out.steps <= out.move / 2
    out.enemy_distance = nearest(box, enemy, cell) / 4
    describe_cell(state, box, number, cell, out)


@kernel
def weakest(outlook: Outlook, enemy: Side, targets: int) -> int:
    """The one of these enemies that would lose the largest share of its life, or `NOBODY`."""
    best, most = NOBODY, -1.0
    for other in range(enemy.count):
        if targets >> other & 1 and outlook.duels[other].dealt.share > most:
            best, most = other, outlook.duels[other].dealt.share
    return best


@kernel
def largest_share(outlook: Outlook, enemy: Side, targets: int) -> float:
    return 4 * outlook.duels[weakest(outlook, enemy, targets)].dealt.share if targets else 0.0


@kernel
def describe_attack(
    state: AlephPosition, box: Box, survey: Survey, chances: Chances, number: int, target: int, out: Features
) -> None:
    odds = survey.outlooks[number].duels[target].dealt
    out.damage, out.share, out.kill = odds.damage / 2, 4 * odds.share, 4 * odds.kill
    out.target_attack = box.kinds[state.sides[1 - state.seat].figures[target].kind].attack / 8
    out.target_holder = state.defender != state.seat and state.holder == target
    for friend in range(state.sides[state.seat].count):
        if friend != number:
            out.helpers += (chances.targets[friend] >> target & 1) / 2


@kernel
def weigh_chances(state: AlephPosition, box: Box, survey: Survey, actions: Array[int], chances: Chances) -> None:
    own, enemy, moves = state.sides[state.seat], state.sides[1 - state.seat], box.actions.move
    for action in actions:
        if within(moves, action):
            number, cell = row_of(moves, action), turned(box, state.seat, column_of(moves, action))
            chances.targets[number] |= survey.outlooks[number].targets.on[cell]
    for number in range(own.count):
        figure, outlook, stay = own.figures[number], survey.outlooks[number], chances.stays[number]
        if figure.life == 0:
            continue
        for friend in range(own.count):
            if friend != number and own.figures[friend].life:
                chances.others_hunters[number] |= survey.hunters.on[own.figures[friend].cell]
        here = 0 if figure.struck else int(outlook.targets.on[figure.cell])
        chances.targets[number] = 0 if figure.struck else chances.targets[number] | here
        describe_kind(box.kinds[figure.kind], figure.life, stay)
        describe_place(state, box, survey, number, figure.cell, chances.others_hunters[number], stay)
        stay.holder = state.defender == state.seat and state.holder == number
        stay.share_here = largest_share(outlook, enemy, here)
        stay.share_best = largest_share(outlook, enemy, chances.targets[number])


@kernel
def describe_move(state: AlephPosition, box: Box, survey: Survey, chances: Chances, action: int, out: Features) -> None:
    number, cell = row_of(box.actions.move, action), turned(box, state.seat, column_of(box.actions.move, action))
    stay, outlook = chances.stays[number], survey.outlooks[number]
    assign(out, stay)
    describe_place(state, box, survey, number, cell, chances.others_hunters[number], out)
    out.threat_change, out.watched_change = out.threat - stay.threat, out.watched - stay.watched
    out.lured_change, out.steps_change = out.lured - stay.lured, out.steps - stay.steps
    out.friend_change = out.friend_distance - stay.friend_distance
    out.unspent = not state.sides[state.seat].figures[number].struck
    if out.unspent and outlook.targets.on[cell]:
        target = weakest(outlook, state.sides[1 - state.seat], int(outlook.targets.on[cell]))
        describe_attack(state, box, survey, chances, number, target, out)


@kernel
def describe_end(state: AlephPosition, survey: Survey, chances: Chances, out: Features) -> None:
    own, alive, hunters = state.sides[state.seat], 0, 0
    for number in range(own.count):
        if own.figures[number].life:
            alive, hunters = alive + 1, hunters | int(survey.hunters.on[own.figures[number].cell])
    out.hunters = count_bits(hunters) / 2
    for number in range(own.count):
        stay = chances.stays[number]
        out.share_here += stay.share_here
        out.share_best += stay.share_best
        out.lured += stay.lured
        out.threat += stay.threat / alive
        out.watched += stay.watched / alive
        out.enemy_distance += stay.enemy_distance / alive
        out.friend_distance += stay.friend_distance / alive
        out.off_centre += stay.off_centre / alive


@kernel
def fill(state: AlephPosition, box: Box, actions: Array[int], out: Array[Features]) -> None:
    if state.phase != Phase.BATTLE:
        for index in range(len(actions)):
            describe_setup(state, box, actions[index], out[index])
        return
    survey, chances, own = new_survey(), new_chances(), state.sides[state.seat]
    take_survey(state, box, survey)
    weigh_chances(state, box, survey, actions, chances)
    for index in range(len(actions)):
        action, features = actions[index], out[index]
        if within(box.actions.move, action):
            describe_move(state, box, survey, chances, action, features)
        elif within(box.actions.attack, action):
            number = row_of(box.actions.attack, action)
            assign(features, chances.stays[number])
            features.unspent = not own.figures[number].moved
            describe_attack(state, box, survey, chances, number, column_of(box.actions.attack, action), features)
        else:
            describe_end(state, survey, chances, features)
