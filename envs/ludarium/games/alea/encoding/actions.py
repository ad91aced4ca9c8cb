"""The action numbers, block by block."""

from ludarium.authoring import Block
from ludarium.games.alea.rules.placing import FORUM_HIGH, STRAIGHT_LOW
from ludarium.games.alea.rules.state import FACES, KINDS, Box


def blocks(box: Box) -> dict[str, Block]:
    return {
        "temple": Block(box.dice * FACES, "A5: the sum of the dice added, from 1"),
        "senate": Block(len(STRAIGHT_LOW), "A6: the resulting straight, by length and then by lowest face"),
        "castrum": Block((FACES, box.dice), "A7: the resulting group, by face and size"),
        "forum": Block(len(FORUM_HIGH), "A8: one die by face, then the pairs 1+4 and 2+3"),
        "latrine": Block(1, "A9"),
        "mark": Block(FACES, "A4: mark a die, by face"),
        "reroll": Block(1, "A4: re-roll the marked dice"),
        "card": Block(KINDS, "A12: the kind to keep, in the order of A19"),
        "province": Block(box.province_kinds, "A13: by colour and rising value, then the grey one"),
        "patrician": Block(box.patrician_kinds, "A14: by colour, sex (man first) and rising value"),
    }
