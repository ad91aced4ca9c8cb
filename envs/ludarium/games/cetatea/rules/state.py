"""Cetatea's two records: the box, which holds the components, and the position.

Cards, traps, gates, treasures and the time map's places are numbered from 0, in the rising order of their values,
squares or labels. A hand is a set of bits, one for each such number.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Position, Record, Setup, Small, Span

MAX_PLAYERS = 6
MAX_SQUARES = 100
MAX_PLACES = 64
MAX_GATES = 8
MAX_CARDS = 12
MAX_TRAPS = 30
MAX_STEPS = 12
MOVES_AHEAD = 6
FACES = 6

Double = Annotated[float, np.float64]
Bits = Annotated[int, np.int64]
"""A set of places or of treasures. Place 63 makes it negative, so `count_bits` says when a loop over places ends."""

NONE = -1
"""In place of a card, a gate, a trap or a treasure."""
LYING, SAVED = -1, -2
"""Where a treasure is when no seat carries it."""

TRAP_STREAM, CARD_STREAM, LEADER_STREAM, DICE_STREAM = range(4)


class Phase(IntEnum):
    """What comes next. A position rests only on a decision, or at the end."""

    ATTACK = 0
    MARCH = 1
    LAY = 2  # the attacker's battle card
    ANSWER = 3  # the defender's
    SEAL = 4
    RETAKE = 5
    MEETING_TRAP = 6
    TRAP = 7
    ENDED = 8
    BEGIN_ROUND = 9
    BEGIN_TURN = 10
    CHAIN = 11
    NEXT_MOVE = 12
    SETTLE = 13
    WINDOW = 14
    END_ROUND = 15


DECISIONS = int(Phase.ENDED)


class EventKind(IntEnum):
    """The kinds of event, and the values of each. Places are given by their labels, cards by their values."""

    ROUND = 0  # number, traps dealt to each
    TRAP_DEALT = 1  # square; secret
    TURN = 2  # number
    CARD_TURNED = 3  # main card
    MOVE_WON = 4  # steps, the loser of the duel
    ADVANCE = 5  # steps, square reached, square after the index
    FINISH = 6
    MARCH = 7  # from, to
    TREASURE_FOUND = 8  # value
    TREASURES_SAVED = 9  # value
    TREASURES_WON = 10  # value, the loser
    TREASURES_LOST = 11  # value
    CARD_GAME = 12  # the defender, the gate's square or 0
    CARD_CHOSEN = 13  # battle card; secret
    CARD_LAID = 14
    CARDS_SHOWN = 15  # the attacker's card, the defender's; the seat is the winner
    SEAL = 16  # the gate's square
    DIE_DUEL = 17  # the opponent, own total, theirs
    TAKEN = 18  # the square of an objective or a gate
    RETAKE = 19  # the gate's square
    EXPELLED = 20  # square
    RETREAT = 21  # square
    TRAP = 22  # square, the victim or -1 before a meeting
    PASS = 23  # square, whether it is a seal that is kept


class Actions(Record):
    attack: Span
    march: Span
    card: Span
    seal: Span
    retake: Span
    trap: Span
    passing: Span


class Layout(Record):
    phase: Span
    rounds_left: Span
    turns_left: Span
    to_move: Span
    mover: Span
    rival: Span
    face_down: Span
    unturned: Span
    card_up: Span
    steps: Span
    moves: Span
    pawns: Span
    soldiers: Span
    treasures: Span
    carried: Span
    gates: Span
    objectives: Span
    seals: Span
    gate_at_stake: Span
    battle_cards: Span
    card_laid: Span
    traps: Span
    traps_unseen: Span
    trap_counts: Span
    traps_passed: Span
    scores: Span


class Square(Record):
    index: int
    gate: int
    trap: int
    is_objective: bool
    moves_left: float  # that a lone pawn needs from here to leave the track, on average


class Place(Record):
    """A position of the time map."""

    label: int
    treasure: int
    treasure_bit: Bits  # 0 if it has none
    marches: Annotated[Array[Bits], MAX_STEPS + 1]  # by steps: the places on which a march from here may end
    # By moves and then by origin: the best chance of a lone soldier to end a march here within so many moves.
    chance: Annotated[Array[Annotated[Array[float], MAX_PLACES]], MOVES_AHEAD + 1]
    # By treasure: the chance to get from here to it in two moves, and on to the exit in two more.
    detour: Annotated[Array[Double], MAX_PLACES]


class Points(Record):
    gate: int
    all_gates: int
    objective: int
    seal: int
    conquest: int
    card_game: int
    finish: int


class Box(Setup):
    rounds: int
    turns: int
    main_cards: int
    main_value: Annotated[Array[int], MAX_CARDS]
    step_chance: Annotated[Array[float], MAX_STEPS + 1]  # that a duel of two unknown cards is won by so many
    battle_cards: int
    battle_value: Annotated[Array[int], MAX_CARDS]
    last_square: int
    squares: Annotated[Array[Square], MAX_SQUARES + 1]
    gates: int
    gate_square: Annotated[Array[int], MAX_GATES]
    objectives: int
    objective_square: Annotated[Array[int], MAX_SQUARES]
    traps: int
    trap_square: Annotated[Array[int], MAX_TRAPS]
    trap_hand: int
    setback: int
    duel_bonus: int
    start: int
    exit: int
    treasures: int
    treasure_place: Annotated[Array[int], MAX_PLACES]
    treasure_value: Annotated[Array[int], MAX_PLACES]
    points: Points
    actions: Actions
    layout: Layout
    num_places: int
    places: Annotated[Array[Place], MAX_PLACES]


class Player(Record):
    pawn: int
    soldier: int
    face_down: int  # how many main cards
    battle_cards: int
    traps: int
    passed: int  # the traps on whose squares it passed this round
    carried: int  # the treasures' value
    saved: int
    gates: int  # how many it holds
    objectives: int
    conquests: int
    card_games: int
    finishes: int
    seals: Annotated[Array[int], MAX_GATES]


class Move(Record):
    seat: Small
    steps: Small


class CetateaPosition(Position):
    phase: Phase
    round: int  # from 0
    turn: int  # how many have begun in this round
    mover: int  # the chain's attacker; then whose soldier marches, or whose pawn settles
    rival: int  # the Card Game's defender, the pawn that is met, or the holder of the gate that has just fallen
    gate: int  # the one at stake
    laid: int  # the attacker's face-down battle card
    unturned: int  # the main cards that are face down; which lies where is drawn when one is turned
    card_up: int
    moves_won: int
    moves_begun: int
    moves: Annotated[Array[Move], MAX_CARDS]
    unplayed: int  # the traps that are still in the game
    holder: Annotated[Array[Small], MAX_SQUARES + 1]  # by square
    carrier: Annotated[Array[Small], MAX_PLACES]  # by treasure: a seat, LYING or SAVED
    players: Annotated[Array[Player], MAX_PLAYERS]
