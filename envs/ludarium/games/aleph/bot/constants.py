"""The heuristic's constants. Their names are the keys of `bot.json`, and they were tuned in self-play."""

from typing import Annotated

from ludarium.authoring import Array, Record

Varying = Annotated[Array[float], 4]
"""A constant that varies with the game: its factors of 1, of the lead, of the time gone, and of their product."""


class Constants(Record):
    """Values are in average attacks."""

    # A figure's power grows with its pattern, its move, and the share of a life that it takes.
    power_reach: float
    power_move: float
    power_exponent: float
    # What an attack takes from a side besides power: on an enemy, and on an own figure.
    kill: float
    toughness: float
    own_kill: float
    own_toughness: float
    own_share_exponent: float
    # Threats.
    caution: Varying  # the logarithm of their weight
    watcher: float  # more for an enemy that need not move first
    every_threat: float  # for each, beside each enemy's worst
    ranged_hunter: float  # more for an enemy with a large pattern
    doomed: float  # less for one that the figure may fell
    # A figure's attack and cell.
    strike_first: float  # for attacking before it moves
    focus: float  # for sharing a target with a friend
    steps: Varying  # for each step to a cell with a target
    ready: float  # if its next move can cover those steps
    ready_safely: float
    in_reach: float
    nearness: Varying  # for each step to the nearest enemy
    prey: float  # and to the enemy to gather round
    frail_nearness: float  # "frail" figures have much to lose, and "mighty" ones much to gain
    mighty_nearness: float
    mighty_ready: float
    centre: Varying
    together: Varying
    together_in_danger: float
    crowding: float
    # Which figure acts first.
    first_strike: float  # one that attacks from where it stands
    first_charge: float  # one that moves to attack
    first_withdrawal: float  # one that has attacked
    first_gain: float
    first_choice: float  # one with several targets
    first_nearness: float
    # The set-up.
    obstacle_front: float
    obstacle_centre: float
    deploy_front: float
    deploy_tough_front: float
    deploy_centre: float
    deploy_together: float
