"""The action numbers and the observation, block by block. Each seat sees the board with its own camp at the bottom."""

from ludarium.authoring import Block
from ludarium.games.aleph.state import DISTANCES_SHOWN, SEATS, Box, Phase, Task

# Components with fewer of these keep the spaces of the default game.
FEWEST_ARMIES, FEWEST_RECRUITS, FEWEST_FIGURES = 2, 4, 7


def actions(box: Box) -> dict[str, Block]:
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


def observation(box: Box) -> dict[str, Block]:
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
