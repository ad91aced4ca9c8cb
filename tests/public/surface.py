"""Lists all that programs may rely on. `python tests/public/surface.py` records the list in `surface.txt`.

After a release, a line may be added, and a function may gain an optional argument at its end. Nothing else may change.
"""

import argparse
import contextlib
import dataclasses
import importlib
import inspect
import re
import typing
from pathlib import Path
from unittest import mock

from pydantic import BaseModel

import ludarium
from ludarium.adapters.one_seat import OneSeat
from ludarium.agents.lookup import BUILT_IN, OTHER_FORMS, SHIPPED
from ludarium.authoring import Record
from ludarium.core.engine import REWARDS
from ludarium.core.registry import game_ids, imported
from ludarium.render import Replay
from ludarium.web import server
from ludarium.web.advice import Adviser
from ludarium.web.sitting import Sitting
from ludarium_training.cli import COMMANDS, main
from ludarium_training.files import data_folder
from ludarium_training.learning.config import Config

RECORD = Path(__file__).with_name("surface.txt")
MODULES = (
    "ludarium",
    "ludarium.authoring",
    "ludarium.conformance",
    "ludarium.openspiel",
    "ludarium.render",
    "ludarium_training",
    "ludarium_training.arena",
    "ludarium_training.cluster",
    "ludarium_training.sb3",
)
REGISTERED = ("ludarium.adapters.single:GymnasiumEnv", "ludarium.adapters.vector:GymnasiumVectorEnv")
"""Classes that Gymnasium makes. Others that a caller is only handed are found by following annotations."""
ALSO_HANDED = (
    "ludarium.text.agent:Replies",
    "ludarium_training.learning.rollout:Rollout",
    "ludarium_training.learning.rollout:Samples",
    "ludarium_training.learning.run:Update",
    "ludarium_training.networks.base:Events",
)
NAMED_IN_FILES = (
    "ludarium.games.aleph.foils:idle",
    "ludarium.games.aleph.foils:sentry",
    "ludarium_training.exploiting:greedy_checkpoint",
    "ludarium_training.exploiting:trusted_greedy_checkpoint",
    "ludarium_training.learners.mmd:Mmd",
    "ludarium_training.learners.ppo:Ppo",
    "ludarium_training.networks.recurrent:Recurrent",
    "ludarium_training.ppo.network:Mlp",
    "ludarium_training.ppo.network:Scorer",
    "ludarium_training.ppo.pooling:PoolingScorer",
)
"""Configs, runs and checkpoints hold these paths."""
NOT_CONSTRUCTED = (
    "Agent",
    "Array",
    "Batch",
    "Evaluation",
    "Game",
    "Painter",
    "Panel",
    "Scene",
    "State",
    "Tournament",
    "View",
)
"""Callers get these from functions, or subclass them without a constructor of their own."""
ENGINES_OWN = ("DTYPE", "MEANINGS", "journal", "box_number", "counter", "script", "row_size", "reward", "margin_scale")
"""Members of records that only the engine uses."""


def _is_ours(kind):
    return inspect.isclass(kind) and kind.__module__.startswith("ludarium")


def _signature(function):
    """Without annotations, which versions of Python spell differently."""
    parameters = list(inspect.signature(function).parameters.values())
    is_method = "." in function.__qualname__ and parameters and parameters[0].name in ("self", "cls")
    bare = [one.replace(annotation=one.empty) for one in parameters[bool(is_method) :]]
    return str(inspect.Signature(bare))


def _classes_in(hint):
    if _is_ours(hint):
        yield hint
    for part in typing.get_args(hint):
        yield from _classes_in(part)


def _members(kind):
    """Name -> a method, or an attribute's annotation. What another library's base class gives is left out."""
    members = {}
    for base in filter(_is_ours, reversed(kind.__mro__)):
        assigned = re.findall(r"^ +((?:self\.\w+(?:, )?)+)(?::.*?)? = ", inspect.getsource(base), re.MULTILINE)
        members |= dict.fromkeys(re.findall(r"self\.(\w+)", " ".join(assigned)))
        for name, value in vars(base).items():
            function = value.fget if isinstance(value, property) else getattr(value, "__func__", value)
            is_method = inspect.isfunction(function) and not isinstance(value, property)
            members[name] = function if is_method else getattr(function, "__annotations__", {}).get("return")
        members |= inspect.get_annotations(base)
    if issubclass(kind, Record):
        members = {name: value for name, value in members.items() if name not in ENGINES_OWN}
    return {name: value for name, value in members.items() if name == "__len__" or not name.startswith(("_", "model_"))}


