"""All that is asked of Hydra."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import hydra
import yaml
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from hydra.version import VersionBase
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ludarium.core.wording import unknown
from ludarium_training.learning.config import differences, leaves
from ludarium_training.learning.config_files import ConfigFolder, as_meant, overlaid
from ludarium_training.learning.overrides import completed, key_of

_FAULTS = (HydraException, OmegaConfBaseException, yaml.YAMLError)
_FILLED_IN = ("overrides.task", "runtime.", "job.config_name", "job.override_dirname", "searchpath")
"""The keys under `hydra` that composing itself sets or obeys. The others serve Hydra's launcher, which is not used."""


def plain(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


def _refuse_hydra_keys(keys: Sequence[str]) -> None:
    if ignored := [key for key in keys if re.match(r"hydra\b(?!\.searchpath$)", key)]:
        raise ValueError(f"{ignored[0]} would do nothing, as Hydra only composes the config; out= sets a run's folder")


@contextlib.contextmanager
def _callers_hydra_set_aside() -> Iterator[None]:
    """Hydra keeps an app's state in singletons, and would merge its stored config `train` into ours."""
    store = ConfigStore.instance()
    kept = (GlobalHydra.instance().hydra, VersionBase.instance().getbase(), JobRuntime().get("name"), store.repo)
    GlobalHydra.instance().clear()
    store.repo = {name: entry for name, entry in store.repo.items() if name == "hydra" or name.startswith("_")}
    try:
        yield
    finally:
        GlobalHydra.instance().hydra, VersionBase.instance().version_base, name, store.repo = kept
        JobRuntime().set("name", name)


class Composer:
    def __init__(self, folder: ConfigFolder, name: str) -> None:
        if name not in folder.choices(""):
            raise ValueError(unknown("config name", name, folder.choices("")))
        self.folder = folder
        self._name = name

    def compose(self, overrides: Sequence[str]) -> dict[str, Any]:
        _refuse_hydra_keys([key_of(override) for override in overrides])
        overrides = completed(overrides, self.folder)
        try:
            config = self._unresolved(self._name, overrides)
            hydras = config.pop("hydra")
            if self.folder.users_own:
                changed = differences(self._unresolved(None, [])["hydra"], hydras)
                _refuse_hydra_keys([f"hydra.{key}" for key in changed if not key.startswith(_FILLED_IN)])
            return plain(OmegaConf.create(as_meant(config)))
        except _FAULTS as error:
            raise ValueError(self._unknown_key(overrides) or self._problem(error)) from None

    def _unresolved(self, name: str | None, overrides: list[str]) -> dict[str, Any]:
        return cast(dict[str, Any], OmegaConf.to_container(hydra.compose(name, overrides, return_hydra_config=True)))

    def _unknown_key(self, overrides: list[str]) -> str | None:
        """Looks for the override that names no key of the config which the groups alone give."""
        groups = [override for override in overrides if self.folder.choices(key_of(override))]
        try:
            keys = [key for key, _ in leaves(OmegaConf.to_container(hydra.compose(self._name, groups)))]
        except _FAULTS:
            return None
        for given in (key_of(override) for override in overrides if override[0] != "+" and override not in groups):
            if not any(f"{key}.".startswith(f"{given}.") for key in keys):
                section = given.rpartition(".")[0]
                return unknown("config key", given, [key for key in keys if key.rpartition(".")[0] == section] or keys)
        return None

    def _problem(self, error: Exception) -> str:
        if isinstance(error, MissingConfigException) and error.missing_cfg_file:
            problem = f"there is no config {error.missing_cfg_file}"
        else:
            problem = " ".join(f"{error} {error.__cause__ or ''}".split()).replace(str(self.folder.path), "configs")
        return f"the config cannot be put together: {problem}"

    def keys_given(self, overrides: Sequence[str]) -> list[str]:
        """What a command sets itself: by overrides, by an experiment, or in the user's files. Defaults are left out."""
        keys = [key_of(override) for override in overrides]
        given = self.folder.users_own | {f"experiment/{name}" for name in self.folder.choices("experiment")}
        loader = GlobalHydra.instance().config_loader()
        for used in loader.compute_defaults_list(self._name, completed(overrides, self.folder), RunMode.RUN).defaults:
            name = str(used.config_path).removesuffix(".yaml")
            if name in given:
                contents = yaml.safe_load(self.folder.text(name)) or {}
                groups = [group for entry in contents.pop("defaults", []) if isinstance(entry, dict) for group in entry]
                keys += [group.split()[-1].lstrip("/") for group in groups]
                keys += [key for key, _ in leaves(contents, used.package or "") if contents]
        return ["game.name" if key == "game" else key for key in keys]


@contextlib.contextmanager
def composer(config_dir: Path | None, config_name: str) -> Iterator[Composer]:
    with (
        overlaid(config_dir) as folder,
        _callers_hydra_set_aside(),
        hydra.initialize_config_dir(str(folder.path), version_base="1.3"),
    ):
        yield Composer(folder, re.sub(r"\.ya?ml$", "", config_name))
