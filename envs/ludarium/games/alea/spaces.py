"""The action numbers and the observation, block by block, and the action features."""

from typing import Annotated

from ludarium.authoring import Block, Record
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


class Features(Record):
    """What is "due" is won if the round ends after the action (`draft.py`). `threats.py` has the chances to hold."""

    dice_spent: Annotated[float, "dice placed / 2"]
    dice_left: Annotated[float, "dice left in hand or, when marking, left unmarked, / 4"]
    last_die: Annotated[float, "whether it places the last die"]
    height: Annotated[float, "the highest face placed, the face marked, or the Temple's sum per die, / 6"]
    size: Annotated[float, "the dice in the resulting bid, straight or group / 2"]
    rank: Annotated[float, "how many would be ahead of it in its building / 4"]
    room: Annotated[float, "how many more could pass it before it wins nothing / 4"]
    prizes: Annotated[float, "the prizes that it adds for this seat, were the round to end"]
    displaces: Annotated[float, "the prizes that it takes from others"]
    points: Annotated[float, "the points of the pick, of the tile due to that rank, or of Fortuna on average, / 4"]
    rival_points: Annotated[float, "the most that this tile would give another seat, Senate cards aside, / 4"]
    beds: Annotated[float, "the change in empty beds / 2"]
    homeless: Annotated[float, "the change in the value of patricians without a home / 4"]
    set_kept: Annotated[float, "the largest set of one face that stays unmarked / 2"]
    run_kept: Annotated[float, "the longest straight that stays unmarked / 2"]
    fewest_dice: Annotated[float, "for placing and marking: the fewest dice in another seat's hand / 4"]
    rival_dice: Annotated[float, "for placing and marking: the mean of the other seats' dice in hand / 4"]
    rounds_left: Annotated[float, "rounds after this one / 4"]
    tokens: Annotated[float, "own tokens / 4"]
    throws: Annotated[float, "the throws that the others have left in this round / 4"]
    due_points: Annotated[float, "the points that its tiles, this pick's included, add if the round ends now, / 4"]
    due_beds: Annotated[float, "their change in empty beds / 2"]
    due_homeless: Annotated[float, "their change in the value of patricians without a home / 4"]
    due_provinces: Annotated[float, "how many of them are provinces"]
    due_patricians: Annotated[float, "how many are patricians"]
    due_card: Annotated[float, "whether a Senate card is due to it"]
    due_fortuna: Annotated[float, "the points of the Fortuna tiles due to it, on average, / 4"]
    held_province_points: Annotated[float, "the points of its provinces, each times its chance to hold, / 4"]
    held_patrician_points: Annotated[float, "the same for its patricians"]
    held_provinces: Annotated[float, "the sum of its groups' chances to hold a prize"]
    held_patricians: Annotated[float, "the same for its dice in the Forum"]
    held_card: Annotated[float, "its straight's chance to hold a prize"]
    held_fortuna: Annotated[float, "`due_fortuna`, with the second tile times the bid's chance to stay on top"]
    held_tokens: Annotated[float, "its placed dice that earn tokens, on average, / 4"]
    group_holds: Annotated[float, "for marking: the best chance to hold of a group that the unmarked dice can make"]
    die_holds: Annotated[float, "the same for a die in the Forum"]
    straight_holds: Annotated[float, "the same for a straight"]
    others_due_points: Annotated[float, "the points of all tiles due to other seats / 8"]
    others_held_points: Annotated[float, "the same, each times its chance to hold"]
    others_held_provinces: Annotated[float, "the sum of the others' `held_provinces` / 2"]
    others_held_patricians: Annotated[float, "likewise"]
    others_held_cards: Annotated[float, "the sum of the others' `held_card`"]
    others_held_bid: Annotated[float, "the chance that another seat's bid of two dice or more stays on top"]
    rivalry: Annotated[float, "the others' held points, a card as 4, each times its owner's open lead over them, / 64"]
