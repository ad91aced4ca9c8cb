"""Other tiles and Senate decks. The same lots must give the same set in every release, so nothing here may change.

Each building's prizes are drawn poor or rich on their own, so the best place for a die differs from set to set. A set
is valid for every number of players, and with the variant.
"""

from typing import Any

from ludarium.authoring import Lots

FORTUNA_TILES = 30
SENATE_CARDS = 18  # besides Piety, which is left out when there is no Temple
KINDS_IN_DECK = 8
MOST_COPIES = {
    "colony": 4,
    "mandate_men": 2,
    "mandate_women": 2,
    "conquest": 4,
    "expanse": 4,
    "stronghold": 4,
    "census": 4,
    "dynasty": 4,
    "marriage": 4,
    "thrift": 4,
    "oratory": 4,
    "triumph": 4,
}


def _values(lots: Lots, count: int, lowest: int) -> list[int]:
    """Distinct values from `lowest` up, close together or far apart."""
    return sorted(lots.sample(range(lowest, lowest + count + lots.below(4)), count))


def _fortuna(lots: Lots) -> dict[int, int]:
    low, middle, high = _values(lots, 3, lots.between(0, 2))
    poor, rich = lots.between(6, 14), lots.between(3, 10)
    return {low: poor, middle: FORTUNA_TILES - poor - rich, high: rich}


def _senate(lots: Lots) -> dict[str, int]:
    kinds = lots.sample(list(MOST_COPIES), KINDS_IN_DECK)
    cards = lots.sample([kind for kind in kinds for _ in range(MOST_COPIES[kind])], SENATE_CARDS)
    return {kind: cards.count(kind) for kind in MOST_COPIES} | {"piety": lots.between(0, 3)}


def generate(lots: Lots, _num_players: int) -> dict[str, Any]:
    more_columns = lots.between(-1, 1)
    return {
        "version": 1,
        "dice": 8,
        "rounds": {2: 6, 3: 6, 4: 5, 5: 5},
        "forum_columns": {2: 5 + more_columns, 3: 5 + more_columns, 4: 6 + more_columns, 5: min(7, 7 + more_columns)},
        "temple": {2: True, 3: True, 4: True, 5: True},
        "senate_winners": {2: 2, 3: 2, 4: 2, 5: 2},
        "equal_turns": False,
        "province_values": _values(lots, 4, lots.between(0, 3)),
        "grey_provinces": lots.between(1, 4),
        "patrician_values": _values(lots, 3, lots.between(0, 3)),
        "fortuna": _fortuna(lots),
        "senate": _senate(lots),
    }
