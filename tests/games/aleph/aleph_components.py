"""Random components for Aleph: varied and extreme, and most of them accepted."""

import numpy as np


def random_components(rng: np.random.Generator, num_players: int) -> dict:
    def number(low, high, usual):
        """Either limit, or something ordinary."""
        ordinary = int(rng.integers(low, max(low, min(usual, high)) + 1))
        return int(rng.choice([low, high, ordinary], p=[0.15, 0.15, 0.7]))

    def pattern():
        return {
            line: [int(rng.choice([1, 1, 1, 2, 2, 3, 4, 7, 15, 16, 1000])) for _ in range(rng.integers(4))]
            for line in ("straight", "diagonal")
            if rng.random() < 0.7
        }

    def figure(cost):
        values = {"life": number(1, 1000, 12), "attack": number(0, 1000, 12), "defence": number(1, 1000, 3)}
        return {"cost": cost, **values, "move": number(0, 8, 4), "red": pattern(), "green": pattern()}

    width, depth = number(1, 16, 8), number(1, 8, 4)
    camp_rows = number(1, depth, 2)
    most = min(16, width * camp_rows)
    unit = number(1, 60, 5)
    points = unit * number(0, most - 1, 6) + number(0, 100, 20)

    def army():
        recruits = number(0, min(most - 1, points // unit), 6)
        kinds = number(1 if recruits else 0, 31, 4)
        costs = [unit * (1 if kind == 0 else int(rng.integers(1, 4))) for kind in range(kinds)]
        figures = [(f"kind {kind}", figure(cost)) for kind, cost in enumerate(costs)]
        figures.append(("commander", figure(points - unit * recruits)))
        return dict(figures[index] for index in rng.permutation(len(figures)))

    return {
        "width": width,
        "depth": depth,
        "camp_rows": camp_rows,
        "obstacles": number(0, width * (depth - camp_rows), 4),
        "army_points": points,
        "turn_limit": int(rng.choice([1, 200, rng.integers(2, 16)], p=[0.15, 0.03, 0.82])),
        "at_limit": str(rng.choice(["draw", "holder"])),
        "armies": {
            f"army {index}": army() for index in range(int(rng.choice([1, 2, 3, 16], p=[0.3, 0.4, 0.25, 0.05])))
        },
    }
