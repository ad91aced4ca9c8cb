"""Jocul Cetății: a race on two maps for 2, 3 or 6 players. The rulebook is `rulebook.md`."""

from pathlib import Path

from ludarium.authoring import ActionFeatures, Bot, Definition, Generator, Guide, Rules
from ludarium.games.cetatea.bot import constants, heuristic
from ludarium.games.cetatea.encoding import actions, context, observation
from ludarium.games.cetatea.features import fill, record
from ludarium.games.cetatea.generate import generate
from ludarium.games.cetatea.rules import components, hidden, scoring, state, turns
from ludarium.games.cetatea.search import guide, traits
from ludarium.games.cetatea.show import rules, text

_HERE = Path(__file__).parent

DEFINITION = Definition(
    id="cetatea-v0",
    title="Jocul Cetății",
    players=(2, 3, 6),
    default_players=3,
    schema=components.CetateaComponents,
    components=_HERE / "components.yaml",
    unpack=components.unpack,
    actions=actions.blocks,
    observation=observation.blocks,
    rules=Rules(
        position=state.CetateaPosition,
        box=state.Box,
        start=turns.start,
        legal=actions.legal,
        apply=actions.apply,
        observe=observation.observe,
        resample=hidden.resample,
        score=scoring.score,
        standing=scoring.score,
    ),
    narrator=text.CetateaNarrator,
    margin_scale=40,
    features=ActionFeatures(record.Features, fill.fill),
    bot=Bot(constants.Constants, _HERE / "bot/bot.json", heuristic.choose, heuristic.draws),
    guide=Guide(
        rate=guide.rate,
        play=guide.play,
        stage=guide.stage,
        traits=traits.Traits,
        measure=traits.measure,
        weights=_HERE / "search/evaluation.json",
        situation=guide.situation,
        width=8,
        spread=2.5,
        final_spread=0.7,
    ),
    picture="ludarium.games.cetatea.show.picture:CetateaPainter",
    rulebook=Path(__file__).with_name("rulebook.md"),
    player_rules=rules.player_rules,
    named_components={"mini": {2: _HERE / "mini-2.yaml", 3: _HERE / "mini-3.yaml"}},
    generator=Generator(version=1, generate=generate),
    context=context.context,
    faces={state.EventKind.DIE_DUEL: "bc"},
)
