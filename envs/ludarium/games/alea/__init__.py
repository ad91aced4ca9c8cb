"""Alea Iacta Est: dice placement for 2 to 5 players. The rulebook is `rulebook.md`."""

from pathlib import Path

from ludarium.authoring import ActionFeatures, Bot, Definition, Generator, Guide, Rules
from ludarium.games.alea.bot import constants, heuristic
from ludarium.games.alea.encoding import actions, context, observation
from ludarium.games.alea.features import fill, record
from ludarium.games.alea.generate import generate
from ludarium.games.alea.rules import components, hidden, scoring, state, turns
from ludarium.games.alea.search import guide, traits
from ludarium.games.alea.show import rules, text

_HERE = Path(__file__).parent
_RETAIL = {"equal_turns": True, "temple": {2: False, 3: False}, "forum_columns": {2: 4}, "senate_winners": {2: 1}}

DEFINITION = Definition(
    id="alea-v0",
    title="Alea Iacta Est",
    players=(2, 3, 4, 5),
    default_players=4,
    schema=components.AleaComponents,
    components=_HERE / "components.yaml",
    unpack=components.unpack,
    actions=actions.blocks,
    observation=observation.blocks,
    rules=Rules(
        position=state.AleaPosition,
        box=state.Box,
        start=turns.start,
        legal=turns.legal,
        apply=actions.apply,
        observe=observation.observe,
        resample=hidden.resample,
        score=scoring.score,
        standing=scoring.standing,
    ),
    narrator=text.AleaNarrator,
    margin_scale=20,
    variants={"retail": _RETAIL},
    features=ActionFeatures(record.Features, fill.fill),
    bot=Bot(constants.Constants, _HERE / "bot/bot.json", heuristic.choose, heuristic.draws),
    guide=Guide(
        rate=guide.rate,
        play=guide.play,
        stage=guide.stage,
        traits=traits.Traits,
        measure=traits.measure,
        weights=_HERE / "search/evaluation.json",
        spread=0.8,
    ),
    picture="ludarium.games.alea.show.picture:AleaPainter",
    rulebook=Path(__file__).with_name("rulebook.md"),
    player_rules=rules.player_rules,
    generator=Generator(version=1, generate=generate),
    context=context.context,
)
