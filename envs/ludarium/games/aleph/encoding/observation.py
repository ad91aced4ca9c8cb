"""What one seat knows, as numbers."""

import math

from ludarium.authoring import OVER, Array, Block, at, count_bits, inlined, kernel, natural
from ludarium.games.aleph.encoding.actions import FEWEST_ARMIES, FEWEST_FIGURES
from ludarium.games.aleph.rules.cells import load
from ludarium.games.aleph.rules.geometry import OFF_BOARD, mark, turned
from ludarium.games.aleph.rules.muster import task_of
from ludarium.games.aleph.rules.state import DISTANCES_SHOWN, SEATS, AlephPosition, Box, Phase, Task, take_figure


def blocks(box: Box) -> dict[str, Block]:
    figures = max(box.most_figures, FEWEST_FIGURES)
    return {
        "rules": Block(2, "whether the holder wins at the turn limit; camp rows / 4"),
        "phase": Block(len(Phase), "one-hot: muster, deployment, battle"),
        "to_move": Block(SEATS, "one-hot: who decides"),
        "task": Block(Task.NOTHING, "one-hot, when this seat decides in the set-up: army, recruit, obstacle, deploy"),
        "to_muster": Block(2, "own points left to spend / 32; own obstacles left to place / 4"),
        "armies": Block((SEATS, max(box.armies, FEWEST_ARMIES)), "one-hot: each side's army"),
        "defender": Block(SEATS, "one-hot: who holds the Aleph"),
        "turns_left": Block(SEATS, "turns left, the current one included, / 40"),
        "totals": Block(
            (SEATS, 4), "figures / 4; their life / 32; their attack / 32; the root of their life x defence / 8"
        ),
        "figures": Block(
            (SEATS, figures, 7),
            "commander first, then as recruited: alive; on the board; column / 8; row / 8; holds the Aleph; "
            "has moved in this turn; has attacked in it",
        ),
        "values": Block((SEATS, figures, 4), "life left / 16; attack / 16; defence / 4; move / 4"),
        "patterns": Block(
            (SEATS, figures, 2 * DISTANCES_SHOWN),
            "straight, then diagonal: whether it reaches distance 1, 2, 3; 1 for distance 4 + 1/2 for 5 + 1/4 for 6...",
        ),
        "obstacles": Block((2 * box.depth, box.width), "1 for each obstacle, by row and column"),
    }


@kernel
def turns_left(state: AlephPosition, box: Box, seat: int) -> int:
    """The current one included."""
    if state.seat == OVER:
        return 0
    return (2 * box.turn_limit - state.turn + (seat == state.seat)) // 2


@inlined
def observe_side(state: AlephPosition, box: Box, seat: int, place: int, out: Array[float]) -> None:
    """The figures of this seat (place 0) or of the other (place 1), once its army is known."""
    layout, owner = box.layout, natural(seat ^ place)
    side, cells_shown = state.sides[owner], place == 0 or state.phase == Phase.BATTLE
    left = int(side.living)
    life = attack = toughness = 0
    while left:
        number, left = take_figure(left)
        figure = side.figures[number]
        kind = box.kinds[natural(figure.kind)]
        entries, values = at(layout.figures, place, number), at(layout.values, place, number)
        out[entries], out[entries + 5], out[entries + 6] = 1, side.moved >> number & 1, side.struck >> number & 1
        if cells_shown and figure.cell != OFF_BOARD:
            cell = 2 * turned(box, seat, figure.cell)
            out[entries + 1], out[entries + 2], out[entries + 3] = 1, box.cell_shown[cell], box.cell_shown[cell + 1]
        out[values] = figure.life / 16
        for index in range(3):
            out[values + 1 + index] = kind.values_shown[index]
        pattern = at(layout.patterns, place, number)
        for index in range(2 * DISTANCES_SHOWN):
            out[pattern + index] = kind.pattern_shown[index]
        life, attack = life + figure.life, attack + kind.attack
        toughness += figure.life * kind.defence
    if owner == state.defender:
        out[at(layout.figures, place, state.holder, 4)] = 1
    totals = at(layout.totals, place)
    out[totals], out[totals + 1] = count_bits(side.living) / 4, life / 32
    out[totals + 2], out[totals + 3] = attack / 32, math.sqrt(toughness) / 8
    out[at(layout.armies, place, side.army)] = side.count > 0


@inlined
def observe_obstacles(state: AlephPosition, box: Box, seat: int, out: Array[float]) -> None:
    start = box.layout.obstacles.start
    mark(box, load(state.obstacles), seat, out, start, 1)
    if state.phase == Phase.MUSTER:  # L2
        for cell in range(box.cells // 2, box.cells):
            out[natural(start + cell)] = 0


@inlined
def observe(state: AlephPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout, own = box.layout, state.sides[seat]
    out[at(layout.rules, 0)], out[at(layout.rules, 1)] = box.holder_wins, box.camp_cells / box.width / 4
    out[at(layout.phase, state.phase)] = 1
    if state.seat != OVER:
        out[at(layout.to_move, state.seat ^ seat)] = 1
    if state.phase != Phase.BATTLE and state.seat == seat:
        out[at(layout.task, task_of(state, box, seat))] = 1
    if state.phase == Phase.MUSTER:
        out[at(layout.to_muster, 0)] = (own.points if own.count else box.army_points) / 32
        out[at(layout.to_muster, 1)] = (box.obstacles - own.obstacles) / 4
    else:
        out[at(layout.defender, state.defender ^ seat)] = 1
    for place in range(2):
        out[at(layout.turns_left, place)] = turns_left(state, box, seat ^ place) / 40
        if place == 0 or state.phase != Phase.MUSTER:
            observe_side(state, box, seat, place, out)
    observe_obstacles(state, box, seat, out)
