"""Alea's two records: the box, which holds the components, and the position."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Position, Record, Setup, Small, Span

MAX_PLAYERS = 5
MAX_COUNT = 12  # of dice, rounds, columns, and items in a list
FACES = 6
BY_FACE = FACES + 1  # arrays indexed by a die's face leave index 0 unused
COLOURS = 6
GREY = COLOURS
MAN, WOMAN = 0, 1
MAX_GREY = 8
MAX_PROVINCES = COLOURS * MAX_COUNT + MAX_GREY
MAX_PATRICIANS = COLOURS * 2 * MAX_COUNT
CARDS_DRAWN = 3
MAX_GROUPS = 32  # more than all players can have in the Castrum
HALF = MAX_COUNT // 2  # of the ranks of patricians

Short = Annotated[int, np.int16]

TILE_STREAM, CARD_STREAM, FORTUNA_STREAM, DICE_STREAM = range(4)  # seat s rolls from DICE_STREAM + s


class Phase(IntEnum):
    PLACE = 0
    MARK = 1
    SENATE = 2
    CASTRUM = 3
    FORUM = 4


class Card(IntEnum):
    COLONY = 0
    MANDATE_MEN = 1
    MANDATE_WOMEN = 2
    CONQUEST = 3
    EXPANSE = 4
    STRONGHOLD = 5
    CENSUS = 6
    DYNASTY = 7
    MARRIAGE = 8
    PIETY = 9
    THRIFT = 10
    ORATORY = 11
    TRIUMPH = 12


KINDS = len(Card)


class EventKind(IntEnum):
    """The kinds of event, and the values of each."""

    ROUND = 0  # number
    PROVINCE_LAID = 1  # tile
    PATRICIAN_LAID = 2  # tile
    ROLL = 3  # four bits for each face, from 1 up: how many dice show it
    ACTION = 4  # action; all but keeping a card
    FORTUNA_DRAWN = 5  # value; secret
    PUSHED_OUT = 6  # face
    FORTUNA_KEPT = 7  # value
    CARD_SEEN = 8  # kind; secret
    CARD_KEPT = 9  # kind; secret
    CARD_TAKEN = 10
    TOKENS = 11  # tokens earned
    CARD_REVEALED = 12  # kind


class Actions(Record):
    temple: Span
    senate: Span
    castrum: Span
    forum: Span
    latrine: Span
    mark: Span
    reroll: Span
    card: Span
    province: Span
    patrician: Span


class Layout(Record):
    rules: Span
    phase: Span
    rounds_left: Span
    closing: Span
    to_move: Span
    starter: Span
    roll: Span
    marked: Span
    hand: Span
    latrine: Span
    tokens: Span
    temple: Span
    straights: Span
    groups: Span
    forum_faces: Span
    forum_owners: Span
    prizes: Span
    fortuna_drawn: Span
    fortuna_unseen: Span
    fortuna_kept: Span
    provinces_offered: Span
    patricians_offered: Span
    offer_values: Span
    provinces_to_come: Span
    patricians_to_come: Span
    provinces: Span
    patricians: Span
    housing: Span
    cards_offered: Span
    cards: Span
    cards_gone: Span
    cards_passed: Span
    card_counts: Span
    scores: Span


class Box(Setup):
    """A province's number is colour x ranks + rank, then the grey one; a patrician's (colour x 2 + sex) x ranks + rank.

    Ranks and kinds of Fortuna tile rise with value. A patrician's sort is colour x 2 + sex.
    """

    dice: int
    rounds: int
    columns: int
    has_temple: bool
    equal_turns: bool
    senate_winners: int
    province_ranks: int
    province_kinds: int
    province_tiles: Annotated[Array[int], MAX_PROVINCES]
    province_colour: Annotated[Array[int], MAX_PROVINCES]
    province_value: Annotated[Array[int], MAX_PROVINCES]
    patrician_ranks: int
    patrician_kinds: int
    patrician_value: Annotated[Array[int], MAX_COUNT]  # by rank
    patrician_sort: Annotated[Array[Short], MAX_PATRICIANS]
    patrician_rank: Annotated[Array[Short], MAX_PATRICIANS]
    # [lower or upper half of the ranks][n][one bit for each rank held]: see `scoring.nth_value`
    nth_values: Annotated[Array[Annotated[Array[Annotated[Array[Small], 1 << HALF]], HALF + 2]], 2]
    fortuna_kinds: int
    fortuna_tiles: Annotated[Array[int], MAX_COUNT]
    fortuna_value: Annotated[Array[int], MAX_COUNT]
    senate_cards: Annotated[Array[int], KINDS]
    actions: Actions
    layout: Layout


class Housing(Record):
    """The outcome of A17 and A18."""

    provinces: int
    occupied: int
    housed: int
    housed_value: int
    homeless_value: int


class Estate(Record):
    """All that a player's score depends on."""

    provinces: Annotated[Array[Short], COLOURS + 1]  # tiles by colour, then grey
    patricians: Annotated[Array[Short], COLOURS * 2]  # by sort: one bit for each rank held
    cards: Annotated[Array[Short], KINDS]
    fortuna_tiles: int
    fortuna_points: int
    tokens: int
    # Tallies of the tiles, which `add_province` and `add_patrician` keep.
    province_points: int
    at_home: Housing  # with no cards, and the grey provinces left empty
    colours: Short  # of provinces
    most_provinces: Short  # of one colour
    patrician_count: Short
    most_patricians: Short  # of one colour
    couples: Short  # colours with a man and a woman


