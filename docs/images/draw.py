"""Draws the README's pictures: from a seeded game of each, the fullest position that seat 0 decides in."""

from collections.abc import Iterator
from pathlib import Path

import ludarium
from ludarium.render import Picture

SEEDS = {"alea": 3, "cetatea": 1, "aleph": 5}
FIRST_MOVES = {"alea": ("temple", "senate", "castrum", "forum"), "cetatea": ("march",), "aleph": ("attack",)}
"""The position must offer one of these."""
RANDOM_MOVES = ("army", "recruit", "obstacle")
"""The heuristics play all but these, which gives Aleph's picture more kinds of figure."""


def pictures(name: str) -> Iterator[Picture]:
    game, seed = ludarium.game(name), SEEDS[name]
    state = game.new_state(seed)
    heuristic, random = ludarium.agent("heuristic", game, seed), ludarium.agent("random", game, seed)
    while not state.is_over:
        names = list(map(state.action_name, state.legal_actions()))
        if state.seat == 0 and any(move.startswith(FIRST_MOVES[name]) for move in names):
            yield Picture(state, seat=0)
        state.step((random if names[0].startswith(RANDOM_MOVES) else heuristic).act(state.view())[0])


if __name__ == "__main__":
    for name in SEEDS:
        fullest = max(pictures(name), key=lambda picture: len(picture.svg()))
        fullest.save(Path(__file__).with_name(f"{name}.png"), scale=2)