def _lines(name, value, handed, *, constructed=True):
    """Adds to `handed` the classes of ours that this gives to its caller."""
    if inspect.ismodule(value):
        yield name
        for inner in value.__all__:
            yield from _lines(f"{name}.{inner}", getattr(value, inner), handed)
    elif inspect.isfunction(value):
        handed += _classes_in(value.__annotations__.get("return"))
        yield name + _signature(value)
    elif _is_ours(value) and issubclass(value, tuple):
        yield f"{name}, a tuple of {', '.join(value._fields)}"
    elif _is_ours(value):
        own = inspect.isfunction(vars(value).get("__init__")) and value.__name__ not in NOT_CONSTRUCTED
        yield name + (_signature(value.__init__) if own and constructed else "")
    else:
        yield name
    for member, inner in _members(value).items() if _is_ours(value) else ():
        if inspect.isfunction(inner):
            yield from _lines(f"{name}.{member}", inner, handed)
        elif member not in getattr(value, "_fields", ()):
            handed += _classes_in(inner)
            yield f"{name}.{member}"


def python():
    modules, handed = list(map(importlib.import_module, MODULES)), list(map(imported, REGISTERED + ALSO_HANDED))
    for module in modules:
        yield from _lines(module.__name__, module, handed)
    done = [getattr(module, name) for module in modules for name in module.__all__]
    for kind in handed:
        if kind not in done:
            done.append(kind)
            yield from _lines(f"<{kind.__name__}>", kind, handed, constructed=not dataclasses.is_dataclass(kind))
    yield f"<options of the Gymnasium and SB3 envs>{_signature(OneSeat.__init__).replace('game, size, ', '')}"


def _parser_of(command):
    with (
        mock.patch.object(argparse.ArgumentParser, "parse_intermixed_args", autospec=True) as parse,
        contextlib.suppress(SystemExit),
    ):
        parse.side_effect = SystemExit
        main([command])
    return parse.call_args.args[0]


def command_line():
    for command in COMMANDS:
        actions = _parser_of(command)._actions
        places = [f"{one.metavar}{one.nargs or ''}" for one in actions if not one.option_strings]
        yield " ".join(["ludarium", command, *places])
        for one in (one for one in actions if one.option_strings and one.dest != "help"):
            value = "" if one.nargs == 0 else f" VALUE{one.nargs or ''}, by default {one.default}"
            yield from (f"ludarium {command} {flag}{value}" for flag in one.option_strings)


def _keys(model, prefix=""):
    for name, field in model.model_fields.items():
        yield prefix + name
        for inner in _classes_in(field.annotation):
            yield from _keys(inner, f"{prefix}{name}.") if issubclass(inner, BaseModel) else ()


def configs():
    yield from (f"path {path}{_signature(imported(path))}" for path in NAMED_IN_FILES)
    yield from (f"key {key}" for key in _keys(Config))
    yield from (f"group {path.parent.name}={path.stem}" for path in data_folder("configs").glob("*/*.yaml"))


def names():
    for game_id in (one for one in game_ids() if one.partition("-")[0] in ("alea", "cetatea", "aleph")):
        definition = ludarium.game(game_id)._engine.definition
        yield from (f"game {game_id} for {players}" for players in definition.players)
        yield from (f"game {game_id}, variant {variant}" for variant in definition.variants)
    yield from (f"agent {name}" for name in (*BUILT_IN, *SHIPPED[1:], *OTHER_FORMS))
    yield from (f"reward {name}" for name in REWARDS)


def routes():
    sitting = Sitting(game := ludarium.game("alea"), "random")
    apps = {"play": server.play_app(sitting, Adviser(sitting)), "replay": server.replay_app(Replay(game, 0, []))}
    for command, app in apps.items():
        for rule in app.url_map.iter_rules():
            yield from (f"{command}: {method} {rule}" for method in rule.methods - {"HEAD", "OPTIONS"})


def current():
    parts = (python, command_line, configs, names, routes)
    return "\n".join("".join([f"# {part.__name__}\n", *sorted({f"{line}\n" for line in part()})]) for part in parts)


if __name__ == "__main__":
    RECORD.write_text(current(), encoding="utf-8", newline="\n")
