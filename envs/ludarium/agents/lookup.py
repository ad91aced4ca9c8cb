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
from ludarium.core.game import Game
from ludarium.core.registry import imported
from ludarium.core.wording import shown, unknown
from ludarium.text import chat
from ludarium.text.agent import TextAgent

_BOTS: dict[str, Callable[[Game, int | None], Agent]] = {"random": RandomAgent, "heuristic": HeuristicAgent}
BUILT_IN = (*_BOTS, "pretrained")
"""Names that never mean a path, even if there is a file of that name."""
SHIPPED = ("pretrained", "pretrained-v1")
"""The checkpoints that come with Ludarium, by version."""
ALIASES = {"heuristic-v0": "heuristic", "pretrained-v0": "pretrained"}
"""A bare name means version 0 for good. Seeds, ids and stored files know only the bare name."""
OTHER_FORMS = (
    "search:SIMULATIONS",
    "the path of a checkpoint or run",
    "module:factory[:argument]",
    "text:module:function",
    "chat@MODEL",
)

_FACTORY = re.compile(r"([^\W\d][\w.]*:[^\W\d][\w.]*)(?::(.*))?", re.DOTALL)
_VERSIONED = re.compile(r"(heuristic|pretrained)-v[0-9]+")
_SIGNS_OF_TRAINING = ("checkpoint.json", "weights.safetensors", "checkpoints/step_*", "*/checkpoints/step_*")
"""A checkpoint's folder, a run or a sweep holds one of these."""


def _is_search(text: str) -> bool:
    return text == "search" or (text.startswith("search:") and not _FACTORY.fullmatch(text))


def _is_chat(text: str) -> bool:
    return text.startswith(chat.PREFIX)


def path_named(name: str | os.PathLike[str]) -> Path | None:
    """The file or folder that an agent's name, without its label, stands for.

    A name that can mean something else is a path only if there is a checkpoint, a run or a sweep at it.
    """
    text = os.fspath(name)
    path = Path(os.path.expanduser(text))
    if not text or name in BUILT_IN or not os.path.exists(path):
        return None
    is_a_name = _VERSIONED.fullmatch(text) or _is_search(text) or _FACTORY.fullmatch(text) or _is_chat(text)
    if isinstance(name, str) and is_a_name:
        return path if any(any(path.glob(sign)) for sign in _SIGNS_OF_TRAINING) else None
    return path


def resolved(name: str) -> str:
    """The name with an alias replaced by the bare name, and any label kept. Call it before keying or storing a name."""
    text = _split(name)[1]
    if text in ALIASES and path_named(text) is None:
        return name.removesuffix(text) + ALIASES[text]
    return name


def split_label(name: str | os.PathLike[str]) -> tuple[str, str]:
    """`(label, agent)` from "label=agent", with an alias resolved. Without a label, the agent's name is its label."""
    return _split(resolved(name) if isinstance(name, str) else os.fspath(name))


def _split(text: str) -> tuple[str, str]:
    """A path that exists is never split, as a sweep's folders have names like `seed=1`; nor is an agent's argument."""
    label, equals, rest = text.partition("=")
    factory = _FACTORY.fullmatch(label)
    has_argument = (factory and factory[2] is not None) or (_is_chat(label) and "," in label)
    if not (label and equals) or os.path.exists(text) or has_argument:
        return text, text
    return label, rest


def _load_checkpoint(source: Path | str, game: Game, seed: int | None, options: dict[str, Any]) -> Agent:
    """From a path, or by one of the names in `SHIPPED`."""
    for point in entry_points(group="ludarium.agents", name="checkpoint"):
        loaded: Agent = point.load()(source, game, seed, **options)
        return loaded
    raise ValueError(f"{source} cannot be loaded, as Ludarium is on the path but not installed; run pip install on it")


def built_in_agent(name: str, game: Game, seed: int | None, *, greedy: bool = False, trust: bool = False) -> Agent:
    """A bot, a shipped checkpoint or a search, whatever the working folder holds."""
    if name in _BOTS:
        return _BOTS[name](game, seed)
    if name in SHIPPED:
        return _load_checkpoint(name, game, seed, {"greedy": greedy, "trust": trust})
    return SearchAgent(game, seed, simulations_in(name))


def is_built_in(name: str) -> bool:
    """Whether `built_in_agent` makes it. An alias must have been resolved."""
    return name in _BOTS or name in SHIPPED or _is_search(name)


def agent(
    name: str | os.PathLike[str], game: Game, seed: int | None = None, *, greedy: bool = False, trust: bool = False
) -> Agent:
    """The agent with this name, for this game.

    A name is `random`, `heuristic`, `search:SIMULATIONS`, `pretrained` or `pretrained-v1` (the checkpoints shipped for
    this table), the path of a checkpoint or of a run (its latest checkpoint), or `module:factory[:argument]`, which is
    called as `factory(game, seed[, argument])`. `text:module:function` is a `TextAgent` that asks that function, and
    `chat@MODEL` one that asks the server at `OPENAI_BASE_URL`. A `label=` before a name is ignored. `heuristic-v0` and
    `pretrained-v0` are the same agents as the bare names.

    A checkpoint samples its actions unless `greedy`. One that names a network from outside Ludarium is loaded only
    with `trust`, as that imports the module which the file names.
    """
    if not isinstance(game, Game):
        raise ValueError(f"an agent needs a Game, from ludarium.game(...), not {shown(game)}")
    if not isinstance(name, str | os.PathLike):
        raise ValueError(f"an agent's name is text or a path, not {shown(name)}")
    text = split_label(name)[1]
    if path := path_named(text if isinstance(name, str) else Path(text)):
        return _load_checkpoint(path, game, seed, {"greedy": greedy, "trust": trust})
    if is_built_in(text) and isinstance(name, str):
        return built_in_agent(text, game, seed, greedy=greedy, trust=trust)
    if text.startswith("text:") and _FACTORY.fullmatch(function := text.removeprefix("text:")):
        return TextAgent(game, imported(function), seed)
    if _is_chat(text) and isinstance(name, str):
        return chat.chat_agent(text, game, seed)
    if factory := _FACTORY.fullmatch(text):
        arguments = () if factory[2] is None else (factory[2],)
        if not callable(make := imported(factory[1])):
            raise ValueError(f"{factory[1]} is not a function or a class, so it cannot make an agent")
        made = make(game, seed, *arguments)
        if not isinstance(made, Agent):
            raise ValueError(f"{text} returned {shown(made)}, which has no act(view) method")
        return made
    if isinstance(name, str) and (versioned := _VERSIONED.fullmatch(text)):
        known = ", ".join(alias for alias in (*ALIASES, *SHIPPED) if alias.startswith(f"{versioned[1]}-"))
        raise ValueError(f"unknown version {shown(text)}; this release of Ludarium has {known}")
    if re.search(r"[/\\]", text) or not isinstance(name, str):
        raise ValueError(f"there is no checkpoint or run at {text}")
    raise ValueError(unknown("agent", text, [*BUILT_IN, *SHIPPED[1:], *OTHER_FORMS]))
