"""Who plays: agents as the user gives them, pinned down so that any process can make the same ones."""

import contextlib
import hashlib
import json
import os
import re
import secrets
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import ludarium
from ludarium import Agent, Game
from ludarium.agents.lookup import BUILT_IN, SHIPPED, built_in_agent, is_built_in, path_named, split_label
from ludarium.core.game import engine_of
from ludarium.core.wording import shown, unknown
from ludarium.text import chat
from ludarium.text.agent import Asking, asking_of
from ludarium_training.checkpoints import (
    CheckpointInfo,
    checkpoint_at,
    find_checkpoint,
    opponents_stated,
    read_info,
    trained_on,
)

Given = str | os.PathLike[str] | Agent
"""An agent's name, or a live agent."""

TRACKS = ("plain", "assisted")
ID_SCHEME = "0.1.0"
"""Part of a named agent's id. It never follows the package's version, or every stored game would be played again."""
FROZEN_MODULES = {"ludarium.games.aleph.foils": "f63c3318bbb8689cc199542722aed0195b03aedac92cbea0fc9a63f9aae36141"}
"""Our own factories never change their play, so they keep the hash that their source first had."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@contextlib.contextmanager
def working_in(folder: str | None) -> Iterator[None]:
    """Runs an agent's code in its own working folder, if it has one. Wherever it then goes, the process comes back."""
    home = os.getcwd()
    try:
        if folder is not None:
            os.chdir(folder)
        yield
    finally:
        with contextlib.suppress(OSError):
            os.chdir(home)


def _made(source: str | Path, game: Game, seed: int, greedy: bool, trust: bool) -> Agent:
    if isinstance(source, str) and is_built_in(source):
        return built_in_agent(source, game, seed, greedy=greedy, trust=trust)
    return ludarium.agent(source, game, seed, greedy=greedy, trust=trust)


class Training(NamedTuple):
    """`None` is unknown."""

    track: str | None = None
    trained_against: list[str] | None = None
    trained_on: list[str] | None = None


_UNSTATED = Training()


def _stated_by(agent: object) -> Training:
    """From the agent's attributes of those names. One with another kind of `track` means something else by it."""
    track = getattr(agent, "track", None)
    if isinstance(track, str) and track not in TRACKS:
        warnings.warn(f"{unknown('track', track, TRACKS)}, so {type(agent).__name__}'s is unknown", stacklevel=2)
    opponents, sets = opponents_stated(getattr(agent, "trained_against", None)), getattr(agent, "trained_on", None)
    sets = list(sets) if isinstance(sets, list | tuple) and all(isinstance(one, str) for one in sets) else None
    return Training(track if isinstance(track, str) and track in TRACKS else None, opponents, sets)


@dataclass(frozen=True)
class Entrant:
    """One agent of a match or a tournament."""

    label: str
    source: str | Path | Agent
    """A name, a checkpoint's own folder, or a live agent."""
    key: str
    """What its seeds are derived from. Neither a label nor a checkpoint's place on the disk changes it."""
    fingerprint: str
    """Changes when its play may have changed, so that stored games are not credited to another agent."""
    greedy: bool = False
    trust: bool = False
    info: CheckpointInfo | None = None
    method: str | None = None
    """The label that it shares with other training seeds."""
    run: str | None = None
    """Equal for the checkpoints of one training run."""
    working_folder: str | None = None
    """Where its code moved to when it was first made, as some modules do to find their files."""
    stated: Training = _UNSTATED
    """What an agent that is no checkpoint says of its training."""
    asking: Asking | None = None
    """Of a text agent."""

    @property
    def id(self) -> str:
        """What its games are stored under."""
        return digest(self.key, self.fingerprint)[:16]

    @property
    def is_named(self) -> bool:
        return isinstance(self.source, str | Path)

    @property
    def may_be_slow(self) -> bool:
        """A search, or a factory, about which nothing is known."""
        return isinstance(self.source, str) and self.source not in (*BUILT_IN, *SHIPPED)

    @property
    def training(self) -> Training:
        info = self.info
        return Training(TRACKS[info.action_features], info.trained_against, trained_on(info)) if info else self.stated

    def make(self, game: Game, seed: int) -> Agent:
        if not isinstance(self.source, str | Path):
            return self.source
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `enter` has shown them once
            return _made(self.source, game, seed, self.greedy, self.trust)

    def about(self) -> dict[str, Any]:
        """What a result records of it, with `None` for what is not known."""
        info, source = self.info, self.source
        track, met, _ = self.training
        of_a_run = info if info and info.config else None
        if isinstance(source, Path) and source.is_relative_to(Path.cwd()):
            source = source.relative_to(Path.cwd())  # a report is published, and need not show the user's home
        return {
            "agent": str(source) if self.is_named else f"live {type(source).__qualname__}",
            "track": track,
            "trained_against": met,
            "trained_against_heuristic": None if met is None else any(split_label(n)[1] == "heuristic" for n in met),
            "greedy": info and self.greedy,
            "steps": of_a_run and of_a_run.steps,
            "training_seed": of_a_run and of_a_run.seed,
            "weights_sha256": info and info.weights_sha256,
        }


