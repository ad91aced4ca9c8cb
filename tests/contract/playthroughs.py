"""Records digests of seeded games: `python tests/contract/playthroughs.py GAME [AGENT]`.

After a release, a digest must not change. Other rules, observations or action numbers need a new id.
"""

import argparse
import hashlib
import json
from pathlib import Path

import numpy as np

import ludarium

RECORD = Path(__file__).with_name("playthroughs.json")
AGENTS = ("random", "heuristic")
SEARCH = "search:200"  # recorded at the default table only, and only when named
DEALS = 8


def key(game, agent):
    return f"{game.id} {game.num_players} {game.variant or 'default'} {agent}"


def play(game, agent_name):
    """What the agent does in every seat of the first deals, and what it is shown."""
    batch, agent = ludarium.batch(game, DEALS), ludarium.agent(agent_name, game, seed=0)
    step, decisions, scores = batch.reset(deals=range(DEALS)), 0, 0
    digests = {name: hashlib.sha256() for name in ("actions", "masks", "observations", "features")}
    while step.active.any():
        actions = agent.act(view := batch.view())
        parts = (actions * step.active, view.action_mask, view.observation, view.action_features().features)
        for digest, values in zip(digests.values(), parts, strict=True):
            digest.update(
                np.floor(values.astype(float) * 1024 + 0.318).astype("<i4").tobytes()
            )  # ignores the last bits
        decisions += int(step.active.sum())
        step = batch.step(actions)
        scores = scores + step.scores
    totals = {"decisions": decisions, "scores": scores.sum(axis=0).tolist()}
    return totals | {name: digest.hexdigest()[:12] for name, digest in digests.items()}


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("agent", nargs="?", choices=(*AGENTS, SEARCH), help="by default, the first two")
    arguments = parser.parse_args()
    definition, new = ludarium.game(arguments.game)._definition, {}
    for players in definition.players:
        for variant in (None, *definition.variants):
            game = ludarium.game(arguments.game, num_players=players, variant=variant)
            for agent in [arguments.agent] if arguments.agent else AGENTS:
                if agent != SEARCH or (players, variant) == (definition.default_players, None):
                    new[key(game, agent)] = play(game, agent)
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted((recorded() | new).items())]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
