"""The action numbers, and the rule that each one calls. Each seat numbers the cells with its own camp at the bottom."""

from ludarium.authoring import Block, at, column_of, kernel, natural, row_of, within
from ludarium.games.aleph.rules.battle import attack, end_turn, move
from ludarium.games.aleph.rules.geometry import turned
from ludarium.games.aleph.rules.muster import hand_over, set_up, task_of
from ludarium.games.aleph.rules.state import AlephPosition, Box, Phase, Task
from ludarium.games.aleph.rules.turns import skip_idle_turns

# Components with fewer of these keep the spaces of the default game.
FEWEST_ARMIES, FEWEST_RECRUITS, FEWEST_FIGURES = 2, 4, 7


def blocks(box: Box) -> dict[str, Block]:
    figures, own_board = max(box.most_figures, FEWEST_FIGURES), (box.depth, box.width)
    return {
        "army": Block(max(box.armies, FEWEST_ARMIES), "L3: in the order of the components"),
        "recruit": Block(max(box.most_recruits, FEWEST_RECRUITS), "L3: the army's kinds but the commander, likewise"),
        "obstacle": Block(own_board, "L4: a cell of one's own board, by row from the back and column from the left"),
        "deploy": Block(own_board, "L6: likewise"),
        "move": Block((figures, box.cells), "L8: own figure, and a cell of the whole board, numbered likewise"),
        "attack": Block((figures, figures), "L9: own figure, and enemy figure"),
        "end": Block(1, "L7: end the turn"),
    }


@kernel
def move_action(state: AlephPosition, box: Box, number: int, cell: int) -> int:
    return at(box.actions.move, number, turned(box, state.seat, cell))


@kernel
def move_of(state: AlephPosition, box: Box, action: int) -> tuple[int, int]:
    """The figure's number and the cell that `move_action` was given."""
    number = natural(row_of(box.actions.move, action))
    return number, turned(box, state.seat, action - at(box.actions.move, number))


@kernel
def apply(state: AlephPosition, box: Box, action: int) -> None:
    actions = box.actions
    if state.phase != Phase.BATTLE:
        set_up(state, box, state.seat, action)
        if task_of(state, box, state.seat) == Task.NOTHING:
            hand_over(state, box)
    elif within(actions.move, action):
        number, cell = move_of(state, box, action)
        move(state, number, cell)
    elif within(actions.attack, action):
        attack(state, box, row_of(actions.attack, action), column_of(actions.attack, action))
    else:
        end_turn(state, box, 1)
    skip_idle_turns(state, box)
