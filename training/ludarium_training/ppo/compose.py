"""From overrides to the configs of one run or of a sweep, with Hydra."""

import contextlib
import itertools
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import hydra
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException, OverrideParseException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

import ludarium
from ludarium.core.document import read_text
from ludarium.core.wording import unknown
from ludarium_training.files import data_folder, new_folder
from ludarium_training.ppo.config import validated
from ludarium_training.ppo.folder import stored_config
from ludarium_training.ppo.storage import OUR_NETWORKS

PATH_KEYS = ("out", "init", "game.components", "eval.against")
_OUR_FACTORY = re.compile(r"ludarium\.games\.\w+\.foils:[a-z]\w*")
_HEADER = re.compile(r"^# *@package .*\n", re.MULTILINE)


def _header_first(text: str) -> str:
    """Hydra overlooks a `# @package` line that follows a comment or `---`."""
    found = _HEADER.search(text)
    return found[0] + text[: found.start()] + text[found.end() :] if found else text


def _has_header(path: Path) -> bool:
    return _HEADER.match(read_text(path)) is not None


@contextlib.contextmanager
def _overlaid(user_folder: Path | None) -> Iterator[Path]:
    """A folder of the packaged configs, with the user's on top, all in the UTF-8 that Hydra reads."""
    if user_folder is not None and not user_folder.is_dir():
        raise ValueError(f"--config-dir {user_folder} is not a folder")
    with tempfile.TemporaryDirectory() as name:
        for folder in (data_folder("configs"), *([] if user_folder is None else [user_folder])):
            for path in [*folder.glob("*.y*ml"), *folder.glob("*/*.y*ml")]:
                copy = Path(name, path.relative_to(folder)).with_suffix(".yaml")
                copy.parent.mkdir(exist_ok=True)
                try:
                    copy.write_text(_header_first(read_text(path)), encoding="utf-8")
                except ValueError as error:
                    copy.unlink(missing_ok=True)
                    warnings.warn(f"{path} is left out: {error}", stacklevel=2)
        yield Path(name)


def _quoted(value: str) -> str:
    return str(QuotedString(value, Quote.single).with_quotes())


def _parsed(text: str, sweep: bool) -> Override:
    """Hydra's grammar wants quotes round accents, spaces and backslashes. This adds them."""
    key, equals, value = text.partition("=")
    if not equals and not key.startswith("~"):
        raise ValueError(f"{text!r} is not an override; write KEY=VALUE, such as game=alea")
    parts = value.split(",") if sweep and key != "out" else [value]
    is_path = key in PATH_KEYS and value not in ("", "null") and value[0] not in "'\"{"
    for spelling in ([] if is_path else [text]) + [f"{key}={','.join(map(_quoted, parts))}"]:
        with contextlib.suppress(OverrideParseException):
            return OverridesParser.create().parse_overrides([spelling])[0]
    raise ValueError(f"{text!r} is not an override that Hydra can read")


def _spellings(override: Override, sweep: bool) -> list[str]:
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not sweep or not override.is_discrete_sweep():
        raise ValueError(f"{override.input_line} has several values: sweep over them with -m, or write a list in [ ]")
    return [f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()]


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _completed(overrides: Sequence[str], folder: Path) -> list[str]:
    """Checks the choices of groups, and says in Hydra's terms what a game or a network with no config means."""
    keys, completed = [_key(override) for override in overrides], []
    for key, override in zip(keys, overrides, strict=True):
        choice, known = override.partition("=")[2].strip("'\""), sorted(p.stem for p in (folder / key).glob("*.yaml"))
        if key == "game" and choice not in known:
            name = ludarium.game(choice).id.removesuffix("-v0")
            completed += [f"game={name if name in known else 'custom'}", f"game.name={_quoted(choice)}"]
        elif known and choice not in (*known, "null", ""):
            raise ValueError(unknown(f"{key} config", choice, known))
        elif key == "experiment" and choice in known and not _has_header(folder / key / f"{choice}.yaml"):
            raise ValueError(f"experiment/{choice}.yaml needs the line '# @package _global_' at its top")
        else:
            completed.append(f"{key}={choice}" if known and choice else override)
    return ["network=custom", *completed] if "network._target_" in keys and "network" not in keys else completed


