"""Jocul Cetății: a race on two maps for 2, 3 or 6 players. The rulebook is `docs/games/cetatea.md`."""

from pathlib import Path

from ludarium.authoring import ActionFeatures, Bot, Definition, Guide, Rules
from ludarium.core.rulebook import shipped
from ludarium.games.cetatea import (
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
    worth,
)

_HERE = Path(__file__).parent

DEFINITION = Definition(
    id="cetatea-v0",
    title="Jocul Cetății",
    players=(2, 3, 6),
    default_players=3,
    schema=schema.CetateaComponents,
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
        standing=scoring.score,
    ),
    narrator=text.CetateaNarrator,
    margin_scale=40,
    features=ActionFeatures(spaces.Features, features.fill),
    bot=Bot(worth.Constants, _HERE / "bot.json", bot.choose),
    guide=Guide(
        rate=guide.rate,
        play=guide.play,
        stage=guide.stage,
        traits=traits.Traits,
        measure=traits.measure,
        weights=_HERE / "evaluation.json",
        situation=guide.situation,
        width=8,
        spread=2.5,
        final_spread=0.7,
    ),
    picture="ludarium.games.cetatea.picture:CetateaPainter",
    rulebook=shipped("cetatea"),
)
