"""Random components of Alea, for property tests."""

from ludarium.games.alea.rules.components import CARD_NAMES


def random_components(rng, num_players):
    """Acceptable components, with every count often at one of its limits."""

    def between(low, high):
        return int(rng.choice([low, high, rng.integers(low, high + 1), rng.integers(low, min(low + 3, high) + 1)]))

    rounds, columns, grey = between(1, 12), between(1, 12), between(0, 8)
    provinces = between(max(0, -(-(num_players * rounds - grey) // 6)), 12)
    patricians = between(-(-columns * rounds // 12), 12)
    senate = {name: between(0, 100) if rng.random() < 0.1 else int(rng.integers(3)) for name in CARD_NAMES}
    senate["colony"] = between(0, 8 - grey)
    senate["triumph"] += max(0, 3 * rounds - sum(senate.values()) + senate["piety"])
    return {
        "dice": between(1, 12),
        "rounds": {num_players: rounds},
        "forum_columns": {num_players: columns},
        "temple": {num_players: bool(rng.random() < 0.7)},
        "senate_winners": {num_players: between(1, 2)},
        "equal_turns": bool(rng.random() < 0.5),
        "province_values": [between(0, 50) for _ in range(provinces)],
        "grey_provinces": grey,
        "patrician_values": rng.choice(51, patricians, replace=False).tolist(),
        "fortuna": {int(value): between(0, 100) for value in rng.choice(51, between(0, 12), replace=False)},
        "senate": senate,
    }
