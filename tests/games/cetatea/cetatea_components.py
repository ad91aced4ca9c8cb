"""Random components for Jocul Cetății: varied and extreme, and mostly playable."""

import numpy as np

POINTS = ("gate", "all_gates", "objective", "seal", "conquest", "card_game", "finish")


def random_components(rng: np.random.Generator, num_players: int) -> dict:
    def number(low, high):
        """Often one of the ends."""
        return int(rng.choice([low, high, rng.integers(low, high + 1)], p=[0.2, 0.15, 0.65]))

    def some(items, low, high):
        items = list(items)
        return [int(item) for item in rng.permutation(items)[: number(min(low, len(items)), min(high, len(items)))]]

    cards = num_players * number(1, 12 // num_players)
    lowest, longest = number(0, 88), number(cards - 1, 12)
    main_cards = some(range(lowest, lowest + longest + 1), cards, cards)

    last = number(longest + 1 if num_players == 2 else 1, int(rng.choice([14, 30, 100])))
    squares = range(1, last + 1)
    gates = some(squares, 1, 8)

    labels = some(range(int(rng.choice([64, 10_000]))), 2, 64)
    roads = [labels[: number(2, len(labels))], *(some(labels, 0, 3) for _ in range(number(0, 6)))]
    on_roads = sorted({label for road in roads for label in road})
    start, goal = some(on_roads, 2, 2)
    treasures = some(set(on_roads) - {start, goal}, 0, 62)

    rounds = number(1, 10)
    return {
        "rounds": rounds,
        "turns_per_round": number(1, 100 if rounds == 1 else 30 // rounds),
        "main_cards": main_cards,
        "battle_cards": some(range(101), 2, 12),
        "track": {
            "last_square": last,
            "index": {square: number(-12, 12) for square in some(squares, 0, 100)},
            "gates": gates,
            "objectives": {square: f"Site {square}" for square in some(set(squares) - set(gates), 0, 100)},
        },
        "traps": {
            "squares": some(squares, 0, 30),
            "hand": number(0, 30),
            "setback": number(0, 12),
            "duel_bonus": number(0, 12),
        },
        "time_map": {
            "start": start,
            "exit": goal,
            "roads": roads,
            "stars": some(on_roads, 0, int(rng.choice([3, 8, 64], p=[0.6, 0.3, 0.1]))),
            "treasures": {label: number(0, 100) for label in treasures},
        },
        "points": {name: number(0, 100) for name in POINTS},
    }