class Player(Record):
    hand: int
    latrine: int
    temple_dice: int
    temple_sum: int
    straight_low: int
    straight_length: int
    points: int  # the score, less what tokens give
    open_points: int  # the same without Senate cards, as the others see it
    card_count: int
    tiles_drawn: int  # this round's Fortuna tiles
    housing: Housing
    open_housing: Housing  # without Senate cards
    estate: Estate
    groups: Annotated[Array[Small], BY_FACE]
    drawn: Annotated[Array[Small], MAX_COUNT]  # the same by kind, which is secret


class Sitting(Record):
    """One round's Senate: who picked first and second (or `NOBODY`), and the cards.

    `cards[0]` is the first's once `picks` is 1, and `cards[1]` the second's once it is 2. The rest are in rising order.
    """

    first: Small
    second: Small
    picks: Small
    cards: Annotated[Array[Small], CARDS_DRAWN]


class Castrum(Record):
    """All players' groups, from the best down, and then zeros."""

    count: int
    strengths: Annotated[Array[Small], MAX_GROUPS]
    owners: Annotated[Array[Small], MAX_GROUPS]
    sizes: Annotated[Array[Short], BY_FACE]  # while dice are placed: one bit for the size of each group, from 1


class Forum(Record):
    count: int
    faces: Annotated[Array[Small], MAX_COUNT + 1]
    owners: Annotated[Array[Small], MAX_COUNT + 1]


class Offer(Record):
    """The face-up tiles of one sort."""

    count: int
    tiles: Annotated[Array[Short], MAX_COUNT]


class AleaPosition(Position):
    phase: Phase
    round: int  # from 0
    starter: int
    closing: bool  # with equal turns: someone has placed their last die
    top_bidder: int
    roll: Annotated[Array[int], BY_FACE]
    marked: Annotated[Array[int], BY_FACE]
    castrum: Castrum
    forum: Forum
    provinces: Offer
    patricians: Offer
    province_supply: Annotated[Array[Small], MAX_PROVINCES]
    patrician_supply: Annotated[Array[Small], MAX_PATRICIANS]
    # By tile: 1 + the seat that took it, or 0. Identical provinces take the numbers from their shared one on.
    province_owners: Annotated[Array[Small], MAX_PROVINCES]
    patrician_owners: Annotated[Array[Small], MAX_PATRICIANS]
    fortuna_supply: Annotated[Array[Short], MAX_COUNT]
    deck: Annotated[Array[Short], KINDS]
    num_sittings: int
    sittings: Annotated[Array[Sitting], MAX_COUNT]
    players: Annotated[Array[Player], MAX_PLAYERS]
