"""Other tracks, maps and points. The same lots must give the same set in every release, so nothing here may change.

A set is valid for every number of players. No seat has an edge on any board, since the leader is drawn among equals.
"""

from itertools import accumulate, pairwise
from typing import Any

from ludarium.authoring import Lots

GATES, TRAPS, TREASURES = 4, 12, 8
OBJECTIVES = (
    "Obelisk",
    "Princely Palace",
    "Roman Castrum",
    "Union Hall",
    "Union Museum",
    "Batthyaneum",
    "Catholic Cathedral",
    "Coronation Cathedral",
)
INDEXES = (-5, -4, -3, -2, -2, -2, -1, -1, -1, 1, 1, 1, 2, 2, 3, 3)
LONGEST_MOVE = 5
MOST_SETBACK = 6  # of all the indexes within one move, as more would make a wall that few pawns pass
START, EXIT = 0, 31  # the lanes have the positions between them
TREASURE_VALUES = (3, 4, 5, 5, 6, 7, 7, 8, 10, 10, 12, 15, 15, 20, 25, 30)


def _track(lots: Lots) -> dict[str, Any]:
    """A gate in each quarter. Most squares with neither a gate nor an objective have an index."""
    last = lots.between(24, 32)
    gates = [lots.between(last * part // GATES + 2, last * (part + 1) // GATES - 1) for part in range(GATES)]
    others = lots.shuffled([square for square in range(1, last + 1) if square not in gates])
    objectives, plain = sorted(others[: len(OBJECTIVES)]), others[len(OBJECTIVES) :]
    indexed = sorted(plain[: len(plain) * 3 // 4])
    index: dict[int, int] = {}
    for square, steps in zip(indexed, lots.sample(INDEXES, len(indexed)), strict=True):
        index[square] = steps if 1 <= square + steps <= last else -steps
        if sum(min(0, index.get(square - behind, 0)) for behind in range(LONGEST_MOVE)) < -MOST_SETBACK:
            del index[square]
    return {
        "last_square": last,
        "index": index,
        "gates": gates,
        "objectives": dict(zip(objectives, OBJECTIVES, strict=True)),
    }


def _traps(lots: Lots, track: dict[str, Any]) -> dict[str, Any]:
    """They lie where pawns come to rest."""
    squares = [square for square in range(1, track["last_square"] + 1) if square not in track["index"]]
    return {
        "squares": sorted(lots.sample(squares, TRAPS)),
        "hand": 4,
        "setback": lots.between(2, 5),
        "duel_bonus": lots.between(1, 3),
    }


def _lanes(lots: Lots) -> list[list[int]]:
    """Three or four runs of positions, which lie side by side."""
    count, positions = lots.between(3, 4), EXIT - START - 1
    lengths = [positions // count] * count
    for lane in lots.sample(range(count), positions - sum(lengths)):
        lengths[lane] += 1
    return [list(range(first, stop)) for first, stop in pairwise(accumulate(lengths, initial=START + 1))]


def _bridges(lots: Lots, one: list[int], other: list[int]) -> list[list[int]]:
    """Links between two neighbouring lanes: at their ends, and a few before, far enough apart that none cross."""
    room = min(len(one), len(other)) - 5
    count = lots.between((room + 2) // 3, (room + 1) // 2)
    spots = [2 + spot + before for before, spot in enumerate(sorted(lots.sample(range(room + 1 - count), count)))]
    return [[one[spot + lots.below(2)], other[spot + lots.below(2)]] for spot in spots] + [[one[-1], other[-1]]]


def _time_map(lots: Lots) -> dict[str, Any]:
    """Lanes that leave the start, with bridges between them. The exit is on one of the bridges."""
    lanes = _lanes(lots)
    bridges = [bridge for pair in pairwise(lanes) for bridge in _bridges(lots, *pair)]
    lots.choice(bridges).insert(1, EXIT)
    if len(lanes) == 3:
        roads = [[START, *lane] for lane in lanes]
    else:  # the outer lanes branch off the inner ones
        roads = [[lanes[1][0], *lanes[0]], [START, *lanes[1]], [START, *lanes[2]], [lanes[2][0], *lanes[3]]]
    places = lots.shuffled([place for lane in lanes for place in lane[1:]])
    sites, stars = places[:TREASURES], places[TREASURES : TREASURES + lots.between(2, 4)]
    return {
        "start": START,
        "exit": EXIT,
        "roads": roads + bridges,
        "stars": sorted(stars),
        "treasures": dict(zip(sorted(sites), lots.sample(TREASURE_VALUES, TREASURES), strict=True)),
    }


def generate(lots: Lots, _num_players: int) -> dict[str, Any]:
    track = _track(lots)
    return {
        "version": 1,
        "rounds": 3,
        "turns_per_round": 60,
        "main_cards": [2, 3, 4, 5, 6, 7],
        "battle_cards": [1, 2, 3, 4, 5, 6],
        "track": track,
        "traps": _traps(lots, track),
        "time_map": _time_map(lots),
        "points": {
            "gate": lots.between(4, 18),
            "all_gates": lots.between(10, 30),
            "objective": lots.between(2, 7),
            "seal": lots.between(0, 5),
            "conquest": lots.between(0, 4),
            "card_game": lots.between(0, 4),
            "finish": lots.between(2, 14),
        },
    }
