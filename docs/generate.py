"""Writes the rules and the tables of spaces into the games' pages: `python docs/generate.py [GAME ...]`.

The rules are those of the game's `rulebook.md`. `games/sources/GAME.yaml` says where they come from, with these keys
for each rule's number or chapter's title:

    mark                  stands after its name
    clauses               words that occur once in it -> the mark that stands after them
    source, narrows, ...  a note below it; see NOTES
"""

import argparse
import inspect
import re
import sys
import textwrap
from pathlib import Path

import yaml

import ludarium
from ludarium.authoring import Block
from ludarium.core.game import engine_of
from ludarium_training.cli.info import context_spans

sys.path.append(str(Path(__file__).parents[1]))
from benchmarks.markup import filled, table

GAMES = ("alea", "cetatea", "aleph")
PAGES = Path(__file__).parent / "games"
NOTES = {"source": "Source", "narrows": "Narrows the text", "adds": "Adds to the text", "reads": "Our reading"}


def with_mark(passage, words, mark):
    pattern = r"\s+".join(map(re.escape, words.split()))
    marked, found = re.subn(pattern, lambda match: f"{match[0]} ({mark})", passage)
    if found != 1:
        raise ValueError(f"{words!r} must occur once, not {found} times, in: {passage}")
    return marked


def annotated(passage, name, *, mark=None, clauses=None, **notes):
    """A rule or a chapter, with its marks and notes. Lists are indented by four, as the site's Markdown needs."""
    if mark:
        passage = with_mark(passage, name, mark)
    for words, clause_mark in (clauses or {}).items():
        passage = with_mark(passage, words, clause_mark)
    parts = [passage.strip().replace("\n  ", "\n    ")]
    for kind, note in notes.items():
        parts.append(
            textwrap.fill(f"**{NOTES[kind]}.** {note}", 120, initial_indent="    > ", subsequent_indent="    > ")
        )
    return "\n\n".join(parts)


def rules(rulebook, sources):
    """The sections of a page that come from its rulebook: what the game is, and the rules."""
    head, *passages = re.split(r"^(?=## |- \*\*)", rulebook, flags=re.MULTILINE)
    unused, parts = dict(sources), []
    for passage in passages:
        heading = re.match(r"## (?P<chapter>.+)|- \*\*(?P<rule>\w+).*?\*\*", passage)
        parts.append(annotated(passage, heading[0], **unused.pop(heading["chapter"] or heading["rule"], {})))
    if unused:
        raise ValueError(f"the rulebook has no rule or chapter {next(iter(unused))!r}")
    return {"about": head.partition("\n")[2].strip(), "rules": "\n\n".join(parts)}


def span_table(header, layout, blocks):
    rows = []
    for name, span in layout.items():
        size = span.stop - span.start
        numbers = "none" if size == 0 else span.start if size == 1 else f"{span.start}-{span.stop - 1}"
        rows.append((f"`{name}`", numbers, " x ".join(map(str, blocks[name].axes)), blocks[name].meaning))
    return table(header, rows)


def context_table(game):
    """The meanings are the `MEANINGS` beside the game's `context`."""
    meanings, spans = inspect.getmodule(engine_of(game).definition.context).MEANINGS, context_spans(game)
    layout = {name: slice(span["start"], span["stop"]) for name, span in spans.items()}
    blocks = {name: Block(span["shape"], meanings[name]) for name, span in spans.items()}
    return span_table(("block", "entries", "shape", "meaning"), layout, blocks)


def spaces(game):
    engine = engine_of(game)
    definition, box = engine.definition, engine.boxes[0]
    each = [ludarium.game(game.id, num_players=players) for players in definition.players]
    parts = [
        table(
            ("players", "observation", "actions", "context"),
            [(g.num_players, g.observation_size, g.num_actions, g.context_size) for g in each],
        ),
        f"The tables below are for {game.num_players} players and the default components. `game.layout`, `game.shapes`"
        " and\n`game.action_layout` give them for any table. Blocks are stored in row-major order.",
        "### Observation",
        span_table(("block", "entries", "shape", "meaning"), game.layout, definition.observation(box)),
        "### Actions",
        span_table(("block", "numbers", "shape", "meaning"), game.action_layout, definition.actions(box)),
    ]
    if definition.features:
        meanings = enumerate(definition.features.record.MEANINGS.items())
        rows = [(column, f"`{feature}`", meaning) for column, (feature, meaning) in meanings]
        parts += ["### Action features", table(("column", "feature", "meaning"), rows)]
    about = "[`view.context`](../generalisation.md#telling-an-agent-which-set-is-in-play) gives the components in play."
    return "\n\n".join([*parts, "### Context", about, context_table(game)])


def current_page(name):
    """The game's page as it should be."""
    rulebook = PAGES.parents[1] / "envs/ludarium/games" / name / "rulebook.md"
    sources = yaml.safe_load((PAGES / "sources" / f"{name}.yaml").read_text(encoding="utf-8"))
    sections = rules(rulebook.read_text(encoding="utf-8"), sources) | {"tables": spaces(ludarium.game(name))}
    return filled(PAGES / f"{name}.md", sections)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"by default, all of {', '.join(GAMES)}")
    for name in parser.parse_args().games or GAMES:
        try:
            page = current_page(name)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        (PAGES / f"{name}.md").write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
