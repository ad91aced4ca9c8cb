"""Checkpoints on disk: finding them, and reading what they say of themselves. This needs no torch.

A checkpoint is a folder with `checkpoint.json` and `weights.safetensors`. A run keeps its own in `checkpoints/`.
"""

import hashlib
import json
import warnings
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from ludarium import Game
from ludarium_training.files import data_folder

FORMAT, VERSION = "ludarium-checkpoint", 1
INFO_FILE, WEIGHTS_FILE, RUN_FOLDER = "checkpoint.json", "weights.safetensors", "checkpoints"
MAX_INFO_BYTES = 1_000_000
PRETRAINED = "pretrained"


class CheckpointInfo(BaseModel):
    """The contents of `checkpoint.json`."""

    format: str = FORMAT
    version: int = VERSION
    game: str
    """The versioned id."""
    options: dict[str, Any]
    components_hash: str
    layout_hash: str
    network: dict[str, Any]
    """`_target_` and its arguments."""
    action_features: bool
    """Whether it belongs to the `assisted` track."""
    trained_against: list[str]
    """The fixed agents among its opponents in training."""
    steps: Annotated[int, Field(ge=0)]
    seed: int
    cpu_seconds: float
    config: dict[str, Any]
    versions: dict[str, str]
    weights_sha256: str


def folder_name(steps: int) -> str:
    return f"step_{steps:012d}"


def checkpoints_of(run: Path) -> list[Path]:
    """A run's checkpoints, from the first to the latest. For anything but a run, none."""
    return sorted(path for path in (run / RUN_FOLDER).glob("step_*") if path.is_dir())


def find_checkpoint(path: Path) -> Path:
    """The checkpoint's folder, given that folder, one of its two files, or a run (whose latest is meant)."""
    if path.is_file() and path.name in (INFO_FILE, WEIGHTS_FILE):
        return path.parent
    if (path / INFO_FILE).is_file() or (path / WEIGHTS_FILE).is_file():
        return path
    if saved := checkpoints_of(path):
        return saved[-1]
    inner = [str(child) for child in sorted(path.glob("*")) if checkpoints_of(child) or (child / INFO_FILE).is_file()]
    hint = f"; did you mean {', '.join(inner[-5:])}?" if inner else ""
    raise ValueError(f"{path} is neither a checkpoint (a folder with {INFO_FILE}) nor a run that has one{hint}")


def shipped_checkpoint(game: Game) -> Path:
    """The one that `pretrained` names at this table."""
    shipped = data_folder("checkpoints")
    folder = shipped / f"{game.id.removesuffix('-v0')}-{game.num_players}"
    if not (folder / INFO_FILE).is_file():
        tables = ", ".join(sorted(path.parent.name for path in shipped.glob(f"*/{INFO_FILE}")))
        raise ValueError(f"there is no {PRETRAINED} agent for {game.id} for {game.num_players}, only for {tables}")
    return folder


def read_versioned(path: Path, kind: str, newest: int) -> dict[str, Any]:
    """A JSON file of ours, refused with the cause if it is damaged, of another kind, or from a later release."""
    try:
        if path.stat().st_size > MAX_INFO_BYTES:
            raise ValueError(f"it is larger than {MAX_INFO_BYTES:,} bytes")
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or cut off: {error}") from None
    if not isinstance(data, dict) or data.get("format") != kind:
        raise ValueError(f"{path} is not a {kind} file")
    if data.get("version") not in range(1, newest + 1):
        raise ValueError(f"{path} has format version {data.get('version')!r}, and this release reads up to {newest}")
    return data


def read_info(folder: Path) -> CheckpointInfo:
    try:
        return CheckpointInfo.model_validate(read_versioned(folder / INFO_FILE, FORMAT, VERSION))
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{folder / INFO_FILE} is damaged: {first['loc'][0]}: {first['msg']}") from None


def read_verified(path: Path, sha256: str) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from None
    if hashlib.sha256(data).hexdigest() != sha256:
        raise ValueError(f"{path} is damaged or cut off: its SHA-256 is not the one that was recorded")
    return data


def check_fits(info: CheckpointInfo, game: Game, folder: Path) -> None:
    """Refuses a checkpoint for another game or layout, and warns of one for other components."""
    players = info.options.get("num_players")
    if (info.game, players) != (game.id, game.num_players):
        raise ValueError(f"{folder} plays {info.game} for {players} players, not {game.id} for {game.num_players}")
    if info.layout_hash != game.layout_hash:
        raise ValueError(f"{folder} was trained with another layout: its components have other counts than these")
    if info.components_hash != game.components_hash:
        warnings.warn(f"{folder} was trained with other components, or another variant, than these", stacklevel=2)
