"""Aleph: a skirmish of two armies. The rulebook is `docs/games/aleph.md`."""

from pathlib import Path

from ludarium.authoring import ActionFeatures, Bot, Definition, Guide, Rules
from ludarium.core.rulebook import shipped
from ludarium.games.aleph import bot, features, guide, knowledge, observe, rules, schema, spaces, state, text, traits

_HERE = Path(__file__).parent

DEFINITION = Definition(
    id="aleph-v0",
    title="Aleph",
    players=(2,),
    default_players=2,
    schema=schema.AlephComponents,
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
        score=rules.score,
        standing=rules.standing,
    ),
    narrator=text.AlephNarrator,
    margin_scale=40,
    variants={"siege": {"at_limit": "holder"}},
    features=ActionFeatures(features.Features, features.fill),
    bot=Bot(bot.Constants, _HERE / "bot.json", bot.choose),
    guide=Guide(
        rate=guide.rate,
        play=bot.choose,
        stage=guide.stage,
        traits=traits.Traits,
        measure=traits.measure,
        weights=_HERE / "evaluation.json",
        situation=guide.situation,
        horizon=2,
        spread=0.5,
    ),
    picture="ludarium.games.aleph.picture:AlephPainter",
    rulebook=shipped("aleph"),
)
