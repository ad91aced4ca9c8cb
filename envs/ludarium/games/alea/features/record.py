"""The features of one action."""

from typing import Annotated

from ludarium.authoring import Record


class Features(Record):
    """A prize is "due" if it is won were the round to end after the action. It is "held" if it still is at the end."""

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
