"""Checkpoints on disk: finding them, and reading what they say of themselves. This needs no torch.

A checkpoint is a folder with `checkpoint.json` and `weights.safetensors`. A run keeps its own in `checkpoints/`.
"""

import hashlib
import re
import warnings
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ludarium import Game
from ludarium.agents.lookup import SHIPPED, resolved
from ludarium.core.formats import read_stored
from ludarium.core.game import engine_of
from ludarium.core.wording import shown
from ludarium_training.files import data_folder

FORMAT, VERSION = "ludarium-checkpoint", 1
INFO_FILE, WEIGHTS_FILE, RUN_FOLDER = "checkpoint.json", "weights.safetensors", "checkpoints"
LARGEST_CONFIG = 64_000_000
"""In bytes. A file with a config may list many sets of components."""

_FOLDER_NAME = re.compile(r"step_[0-9]{12}")


def fitting(model: type[BaseModel]) -> AfterValidator:
    """For a stored dict that stays one, but must have this model's keys and types."""
    return AfterValidator(lambda value: model.model_validate(value, strict=True) and value)


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid")
    num_players: int
    variant: str | None
    components: dict[str, Any] | list[dict[str, Any]] | None
    reward: str


class NamedNetwork(BaseModel):
    target: str = Field(alias="_target_")


class CheckpointInfo(BaseModel):
    """The contents of `checkpoint.json`."""

    format: str = FORMAT
    version: int = VERSION
    game: str
    """The versioned id."""
    options: Annotated[dict[str, Any], fitting(_Options)]
    components_hash: str
    layout_hash: str
    network: Annotated[dict[str, Any], fitting(NamedNetwork)]
    """`_target_` and its arguments."""
    action_features: bool
    """Whether it belongs to the `assisted` track."""
    context_size: Annotated[int, Field(ge=0)] = 0
    """0 if it reads no context."""
    trained_against: list[str] | None
    """The fixed agents among its opponents in training, unless that is unknown."""
    trained_on: list[str] | None = None
    """Its sets of components in training, as `sets_named` gives them. Those of an agent that it began as count too."""
    steps: Annotated[int, Field(ge=0)]
    seed: int
    cpu_seconds: Annotated[float, Field(allow_inf_nan=False)]
    config: dict[str, Any]
    """Empty if it was trained outside Ludarium. Its steps, seed and time are then unknown, and 0."""
    versions: dict[str, str]
    weights_sha256: str


def sets_named(game: Game) -> list[str]:
    """ "default", a generated series such as "train-v1-HASH", or else the hash of each set."""
    engine, components = engine_of(game), game.options["components"]
    if engine.series:
        return [f"{engine.series}-v{components['version']}-{game.components_hash}"]
    return engine.set_hashes if components or game.variant else ["default"]


def trained_on(info: CheckpointInfo) -> list[str]:
    """A checkpoint of 0.1.0 knows only the one set of its own run."""
    if info.trained_on is not None:
        return info.trained_on
    return [info.components_hash if info.options["components"] or info.options["variant"] else "default"]


def folder_name(steps: int) -> str:
    return f"step_{steps:012d}"


def checkpoints_of(run: Path) -> list[Path]:
    """A run's checkpoints, from the first to the latest. What has another name, such as `step_best`, is the user's."""
    folders = (run / RUN_FOLDER).glob("step_*")
    return sorted(path for path in folders if _FOLDER_NAME.fullmatch(path.name) and _is_checkpoint(path))


def _is_checkpoint(folder: Path) -> bool:
    return (folder / INFO_FILE).is_file() or (folder / WEIGHTS_FILE).is_file()


def find_checkpoint(path: Path) -> Path:
    """The checkpoint's folder, given that folder, one of its two files, or a run (whose latest is meant)."""
    if path.is_file() and path.name in (INFO_FILE, WEIGHTS_FILE):
        return path.parent
    if _is_checkpoint(path):
        return path
    if saved := checkpoints_of(path):
        return saved[-1]
    children = sorted([*path.glob("*"), *path.glob(f"{RUN_FOLDER}/*")])
    inner = [str(child) for child in children if checkpoints_of(child) or _is_checkpoint(child)]
    hint = f"; did you mean {', '.join(inner[-5:])}?" if inner else ""
    raise ValueError(f"{path} is neither a checkpoint (a folder with {INFO_FILE}) nor a run that has one{hint}")


def _shipped_folder(game: Game, name: str) -> Path:
    version = name.partition("-")[2]  # version 0 has none in its name, and no folder of its own
    return data_folder("checkpoints") / version / f"{game.id.removesuffix('-v0')}-{game.num_players}"


def shipped_checkpoint(game: Game, name: str = SHIPPED[0]) -> Path:
    """The one that a name in `SHIPPED` means at this table."""
    folder = _shipped_folder(game, name)
    if not (folder / INFO_FILE).is_file():
        tables = ", ".join(sorted(path.parent.name for path in folder.parent.glob(f"*/{INFO_FILE}")))
        raise ValueError(f"there is no {name} agent for {game.id} for {game.num_players}, only for {tables}")
    return folder


def shipped_as(info: CheckpointInfo, game: Game, name: str) -> bool:
    """Whether these are the weights that a name in `SHIPPED` means, wherever they lie."""
    folder = _shipped_folder(game, name)
    return (folder / INFO_FILE).is_file() and read_info(folder).weights_sha256 == info.weights_sha256


def checkpoint_at(source: Path | str, game: Game) -> Path:
    """The folder for a path, as `find_checkpoint` takes it, or for a name in `SHIPPED`."""
    return find_checkpoint(source) if isinstance(source, Path) else shipped_checkpoint(game, source)


def read_info(folder: Path) -> CheckpointInfo:
    return read_stored(folder / INFO_FILE, CheckpointInfo, FORMAT, VERSION, max_bytes=LARGEST_CONFIG)


def read_verified(path: Path, sha256: str) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from None
    if hashlib.sha256(data).hexdigest() != sha256:
        raise ValueError(f"{path} is damaged or cut off: its SHA-256 is not the one that was recorded")
    return data


def check_fits(info: CheckpointInfo, game: Game, folder: Path) -> None:
    """Refuses a checkpoint for another game or layout, and warns if it knows only another set of components."""
    players = info.options["num_players"]
    if (info.game, players) != (game.id, game.num_players):
        raise ValueError(f"{folder} plays {info.game} for {players} players, not {game.id} for {game.num_players}")
    if info.layout_hash != game.layout_hash:
        raise ValueError(f"{folder} was trained with another layout: its components have other counts than these")
    if info.context_size and info.context_size != game.context_size:
        raise ValueError(f"{folder} reads a context of {info.context_size} numbers, but these have {game.context_size}")
    components = info.options["components"]
    knows_many = isinstance(components, list) or "generated" in (components or ())
    if info.components_hash != game.components_hash and not (knows_many and info.options["variant"] == game.variant):
        warnings.warn(f"{folder} was trained with other components, or another variant, than these", stacklevel=2)


def opponents_stated(names: object) -> list[str] | None:
    """A `trained_against` that a user gives, with aliases resolved."""
    if names is None:
        return None
    if not isinstance(names, list | tuple | set) or not all(isinstance(name, str) for name in names):
        raise ValueError(f"trained_against must be a list of agents' names, such as ['heuristic'], not {shown(names)}")
    return sorted(set(map(resolved, names)))
