"""How much of Aleph's shipped agent is its choice of army, and whether that army dominates the others."""

import itertools
from collections import Counter

import numpy as np

import ludarium
from ludarium.core.stream import derive
from ludarium_training import evaluate

from .playing import SEED, brief, deals, game_at, ratio
from .shipped import weights

GAMES, SCREENING, RIVALS = 4000, 200, 3


def every_army(game):
    """Each is its army's name, and then its recruits in alphabetical order."""
    for name, kinds in game.components["armies"].items():
        costs = {kind: values["cost"] for kind, values in kinds.items()}
        points = game.components["army_points"] - costs.pop("commander")
        for size in range(points // min(costs.values()) + 1):
            for recruits in itertools.combinations_with_replacement(sorted(costs), size):
                if sum(costs[kind] for kind in recruits) == points:
                    yield (name, *recruits)


def described(army):
    return f"`{army[0]}`: " + ", ".join(f"{count} x `{kind}`" for kind, count in Counter(army[1:]).items())


def mustering(game, view):
    """Which rows choose an army or a recruit."""
    return view.action_mask[:, : game.action_layout["recruit"].stop].any(axis=1)


class Fixed:
    """Musters one army, and makes no other decision."""

    def __init__(self, game, army):
        armies = game.components["armies"]
        kinds = [kind for kind in armies[army[0]] if kind != "commander"]
        self.column = game.layout["to_muster"].start
        self.first, self.by_points_left, left = list(armies).index(army[0]), {}, 0
        for kind in reversed(army[1:]):
            left += armies[army[0]][kind]["cost"]
            self.by_points_left[left] = game.action_layout["recruit"].start + kinds.index(kind)

    def act(self, view):
        left = np.rint(32 * view.observation[:, self.column])
        recruits = [self.by_points_left.get(points, -1) for points in left.tolist()]
        return np.where(view.action_mask[:, self.first], self.first, recruits)


class Led:
    """One agent chooses the army and its recruits, and another does all else."""

    def __init__(self, game, recruiter, leader):
        self.game, self.recruiter, self.leader = game, recruiter, leader

    def act(self, view):
        rows, actions = mustering(self.game, view), self.leader.act(view)
        return np.where(rows, self.recruiter.act(view), actions) if rows.any() else actions


def mustered(game, agent, deal):
    state, names = game.new_state(int(deal)), []
    while mustering(game, view := state.view())[0]:
        action = int(agent.act(view)[0])
        names.append(state.action_name(action).split(" ", 1)[1])
        state.step(action)
    return (names[0], *sorted(names[1:]))


def duel(game, one, other, games, seed=SEED):
    """A side is an army, or the name of the agent that chooses one, and then the name of its leader."""

    def led(army, leader, side):
        own = derive(SEED, side)
        recruiter = ludarium.agent(army, game, derive(own, "army")) if isinstance(army, str) else Fixed(game, army)
        return Led(game, recruiter, ludarium.agent(leader, game, own))

    return brief(evaluate(game, led(*one, "one"), led(*other, "other"), games, seed))


def musters(game, name, games):
    agent = ludarium.agent(name, game, SEED)
    return [mustered(game, agent, deal) for deal in deals(games)]


def screened(game, leader, against, games, without):
    """Each army's win share against a side, on deals that no other figure uses."""
    armies = (army for army in every_army(game) if army not in without)
    return Counter({army: duel(game, (army, leader), against, games, SEED + 1)["win_share"] for army in armies})


def by_name(figures):
    return {" ".join(army): figure for army, figure in figures.items()}


def measure(table, _work, games=GAMES, screening=SCREENING):
    game = game_at(table)
    chosen = musters(game, "pretrained", games // 4)
    ((favourite, _),) = Counter(chosen).most_common(1)
    held = (favourite, "heuristic")
    others = screened(game, "heuristic", held, screening, [favourite])
    duels = [
        (("random", "pretrained"), ("random", "heuristic")),
        ((favourite, "pretrained"), held),
        (held, ("random", "heuristic")),
        *(((army, "heuristic"), held) for army, _ in others.most_common(RIVALS)),
    ]
    return {
        "weights_sha256": weights(table),
        "favourite": {"army": favourite, "share": ratio([army == favourite for army in chosen])},
        "screened": by_name(others),
        "duels": [{"sides": sides, **duel(game, *sides, games)} for sides in duels],
    }
