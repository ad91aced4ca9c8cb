"""Alea Iacta Est: dice placement for 2 to 5 players. The rulebook is `docs/games/alea.md`."""

from pathlib import Path

from ludarium.authoring import ActionFeatures, Bot, Definition, Guide, Rules
from ludarium.core.rulebook import shipped
from ludarium.games.alea import (
    bot,
    features,
    guide,
    knowledge,
    observe,
    rules,
    schema,
    scoring,
    spaces,
    state,
    text,
    traits,
)

_HERE = Path(__file__).parent

RETAIL = {"equal_turns": True, "temple": {2: False, 3: False}, "forum_columns": {2: 4}, "senate_winners": {2: 1}}

DEFINITION = Definition(
    id="alea-v0",
    title="Alea Iacta Est",
    players=(2, 3, 4, 5),
    default_players=4,
    schema=schema.AleaComponents,
    components=_HERE / "components.yaml",
    unpack=schema.unpack,
    actions=spaces.actions,
    observation=spaces.observation,
    rules=Rules(
        position=state.Table,
        box=state.Box,
        start=rules.start,
        legal=rules.legal,
        apply=rules.apply,
        observe=observe.observe,
        resample=knowledge.resample,
        score=scoring.score,
        standing=scoring.standing,
    ),
    narrator=text.AleaNarrator,
    margin_scale=20,
    variants={"retail": RETAIL},
    features=ActionFeatures(spaces.Features, features.fill),
    bot=Bot(bot.Constants, _HERE / "bot.json", bot.choose),
    guide=Guide(
        rate=guide.rate,
        play=guide.play,
        stage=guide.stage,
        traits=traits.Traits,
        measure=traits.measure,
        weights=_HERE / "evaluation.json",
        spread=0.8,
    ),
    picture="ludarium.games.alea.picture:AleaPainter",
    rulebook=shipped("alea"),
)
