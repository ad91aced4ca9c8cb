"""The action numbers and the observation, block by block."""

from ludarium.authoring import Block
from ludarium.games.alea.placing import FORUM_HIGH, STRAIGHT_LOW
from ludarium.games.alea.state import COLOURS, FACES, KINDS, MAX_COUNT, Box, Phase

ROUNDS_SHOWN = 6
FEWEST_COLUMNS_SHOWN = 7  # so that the variant, which has fewer columns, keeps the observation's size


def actions(box: Box) -> dict[str, Block]:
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


def observation(box: Box) -> dict[str, Block]:
    players, columns = box.num_players, max(box.columns, FEWEST_COLUMNS_SHOWN)
    return {
        "rules": Block(4, "whether there is a Temple; equal turns; Senate winners / 2; Forum columns / 8"),
        "phase": Block(len(Phase), "one-hot: place, mark, keep a card, take a province, take a patrician"),
        "rounds_left": Block(ROUNDS_SHOWN + 1, "rounds after this one / 6; then one-hot, from 0 to 5 or more"),
        "closing": Block(1, "with equal turns: someone has placed their last die"),
        "to_move": Block(players, "one-hot: who decides"),
        "starter": Block(players, "one-hot: who started this round"),
        "roll": Block(FACES, "dice just rolled, by face, / 2"),
        "marked": Block(FACES, "dice marked for a re-roll, by face, / 2"),
        "hand": Block((players, box.dice), "1 for each die in hand"),
        "latrine": Block(players, "dice in the Latrine / 4"),
        "tokens": Block((players, 2), "tokens / 8; whether their number is odd"),
        "temple": Block((players, 4), "dice / 4; their sum / 12; whether it is the top bid; tiles drawn / 4"),
        "straights": Block((players, FACES), "1 for each face of the straight"),
        "groups": Block((players, FACES), "the size of the Castrum group of each face / 2"),
        "forum_faces": Block(columns, "from the left, each die's face / 6"),
        "forum_owners": Block((columns, players), "one-hot: each die's owner"),
        "prizes": Block((players, 3), "cards, provinces / 2 and patricians / 2 due if the round ended now"),
        "fortuna_drawn": Block(MAX_COUNT, "own tiles of this round, by rising value, / 2"),
        "fortuna_unseen": Block(MAX_COUNT, "tiles in the supply or drawn by others, by rising value, / 16"),
        "fortuna_kept": Block(players, "tiles kept / 4"),
        "provinces_offered": Block(box.province_kinds, "face-up provinces, numbered as the actions are"),
        "patricians_offered": Block(box.patrician_kinds, "face-up patricians, likewise"),
        "offer_values": Block(2, "the total value of the face-up provinces, and of the patricians, / 8"),
        "provinces_to_come": Block(box.province_kinds, "provinces not yet drawn"),
        "patricians_to_come": Block(box.patrician_kinds, "patricians not yet drawn"),
        "provinces": Block((players, COLOURS + 1), "province tiles held, by colour and then grey"),
        "patricians": Block((players, box.patrician_kinds), "patricians held"),
        "housing": Block(
            (players, 4),
            "provinces / 4; empty ones / 2; empty beds / 4; value without a home / 4; for the others, without cards",
        ),
        "cards_offered": Block(KINDS, "the Senate cards that this seat is choosing from"),
        "cards": Block(KINDS, "own Senate cards"),
        "cards_gone": Block(KINDS, "cards that this seat knows to have left the game"),
        "cards_passed": Block((players - 1, KINDS), "1/2 for each card that this seat passed to each other seat"),
        "card_counts": Block(players, "Senate cards held / 4"),
        "scores": Block(players, "own score so far / 32; then each other's lead over it, without their cards, / 16"),
    }
