"""Which armies `pretrained-v1` musters in Aleph, and how they fare against each other when it leads both."""

import itertools
from collections import Counter

from .armies import by_name, duel, musters, screened
from .playing import game_at
from .shipped import V1, weights

GAMES, SCREENING, COMMONEST, RIVALS = 1000, 100, 4, 2
OWN_MIX = (V1, V1)
WARRIORS = ("luna", *["warrior"] * 6)


def measure(table, _work, games=GAMES, screening=SCREENING):
    """The table has its commonest armies, and the others that did best against its mix on other deals."""
    game = game_at(table)
    counts = Counter(musters(game, V1, games))
    listed = [army for army, _ in counts.most_common(COMMONEST)]
    others = screened(game, V1, OWN_MIX, screening, listed)
    sides = [(army, V1) for army in [*listed, *dict(others.most_common(RIVALS))]]
    pairs = itertools.combinations(enumerate(sides), 2)
    return {
        "weights_sha256": weights(table, V1),
        "musters": by_name(dict(counts.most_common())),
        "screened": by_name(others),
        "armies": [{"army": side[0], "against_mix": duel(game, side, OWN_MIX, games)} for side in sides],
        "warriors": duel(game, (WARRIORS, V1), ("heuristic", "heuristic"), 4 * games),
        "duels": [{"sides": [row, column], **duel(game, one, other, games)} for (row, one), (column, other) in pairs],
    }
