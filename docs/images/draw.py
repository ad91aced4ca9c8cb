"""Draws the README's pictures, each the fullest telling position of a seeded game, and some generated sets."""

import re
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

import ludarium
from ludarium.render import Picture

SEEDS = {"alea": 4, "cetatea": 4, "aleph": 6}
TELLING = {"alea": r"Roll: .*\nTemple: P.*\nSenate: P", "cetatea": r"round [23] .* to march", "aleph": "has attacked"}
"""What the position's text must hold."""
RANDOM_MOVES = ("army", "recruit", "obstacle")
"""The heuristic plays all but these, which gives Aleph's picture more kinds of figure."""


def pictures(name: str) -> Iterator[Picture]:
    game, seed = ludarium.game(name), SEEDS[name]
    state = game.new_state(seed)
    heuristic, random = ludarium.agent("heuristic", game, seed), ludarium.agent("random", game, seed)
    while not state.is_over:
        if state.seat == 0 and re.search(TELLING[name], state.describe()):
            yield Picture(state, seat=0)
        at_random = state.action_name(state.legal_actions()[0]).startswith(RANDOM_MOVES)
        state.step((random if at_random else heuristic).act(state.view())[0])


def generated() -> Image.Image:
    """The start of a game on two sets of Cetatea, and on two of Aleph."""
    games = [
        ludarium.game(name, components=ludarium.generate(name, n)) for name in ("cetatea", "aleph") for n in (0, 1)
    ]
    images = [Picture(game.new_state(0), seat=0).image() for game in games]
    width, height = images[0].size
    sheet = Image.new("RGB", (2 * width, height + images[-1].height))
    for number, image in enumerate(images):
        sheet.paste(image, (number % 2 * width, number // 2 * height))
    return sheet.quantize(dither=Image.Dither.NONE)


if __name__ == "__main__":
    for name in SEEDS:
        fullest = max(pictures(name), key=lambda picture: len(picture.svg()))
        fullest.save(Path(__file__).with_name(f"{name}.png"), scale=2)
    generated().save(Path(__file__).with_name("generated.png"))