def _file_hash(path: str | Path | None) -> str | None:
    if not path or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _code_hashes(name: str, game: Game) -> list[str | None]:
    """Of the files that plainly decide how a named agent plays: a bot's constants, a factory's module and argument."""
    module, _, rest = name.removeprefix("text:").partition(":")
    definition = engine_of(game).definition
    bot, guide = definition.bot, definition.guide
    if module == "search" and rest.isdigit():
        return [_file_hash(bot.constants if bot else None), _file_hash(guide.weights if guide else None)]
    if rest and module in sys.modules:
        source = FROZEN_MODULES.get(module) or _file_hash(getattr(sys.modules[module], "__file__", None))
        return [source, _file_hash(rest.partition(":")[2])]
    return [_file_hash(bot.constants) if bot and name != "random" else None]


def enter(given: Given, game: Game, *, greedy: bool, trust: bool, label: str | None = None) -> Entrant:
    """An agent as the user gave it. A run stands for the checkpoint that is its latest now."""
    if not isinstance(given, str | os.PathLike):
        if isinstance(given, type) or not isinstance(given, Agent):
            raise ValueError(f"an agent is a name, a path or an object with an act(view) method, not {shown(given)}")
        label = label or type(given).__name__
        return Entrant(
            label, given, f"live:{label}", secrets.token_hex(16), stated=_stated_by(given), asking=asking_of(given)
        )
    own_label, name = split_label(given)
    path = path_named(name if isinstance(given, str) else Path(name))
    if path is None and not isinstance(given, str):
        raise ValueError(f"there is no checkpoint or run at {name}")
    source = name if path is None else find_checkpoint(path)
    return pinned(source, game, greedy=greedy, trust=trust, label=label or own_label)


def pinned(
    source: str | Path, game: Game, *, greedy: bool = False, trust: bool = False, label: str | None = None
) -> Entrant:
    """A name that is no path, or a checkpoint's own folder. The agent is checked by making it once."""
    label = label or str(source)
    home = moved_to = os.getcwd()
    made = None
    with working_in(None):
        try:
            made = _made(source, game, 0, greedy, trust)
        except (ValueError, OSError, ImportError) as error:
            if isinstance(source, str) and source not in str(error) and not source.startswith(chat.PREFIX):
                error.add_note(f"(while making agent {printable(label)})")
            raise
        except KeyboardInterrupt:
            raise
        except BaseException:
            pass  # no mistake in the name but a fault of the agent's, which is reported as such when it is to play
        with contextlib.suppress(OSError):
            moved_to = os.getcwd()
    if isinstance(source, str) and source not in SHIPPED:
        key, asking = chat.identity(source) if source.startswith(chat.PREFIX) else source, asking_of(made)
        awaited = ["awaited"] if asking and not asking.is_plain else []  # 0.1.0 stored random play for these
        fingerprint = digest(key, ID_SCHEME, _code_hashes(key, game), *awaited)
        own_folder = None if moved_to == home else moved_to
        entrant = Entrant(label, source, key, fingerprint, greedy, trust, working_folder=own_folder)
        return replace(entrant, stated=_stated_by(made), asking=asking)
    info = read_info(checkpoint_at(source, game))
    key = f"checkpoint:{info.weights_sha256}"
    source = source.absolute() if isinstance(source, Path) else source
    return Entrant(label, source, key, digest(key, info.network, greedy), greedy, trust, info)


def told_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Gives the second and later entries of one agent their own keys, and so their own seeds and games."""
    seen: Counter[str] = Counter()
    distinct = []
    for entrant in entrants:
        seen[entrant.key] += 1
        if (copy := seen[entrant.key]) > 1:
            entrant = replace(entrant, key=f"{entrant.key}#{copy}")
        distinct.append(entrant)
    return distinct


def printable(label: str) -> str:
    """A label for one line of text: control characters and undecodable bytes are spelled out."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], label)
