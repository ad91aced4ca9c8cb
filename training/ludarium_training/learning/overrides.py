"""A command line's KEY=VALUE, in the terms that Hydra needs."""

import contextlib
import os
import re
from collections.abc import Sequence

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import OverrideParseException

import ludarium
from ludarium.core.wording import unknown
from ludarium_training.learning.config import THOUSANDS
from ludarium_training.learning.config_files import HEADER, PATH_KEYS, ConfigFolder

_LIST_KEYS = ("game.components", "eval.against")
_PLAIN_LIST = re.compile(r"""\[([^]['"{}]+)\]""")
_LISTS = ("[]", "['", '["', "[{")
"""How a list begins once its names have quotes. A path may begin with a bracket too."""


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _quoted(value: str) -> str:
    return str(QuotedString(value, Quote.single).with_quotes())


def _items_quoted(found: re.Match[str]) -> str:
    return f"[{','.join(_quoted(item.strip()) for item in found[1].split(','))}]"


def _parsed(text: str, sweep: bool) -> Override:
    """Hydra's grammar wants quotes round accents, spaces and backslashes. This adds them."""
    written_key, equals, value = text.partition("=")
    key = key_of(text)
    if not equals and not text.startswith("~"):
        raise ValueError(f"{text!r} is not an override; write KEY=VALUE, such as game=alea")
    if not key.startswith(("network", "learner")):  # quotes leave 500.000 to the schema, which knows if it is a count
        text = re.sub(rf"(?<=[=,:\[ ])({THOUSANDS})(?=[,\]}} ]|$)", r"'\1'", text)
    if key in _LIST_KEYS and re.fullmatch(r"\[.*\]", value) and not os.path.exists(value):
        value = _PLAIN_LIST.sub(_items_quoted, value)
        text = f"{written_key}={value}"
    parts = value.split(",") if sweep and key != "out" else [value]
    is_path = key in PATH_KEYS and value not in ("", "null") and value[0] not in "'\"{" and value[:2] not in _LISTS
    for spelling in ([] if is_path else [text]) + [f"{written_key}={','.join(map(_quoted, parts))}"]:
        with contextlib.suppress(OverrideParseException):
            return OverridesParser.create().parse_overrides([spelling])[0]
    raise ValueError(f"{text!r} is not an override that Hydra can read")


def alternatives(text: str, sweep: bool) -> list[str]:
    """One override or, for `seed=1,2` in a sweep, one for each value."""
    override = _parsed(text, sweep)
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not sweep or not override.is_discrete_sweep():
        raise ValueError(f"{text} has several values: sweep over them with -m, or write a list in [ ]")
    return [f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()]


def choosing_game(name: str, game_id: str, folder: ConfigFolder) -> list[str]:
    """A game with no config of its own has that of `custom`."""
    config = game_id.removesuffix("-v0")
    return [f"game={config if config in folder.choices('game') else 'custom'}", f"game.name={_quoted(name)}"]


def completed(overrides: Sequence[str], folder: ConfigFolder) -> list[str]:
    """Checks the choices of groups, and says in Hydra's terms what a game or a network with no config means."""
    keys = [key_of(override) for override in overrides]
    whole = ["network=custom"] if "network._target_" in keys and "network" not in keys else []
    for key, override in zip(keys, overrides, strict=True):
        choice = override.partition("=")[2].strip("'\"")
        known = folder.choices(key)
        if key == "game" and choice not in known:
            whole += choosing_game(choice, ludarium.game(choice).id, folder)
        elif known and choice not in (*known, "null", ""):
            raise ValueError(unknown(f"{key} config", choice, known))
        elif key == "experiment" and choice in known and not HEADER.match(folder.text(f"{key}/{choice}")):
            raise ValueError(f"experiment/{choice}.yaml needs the line '# @package _global_' at its top")
        else:
            whole.append(f"{key}={choice}" if known and choice else override)
    return whole
