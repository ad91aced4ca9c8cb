"""`ludarium info`."""

import io
import json
import sys
from typing import Any

import numpy as np
import yaml

import ludarium
from ludarium import Game
from ludarium.agents.lookup import ALIASES, BUILT_IN, OTHER_FORMS, SHIPPED
from ludarium.core.engine import REWARDS
from ludarium.core.game import engine_of
from ludarium.core.registry import game_ids
from ludarium.core.sets import SERIES
from ludarium_training.arena.reports.sheets import Sheet
from ludarium_training.arena.reports.text import sheet_text
from ludarium_training.cli import options

DESCRIPTION = """\
Lists the games, their options and the agents. Given a game, it shows its
observation, its actions and their features, or prints its components."""

EXAMPLES = """\
examples:
  ludarium info
  ludarium info alea --players 2
  ludarium info alea --components > mine.yaml     a file to edit
  ludarium info alea --components mine.yaml       check it, and see its spaces
  ludarium info cetatea --components train        a generated set
  ludarium info cetatea --components test --set 7 > board.yaml"""


def _summary(game: Game) -> dict[str, Any]:
    definition = engine_of(game).definition
    return {
        "title": definition.title,
        "players": definition.players,
        "default_players": definition.default_players,
        "variants": list(definition.variants),
        "observation_size": game.observation_size,
        "num_actions": game.num_actions,
    }


def _overview() -> tuple[dict[str, Any], str]:
    games: dict[str, dict[str, Any]] = {}
    rows, broken = [], []
    for game_id in game_ids():
        try:
            games[game_id] = about = _summary(ludarium.game(game_id))
        except (ValueError, ImportError) as error:  # another package's game must not hide the rest
            broken.append(f"{game_id} cannot be loaded: {error}")
            continue
        players = " ".join(f"[{n}]" if n == about["default_players"] else str(n) for n in about["players"])
        sizes = str(about["observation_size"]), str(about["num_actions"])
        rows.append([game_id, about["title"], players, ", ".join(about["variants"]), *sizes])
    note = "Sizes are for the usual number of players, in brackets. A name without its version means v0."
    header = ["id", "title", "players", "variants", "observation", "actions"]
    agents = [*BUILT_IN, *SHIPPED[1:], *ALIASES, *OTHER_FORMS]
    parts = [
        sheet_text(Sheet("Games", note, header, rows, "llllrr")),
        *broken,
        f"Options: num_players, variant, components (a file, mini, train or test) and reward ({', '.join(REWARDS)}).",
        "Agents:\n" + "\n".join(f"  {agent}" for agent in agents),
        "An agent's name without its version means v0.",
        "`ludarium info GAME` shows a game's spaces, and with --components prints its components.",
    ]
    return {"games": games, "rewards": REWARDS, "agents": agents}, "\n\n".join(parts)


def context_spans(game: Game) -> dict[str, Any]:
    """Where each block of `view.context` lies."""
    engine = engine_of(game)
    blocks = engine.definition.context(engine.sets[0], engine.boxes[0]) if engine.definition.context else {}
    spans, stop = {}, 0
    for name, block in blocks.items():
        start, stop = stop, stop + np.size(block)
        spans[name] = {"start": start, "stop": stop, "shape": np.shape(block)}
    return spans


def _details(game: Game) -> tuple[dict[str, Any], str]:
    definition = engine_of(game).definition
    box = engine_of(game).boxes[0]
    data = {"game": game.id, **_summary(game), "options": game.options, "components_hash": game.components_hash}
    players, variants = ", ".join(map(str, definition.players)), ", ".join(definition.variants) or "none"
    parts = [
        f"{definition.title} ({game.id}) for {game.num_players}{f', variant {game.variant}' if game.variant else ''}\n"
        f"Players: {players}. Variants: {variants}. Rewards: {', '.join(REWARDS)}."
    ]
    for title, note, spans, blocks in (
        ("Observation", f"{game.observation_size} float32 numbers.", game.layout, definition.observation(box)),
        ("Actions", f"{game.num_actions} in all.", game.action_layout, definition.actions(box)),
    ):
        data[title.lower()] = {
            name: {"start": span.start, "stop": span.stop, "shape": blocks[name].axes, "meaning": blocks[name].meaning}
            for name, span in spans.items()
        }
        rows = [
            [name, f"{span.start}:{span.stop}", "x".join(map(str, blocks[name].axes)), blocks[name].meaning]
            for name, span in spans.items()
        ]
        parts.append(sheet_text(Sheet(title, note, ["name", "span", "shape", "meaning"], rows, "lrrl")))
    if context := context_spans(game):
        data["context"] = context
        rows = [[name, f"{at['start']}:{at['stop']}", "x".join(map(str, at["shape"]))] for name, at in context.items()]
        note = f"The components in play, as {game.context_size} float32 numbers."
        parts.append(sheet_text(Sheet("Context", note, ["name", "span", "shape"], rows, "lrr")))
    data["action_features"] = features = dict(definition.features.record.MEANINGS) if definition.features else {}
    if features:
        rows = [[name, meaning] for name, meaning in features.items()]
        parts.append(sheet_text(Sheet("Action features", "For each legal action.", ["name", "meaning"], rows, "ll")))
    return data, "\n\n".join(parts)


def _components(game: Game, number: int) -> tuple[dict[str, Any], str]:
    """One set as a file: the game's own, with its comments, unless an option has changed it."""
    engine = engine_of(game)
    if not 0 <= number < len(engine.sets):
        raise ValueError(f"--set must be from 0 to {len(engine.sets) - 1} for these components, not {number}")
    components = engine.sets[number].model_dump()
    if game.variant is None and game.options["components"] is None:
        return components, engine.definition.components.read_text(encoding="utf-8").rstrip("\n")
    head = f"# {engine.definition.title}: components{f', with the variant {game.variant}' if game.variant else ''}.\n"
    if engine.series:
        head += (
            f"# Set {number} of the {len(engine.sets)} in {engine.series!r}, "
            f"generated from seed {SERIES[engine.series][number]}. --set N shows another.\n"
        )
    return components, head + yaml.safe_dump(
        components, sort_keys=False, allow_unicode=True, default_flow_style=None
    ).rstrip()


def run(argv: list[str]) -> int:
    parser = options.Parser("info", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", nargs="?", metavar="GAME", help="alea, cetatea or aleph")
    options.add_table(parser, alone="alone, print the components as a file to edit")
    one_set = "print this set of the components as a file to edit (default with train and test: 0)"
    parser.add_argument("--set", type=options.count, metavar="N", help=one_set)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of text")
    args = parser.parse(argv)
    if args.game is None:
        if (args.players, args.variant, args.components, args.set) != (None, None, None, None):
            parser.error("name a game first, as in `ludarium info alea --components`")
        data, text = _overview()
    else:
        if args.components is True:
            args.components, args.set = None, args.set or 0
        game = options.game_of(args)
        if args.set is None and len(engine_of(game).sets) == 1:
            data, text = _details(game)
        else:
            data, text = _components(game, args.set or 0)
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")  # this is a file, whatever the terminal's encoding
    print(json.dumps(data) if args.json else text)
    return 0
