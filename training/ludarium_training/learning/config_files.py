"""The folder that Hydra reads: the packaged configs, with a user's on top, as the user meant them."""

import contextlib
import re
import tempfile
import warnings
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from omegaconf import OmegaConf

from ludarium.core.document import read_text
from ludarium_training.files import data_folder
from ludarium_training.learning.config import THOUSANDS

PATH_KEYS = ("out", "init", "game.components", "eval.against")
HEADER = re.compile(r"^# *@package .*\n", re.MULTILINE)
_SPELLED = "as written: "
_MAY_MISLEAD = re.compile(r"(?!(0|-?[1-9][0-9]*)$)([-+.0-9][\w.:+-]*|yes|no|on|off|true|false)", re.IGNORECASE)


class ConfigFolder(NamedTuple):
    path: Path
    users_own: set[str]
    """Names such as `ppo/alea`."""

    def choices(self, group: str) -> list[str]:
        return sorted(path.stem for path in (self.path / group).glob("*.yaml"))

    def text(self, name: str) -> str:
        return (self.path / f"{name.removesuffix('.yaml')}.yaml").read_text(encoding="utf-8")


def _header_first(text: str) -> str:
    """Hydra overlooks a `# @package` line that follows a comment or `---`."""
    found = HEADER.search(text)
    return found[0] + text[: found.start()] + text[found.end() :] if found else text


def _yaml_value(spelling: str) -> Any:
    return OmegaConf.create(f"- {spelling}")[0]


def _with_spellings(text: str) -> str:
    """YAML 1.1 reads `010` as 8, `1:30` as 90 and `no` as false. Such a value is marked, until its key is known."""
    try:
        tokens = list(yaml.scan(text))
    except yaml.YAMLError:
        return text  # Hydra says what is wrong, if the file is used
    for before, token in reversed(list(pairwise(tokens))):
        if not isinstance(token, yaml.ScalarToken) or not token.plain or isinstance(before, yaml.TagToken):
            continue
        if _MAY_MISLEAD.fullmatch(token.value) and not isinstance(_yaml_value(token.value), str):
            mark = "" if isinstance(before, yaml.KeyToken) else _SPELLED
            text = f"{text[: token.start_mark.index]}'{mark}{token.value}'{text[token.end_mark.index :]}"
    return text


def as_meant(node: Any, key: str = "") -> Any:
    """Reads each marked value by its key. What stays text is read, or refused, by the schema."""
    if isinstance(node, dict):
        return {name: as_meant(value, f"{key}{name}.") for name, value in node.items()}
    if isinstance(node, list):
        return [as_meant(item, key) for item in node]
    if not isinstance(node, str) or not node.startswith(_SPELLED):
        return node
    spelling = node.removeprefix(_SPELLED)
    leading_zero = re.fullmatch(r"[-+]?0[0-9]+(_[0-9]+)*", spelling)
    if ":" in spelling or key.startswith(tuple(f"{name}." for name in (*PATH_KEYS, "opponents.others.agent"))):
        return spelling
    if key.startswith(("network.", "learner.")) and key != "learner.kl.":  # their other arguments have no schema
        return int(spelling) if leading_zero else _yaml_value(spelling)
    return spelling if leading_zero or re.fullmatch(THOUSANDS, spelling) else _yaml_value(spelling)


def _files_in(folder: Path) -> dict[str, Path]:
    paths = [*folder.glob("*.y*ml"), *folder.glob("*/*.y*ml"), *folder.glob("experiment/*/*.y*ml")]
    return {path.relative_to(folder).with_suffix("").as_posix(): path for path in paths}


@contextlib.contextmanager
def overlaid(user_folder: Path | None) -> Iterator[ConfigFolder]:
    if user_folder is not None and not user_folder.is_dir():
        raise ValueError(f"--config-dir {user_folder} is not a folder")
    own = {} if user_folder is None else _files_in(user_folder)
    with tempfile.TemporaryDirectory() as temporary:
        for name, path in (_files_in(data_folder("configs")) | own).items():
            copy = Path(temporary, f"{name}.yaml")
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                text = _header_first(read_text(path))
                copy.write_text(_with_spellings(text) if name in own else text, encoding="utf-8")
            except ValueError as error:
                warnings.warn(f"{path} is left out: {error}", stacklevel=2)
        yield ConfigFolder(Path(temporary), set(own))
