"""Agents by name."""

import os
import re
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from ludarium.agents.bots import HeuristicAgent, RandomAgent
from ludarium.agents.protocol import Agent
from ludarium.agents.search import SearchAgent, simulations_in
from ludarium.agents.text import TextAgent
from ludarium.core.game import Game
from ludarium.core.registry import imported
from ludarium.core.wording import shown, unknown

_BOTS: dict[str, Callable[[Game, int | None], Agent]] = {"random": RandomAgent, "heuristic": HeuristicAgent}
BUILT_IN = (*_BOTS, "pretrained")
"""Names that never mean a path, even if there is a file of that name."""
OTHER_FORMS = (
    "search:SIMULATIONS",
    "the path of a checkpoint or run",
    "module:factory[:argument]",
    "text:module:function",
)

_FACTORY = re.compile(r"([^\W\d][\w.]*:[^\W\d][\w.]*)(?::(.*))?", re.DOTALL)


def split_label(name: str | os.PathLike[str]) -> tuple[str, str]:
    """`(label, agent)` from "label=agent". Without a label, the agent's name is its label.

    A path that exists is never split, as a sweep's folders have names like `seed=1`; nor is a factory's argument.
    """
    text = os.fspath(name)
    label, equals, rest = text.partition("=")
    factory = _FACTORY.fullmatch(label)
    if not (label and equals) or os.path.exists(text) or (factory and factory[2] is not None):
        return text, text
    return label, rest


def _load_checkpoint(path: Path | None, game: Game, seed: int | None, options: dict[str, Any]) -> Agent:
    """With no path, the agent that is shipped for this table."""
    for point in entry_points(group="ludarium.agents", name="checkpoint"):
        loaded: Agent = point.load()(path, game, seed, **options)
        return loaded
    what = path or "pretrained"
    raise ValueError(f"{what} cannot be loaded, as Ludarium is on the path but not installed; run pip install on it")


def agent(
    name: str | os.PathLike[str], game: Game, seed: int | None = None, *, greedy: bool = False, trust: bool = False
) -> Agent:
    """The agent with this name, for this game.

    A name is `random`, `heuristic`, `search:SIMULATIONS`, `pretrained` (the checkpoint shipped for this table), the
    path of a checkpoint or of a run (its latest checkpoint), or `module:factory[:argument]`, which is called as
    `factory(game, seed[, argument])`. `text:module:function` is a `TextAgent` that asks that function. A `label=`
    before a name is ignored.

    A checkpoint samples its actions unless `greedy`. One that names a network from outside Ludarium is loaded only
    with `trust`, as that imports the module which the file names.
    """
    if not isinstance(game, Game):
        raise ValueError(f"an agent needs a Game, from ludarium.game(...), not {shown(game)}")
    if not isinstance(name, str | os.PathLike):
        raise ValueError(f"an agent's name is text or a path, not {shown(name)}")
    text = split_label(name)[1]
    options = {"greedy": greedy, "trust": trust}
    if isinstance(name, str) and text in BUILT_IN:
        return _BOTS[text](game, seed) if text in _BOTS else _load_checkpoint(None, game, seed, options)
    if text and os.path.exists(path := os.path.expanduser(text)):
        return _load_checkpoint(Path(path), game, seed, options)
    if text == "search" or (text.startswith("search:") and not _FACTORY.fullmatch(text)):
        return SearchAgent(game, seed, simulations_in(text))
    if text.startswith("text:") and _FACTORY.fullmatch(function := text.removeprefix("text:")):
        return TextAgent(game, imported(function), seed)
    if factory := _FACTORY.fullmatch(text):
        arguments = () if factory[2] is None else (factory[2],)
        if not callable(make := imported(factory[1])):
            raise ValueError(f"{factory[1]} is not a function or a class, so it cannot make an agent")
        made = make(game, seed, *arguments)
        if not isinstance(made, Agent):
            raise ValueError(f"{text} returned {shown(made)}, which has no act(view) method")
        return made
    if re.search(r"[/\\]", text):
        raise ValueError(f"there is no checkpoint or run at {text}")
    raise ValueError(unknown("agent", text, [*BUILT_IN, *OTHER_FORMS]))
