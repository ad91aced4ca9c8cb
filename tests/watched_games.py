"""Seeded games, for the tests of pictures, replays, the page and the text environment."""

import random
from functools import cache

import pytest

import ludarium
from ludarium.render import Replay

NAMES = ("alea", "cetatea", "aleph")
SHORTER = {"alea": {"rounds": {4: 2}}, "cetatea": {"rounds": 1}, "aleph": {"turn_limit": 6}}
every_game = pytest.mark.parametrize("name", NAMES)


@cache
def short_game(name):
    return ludarium.game(name, components=ludarium.game(name).components | SHORTER[name])


def random_replay(game, seed=0, most=None):
    state, rng, actions = game.new_state(seed), random.Random(seed), []
    while not state.is_over and len(actions) != most:
        actions.append(rng.choice(state.legal_actions()))
        state.step(actions[-1])
    return Replay(game, seed, actions)


@cache
def short_replay(name, seed=0):
    return random_replay(short_game(name), seed)


def first_move(prompt):
    return prompt.partition("## Legal moves\n\n")[2].splitlines()[0].upper()


def stubborn(prompt):
    """Illegal until it is corrected."""
    return first_move(prompt) if "was refused" in prompt else "I resign."
