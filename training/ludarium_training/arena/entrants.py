"""Who plays: agents as the user gives them, pinned down so that any process can make the same ones."""

import hashlib
import json
import os
import re
import secrets
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ludarium
from ludarium import Agent, Game
from ludarium.agents.lookup import BUILT_IN, split_label
from ludarium.core.wording import shown
from ludarium_training.checkpoints import PRETRAINED, CheckpointInfo, find_checkpoint, read_info, shipped_checkpoint

Given = str | os.PathLike[str] | Agent
"""An agent's name, or a live agent."""

ID_SCHEME = "0.1.0"
"""Part of a named agent's id. It never follows the package's version, or every stored game would be played again."""
FROZEN_MODULES = {"ludarium.games.aleph.foils": "f63c3318bbb8689cc199542722aed0195b03aedac92cbea0fc9a63f9aae36141"}
"""Our own factories never change their play, so they keep the hash that their source first had."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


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
        return isinstance(self.source, str) and self.source not in BUILT_IN

    def make(self, game: Game, seed: int) -> Agent:
        if not isinstance(self.source, str | Path):
            return self.source
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `enter` has shown them once
            return ludarium.agent(self.source, game, seed, greedy=self.greedy, trust=self.trust)

    def about(self) -> dict[str, Any]:
        """What a result records of it. Only a checkpoint says how it was trained, so the rest have `None` there."""
        info, source = self.info, self.source
        if isinstance(source, Path) and source.is_relative_to(Path.cwd()):
            source = source.relative_to(Path.cwd())  # a report is published, and need not show the user's home
        return {
            "agent": str(source) if self.is_named else f"live {type(source).__qualname__}",
            "track": info and ("assisted" if info.action_features else "plain"),
            "trained_against": info and info.trained_against,
            "trained_against_heuristic": info and any(split_label(n)[1] == "heuristic" for n in info.trained_against),
            "greedy": info and self.greedy,
            "steps": info and info.steps,
            "training_seed": info and info.seed,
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
    bot, guide = game._definition.bot, game._definition.guide
    if module == "search" and rest.isdigit():
        return [_file_hash(bot.constants if bot else None), _file_hash(guide.weights if guide else None)]
    if rest and module in sys.modules:
        source = FROZEN_MODULES.get(module) or _file_hash(getattr(sys.modules[module], "__file__", None))
        return [source, _file_hash(rest.partition(":")[2])]
    return [_file_hash(bot.constants) if bot and name != "random" else None]


def _checkpoint_folder(given: str | os.PathLike[str], name: str, game: Game) -> Path | None:
    if isinstance(given, str) and name in BUILT_IN:
        return shipped_checkpoint(game) if name == PRETRAINED else None
    path = os.path.expanduser(name)
    return find_checkpoint(Path(path)) if name and os.path.exists(path) else None


def enter(given: Given, game: Game, *, greedy: bool, trust: bool, label: str | None = None) -> Entrant:
    """Checks an agent by making it once. A run stands for the checkpoint that is its latest now."""
    if not isinstance(given, str | os.PathLike):
        if isinstance(given, type) or not isinstance(given, Agent):
            raise ValueError(f"an agent is a name, a path or an object with an act(view) method, not {shown(given)}")
        label = label or type(given).__name__
        return Entrant(label, given, f"live:{label}", secrets.token_hex(16))

    own_label, name = split_label(given)
    label, folder = label or own_label, _checkpoint_folder(given, name, game)
    try:
        ludarium.agent(folder or name, game, 0, greedy=greedy, trust=trust)
    except (ValueError, OSError, ImportError) as error:
        if folder is None and name not in str(error):
            error.add_note(f"(while making agent {printable(label)})")
        raise
    except (Exception, SystemExit):
        pass  # no mistake in the name but a fault of the agent's, which is reported as such when it is to play
    if folder is None:
        return Entrant(label, name, name, digest(name, ID_SCHEME, _code_hashes(name, game)), greedy, trust)
    info = read_info(folder)
    key = f"checkpoint:{info.weights_sha256}"
    source = name if isinstance(given, str) and name == PRETRAINED else folder.absolute()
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