def _all_keys(node: Any, prefix: str = "") -> Iterator[str]:
    for key, value in node.items():
        yield f"{prefix}{key}"
        if isinstance(value, dict):
            yield from _all_keys(value, f"{prefix}{key}.")


def _plain(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


def _compose(name: str, overrides: list[str], folder: Path) -> dict[str, Any]:
    try:
        return _plain(hydra.compose(name, overrides))
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        if missing := re.match(r"Could not override '(.*?)'\.", str(error)):
            groups = [override for override in overrides if (folder / _key(override)).is_dir()]
            with contextlib.suppress(HydraException):
                keys = list(_all_keys(OmegaConf.to_container(hydra.compose(name, groups))))
                section = missing[1].rpartition(".")[0]
                nearby = [key for key in keys if key.rpartition(".")[0] == section] or keys
                raise ValueError(unknown("config key", missing[1], nearby)) from None
        problem = " ".join(str(error).split("Config search path")[0].split()).replace(str(folder), "configs")
        raise ValueError(f"the config cannot be put together: {problem}") from None


def _imports(data: dict[str, Any]) -> list[str]:
    """What a config names outside Ludarium: its network, its game and its opponents."""
    config = validated(data)
    names = [config.game.name, config.eval.against, *(one.agent for one in config.opponents.fixed)]
    names = [name for name in names if ":" in name and not _OUR_FACTORY.fullmatch(name) and not Path(name).exists()]
    target = str(config.network.get("_target_"))
    return names if OUR_NETWORKS.fullmatch(target) else [*names, target]


def _resumed(config: dict[str, Any], overrides: Sequence[str]) -> dict[str, Any]:
    """A run that is resumed keeps its stored config, but for the keys that are given again."""
    run = validated(config)
    stored = stored_config(Path(run.out).expanduser()) if run.resume and run.out else None
    if stored is None:
        return config
    merged: dict[str, Any] = stored.model_dump(mode="json") | {"out": run.out, "resume": True, "trust": run.trust}
    for override in overrides:
        *sections, last = ("game.name" if _key(override) == "game" else _key(override)).split(".")
        source, target = config, merged
        for section in sections:
            source, target = source.get(section) or {}, target.get(section) or {}
        if last in source:
            target[last] = source[last]
    for name in set(_imports(merged)) - set(_imports(config)):
        if not run.trust:
            raise ValueError(
                f"resuming {run.out} would import {name}, which runs its code; if you trust it, add trust=true"
            )
    return merged


def _job_name(overrides: Sequence[str]) -> str:
    return re.sub(r"[^\w.,=+-]+", "_", ",".join(overrides).replace("'", ""))[:200]


def compose_jobs(
    arguments: Sequence[str], *, sweep: bool = False, config_dir: Path | None = None, config_name: str = "train"
) -> list[dict[str, Any]]:
    """One config for each job. In a sweep, each job's `out` is a folder under the one given, named for its values."""
    choices = [_spellings(_parsed(argument, sweep), sweep) for argument in arguments]
    jobs, config_name = [], re.sub(r"\.ya?ml$", "", config_name)
    with _overlaid(config_dir) as folder, hydra.initialize_config_dir(str(folder), version_base="1.3"):
        if config_name not in (names := sorted(path.stem for path in folder.glob("*.yaml"))):
            raise ValueError(unknown("config name", config_name, names))
        for overrides in itertools.product(*choices):
            swept = [override for override, options in zip(overrides, choices, strict=True) if len(options) > 1]
            jobs.append((_compose(config_name, _completed(overrides, folder), folder), overrides, swept))
    for config, _, _ in jobs:
        validated(config)
    if sweep:
        labels = [_job_name(swept) or "job" for _, _, swept in jobs]
        if len(set(labels)) < len(labels):
            raise ValueError("two jobs of this sweep would share a folder; give each value once")
        root = None if all(config["out"] is not None for config, _, _ in jobs) else new_folder("sweep")
        for (config, _, _), label in zip(jobs, labels, strict=True):
            config["out"] = str(Path(root or str(config["out"]), label))
    return [_resumed(config, overrides) for config, overrides, _ in jobs]
