"""Aleph: a skirmish of two armies. The rulebook is `rulebook.md`."""

from pathlib import Path

from ludarium.authoring import ActionFeatures, Bot, Definition, Generator, Guide, Rules
from ludarium.games.aleph import features
from ludarium.games.aleph.bot import constants, heuristic
from ludarium.games.aleph.encoding import actions, context, observation
from ludarium.games.aleph.generate import generate
from ludarium.games.aleph.rules import components, hidden, scoring, state, turns
from ludarium.games.aleph.search import guide, traits
from ludarium.games.aleph.show import rules, text

_HERE = Path(__file__).parent

DEFINITION = Definition(
    id="aleph-v0",
    title="Aleph",
    players=(2,),
    default_players=2,
    schema=components.AlephComponents,
    components=_HERE / "components.yaml",
    unpack=components.unpack,
    actions=actions.blocks,
    observation=observation.blocks,
    rules=Rules(
        position=state.AlephPosition,
        box=state.Box,
        start=turns.start,
        legal=turns.legal,
        apply=actions.apply,
        observe=observation.observe,
        resample=hidden.resample,
        score=scoring.score,
        standing=scoring.standing,
    ),
    narrator=text.AlephNarrator,
    margin_scale=40,
    variants={"siege": {"at_limit": "holder"}},
    features=ActionFeatures(features.Features, features.fill),
    bot=Bot(constants.Constants, _HERE / "bot/bot.json", heuristic.choose, draws=heuristic.draws),
    guide=Guide(
        rate=guide.rate,
        play=heuristic.choose,
        stage=guide.stage,
        traits=traits.Traits,
        measure=traits.measure,
        weights=_HERE / "search/evaluation.json",
        situation=guide.situation,
        horizon=2,
        spread=0.5,
    ),
    picture="ludarium.games.aleph.show.picture:AlephPainter",
    rulebook=Path(__file__).with_name("rulebook.md"),
    player_rules=rules.player_rules,
    named_components={"mini": {2: _HERE / "mini.yaml"}},
    generator=Generator(version=1, generate=generate),
    context=context.context,
    faces={state.EventKind.ROLL_OFF: "ab", state.EventKind.ROLLS: "abc", state.EventKind.DAMAGE: "b"},
)
