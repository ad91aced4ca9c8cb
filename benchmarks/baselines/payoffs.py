"""Which armies `pretrained-v1` musters in Aleph, and how they fare against each other when it leads both."""

import itertools
from collections import Counter

import ludarium
from ludarium.core.stream import derive
from ludarium_training import evaluate

from .armies import Fixed, Led, every_army, mustered
from .playing import SEED, brief, deals, game_at
from .shipped import V1, weights

GAMES, SCREENING, COMMONEST, RIVALS = 1000, 100, 4, 2
MIX = "its own mix"


def measure(table, _work, games=GAMES, screening=SCREENING):
    """The table has its commonest armies, and the others that did best against its mix on other deals."""
    game = game_at(table)

    def led(army, side):
        leader = ludarium.agent(V1, game, derive(SEED, side))
        return leader if army == MIX else Led(game, Fixed(game, army), leader)

    def duel(one, other, games=games, seed=SEED):
        return brief(evaluate(game, led(one, "one"), led(other, "other"), games, seed))

    agent = led(MIX, "musters")
    counts = Counter(mustered(game, agent, deal) for deal in deals(games))
    listed = [army for army, _ in counts.most_common(COMMONEST)]
    others = [army for army in every_army(game) if army not in listed]
    screened = {army: duel(army, MIX, screening, SEED + 1)["win_share"] for army in others}
    listed += sorted(others, key=screened.get, reverse=True)[:RIVALS]
    pairs = itertools.combinations(enumerate(listed), 2)
    return {
        "weights_sha256": weights(table, V1),
        "musters": {" ".join(army): count for army, count in counts.most_common()},
        "screened": {" ".join(army): share for army, share in screened.items()},
        "armies": [{"army": army, "against_mix": duel(army, MIX)} for army in listed],
        "duels": [{"sides": [row, column], **duel(one, other)} for (row, one), (column, other) in pairs],
    }
