"""The heuristic's constants. Their names are the keys of `bot.json`, and they were tuned in self-play."""

from typing import Annotated

from ludarium.authoring import Array, Record
from ludarium.games.alea.rules.state import KINDS


class Constants(Record):
    """Values are in points. Those named "later" are scaled by how much of the game is left."""

    horizon: float  # with so many rounds to come, that scale is about 1/2
    province: float  # on top of the points that it adds at once
    province_later: float
    same_colour_later: float  # for each province of its colour already held
    grey_later: float
    patricians_in_sight: float  # for a province that could house a face-up patrician
    patrician: float
    patrician_later: float
    provinces_in_sight: float  # for a patrician without a home whom a face-up province could house
    bed_later: float
    homeless_later: float
    denial: float  # for each point that a tile would have given a rival
    cards_later: Annotated[Array[float], KINDS]
    card: float  # one not yet drawn
    card_later: float
    first_pick: float  # in the Senate
    fortuna: float  # for each point of Fortuna tiles
    token: float
    token_later: float
    # The dice still to come.
    own_pace: float  # turns left for each own die in hand
    rival_pace: float  # and for each die of the rival with the fewest
    dice_a_turn: float
    usable_die: float  # one that there will be time to place
    usable_squared: float
    last_die: float  # for ending the round
    lone_die: float  # for keeping just one
    rival_die: float
    # Entries that will overtake this one, for each die to come: by size, length, face, or dice in the bid.
    castrum_threat: Annotated[Array[float], 5]
    senate_threat: Annotated[Array[float], 6]
    forum_threat: Annotated[Array[float], 6]
    temple_threat: Annotated[Array[float], 5]
    temple_height: float  # how much safer a bid of high faces is
    doubt: float  # the variance of the number of such entries, over its mean
    slip: float  # how far down the ranked tiles each better entry pushes this one
    castrum_growth: float  # for each die in hand, up to three, that could add to an entry
    senate_growth: float
    temple_growth: float
    # The others' prizes count against this seat.
    rival_province: float
    rival_patrician: float
    rival_card: float
    rival_fortuna: float
    rival_lead: float  # how much more a leader's count, for each point of its lead
    # What a re-roll must gain.
    reroll: float
    reroll_later: float
    reroll_odd: float  # with an odd number of tokens
    reroll_plenty: float  # for each token, up to six
