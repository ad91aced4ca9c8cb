"""The action numbers, block by block. Each seat sees the board with its own camp at the bottom."""

from ludarium.authoring import Block
from ludarium.games.aleph.rules.state import Box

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
