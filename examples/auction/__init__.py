"""A small game from outside the package. `docs/adding-a-game.md` walks through it.

Each player holds the cards 1 to 5, and secretly rolls a favourite face. In each round a die is rolled in view of all.
The players lay a card face down in turn, and then all are shown and spent. The highest card that nobody else laid wins
the die's face in points, and a bonus if that is its owner's favourite. The most points win.
"""

from pathlib import Path

from auction import rules, text
from ludarium.authoring import Definition, Rules

DEFINITION = Definition(
    id="auction-v0",
    title="Auction",
    players=(2, 3, 4),
    default_players=3,
    schema=rules.AuctionComponents,
    components=Path(__file__).parent / "components.yaml",
    unpack=rules.unpack,
    actions=rules.actions,
    observation=rules.observation,
    rules=Rules(
        position=rules.AuctionPosition,
        box=rules.Box,
        start=rules.start,
        legal=rules.legal,
        apply=rules.apply,
        observe=rules.observe,
        resample=rules.resample,
        score=rules.score,
        standing=rules.score,
    ),
    narrator=text.AuctionNarrator,
    margin_scale=10,
    variants={"plain": {"bonus": 0}},
)
