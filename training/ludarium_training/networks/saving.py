"""Writes a network as a checkpoint."""

import hashlib
import json
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

import ludarium
from ludarium.core.game import as_game
from ludarium.core.wording import shown
from ludarium_training import checkpoints
from ludarium_training.checkpoints import INFO_FILE, WEIGHTS_FILE, CheckpointInfo
from ludarium_training.files import replacing, write_durably
from ludarium_training.networks.base import Network
from ludarium_training.networks.inputs import WithContext
from ludarium_training.networks.loading import built, first_not_finite, serialized

_LIBRARIES = ("numpy", "numba", "torch", "sb3-contrib")


def checkpoint_files(network: Network, game: ludarium.Game, spec: dict[str, Any], **facts: Any) -> dict[str, bytes]:
    """By name. `facts` are the keys of `CheckpointInfo` that say how it was trained."""
    weights = serialized(network.state_dict())
    info = CheckpointInfo(
        game=game.id,
        options=game.options,
        components_hash=game.components_hash,
        layout_hash=game.layout_hash,
        network=spec,
        action_features=network.num_features > 0,
        context_size=game.context_size if network.reads_context else 0,
        versions={"ludarium": ludarium.__version__, **{name: version(name) for name in _LIBRARIES}},
        weights_sha256=hashlib.sha256(weights).hexdigest(),
        **facts,
    )
    return {WEIGHTS_FILE: weights, INFO_FILE: info.model_dump_json(indent=1).encode()}


def _import_path(kind: type) -> str:
    """A script's class is named by the script's module, if importing that would not run the script again."""
    if kind.__qualname__ != kind.__name__:
        raise ValueError(f"{kind.__qualname__} cannot be imported; define it at the top level of a module")
    if kind.__module__ != "__main__":
        return f"{kind.__module__}.{kind.__name__}"
    main = sys.modules["__main__"]
    script = Path(getattr(main, "__file__", ""))
    if script.suffix == ".py" and b"__main__" in script.read_bytes():
        return f"{main.__spec__.name if main.__spec__ else script.stem}.{kind.__name__}"
    warnings.warn(
        f"{kind.__name__} is defined in a notebook, or in a script with no `if __name__ == '__main__'`, so no other "
        f"process can load this checkpoint. Move the class to a module, and name that as _target_ in {INFO_FILE}",
        stacklevel=3,
    )
    return f"__main__.{kind.__name__}"


def _check_can_be_built(network: Network, game: ludarium.Game, spec: dict[str, Any]) -> None:
    """It is built as loading will build it, which is better found to fail now than then."""
    kind, features = type(network), len(game.action_feature_names)
    if network.num_features not in (0, features):
        raise ValueError(f"a network of {game.id} reads {features} action features or 0, not {network.num_features}")
    with torch.random.fork_rng(devices=[]):
        seen = WithContext(game) if network.reads_context and not kind.reads_context else game
        again = built(kind, spec, seen, network.num_features)
    found, needed = ({name: one.shape for name, one in each.state_dict().items()} for each in (network, again))
    if differing := [name for name in found | needed if found.get(name) != needed.get(name)]:
        raise ValueError(
            f"{kind.__name__}, built again for {game} from arguments, differs from this one in {differing[0]}; "
            "give the keywords that it was made with as arguments={...}"
        )
    if name := first_not_finite(dict(network.named_parameters())):
        raise ValueError(f"the network has diverged: {name} is not finite")


def _check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; a checkpoint is a folder")
    if (folder / INFO_FILE).exists():
        if checkpoints.read_info(folder).config:
            raise ValueError(f"{folder} is a checkpoint of a run, so it is left alone; choose another folder")
    elif (folder / WEIGHTS_FILE).exists() or checkpoints.checkpoints_of(folder):
        raise ValueError(f"{folder} holds other weights, so it is left alone; choose another folder")


def save_checkpoint(
    network: Network,
    game: str | ludarium.Game,
    path: str | os.PathLike[str],
    arguments: Mapping[str, Any] | None = None,
    trained_against: Sequence[str] | None = None,
) -> Path:
    """Saves a network from a loop of your own as a checkpoint, which every command takes as an agent.

    Args:
        network: Loading imports its class, which needs `trust`.
        game: What it was trained on.
        path: The checkpoint's folder. One that this function wrote is replaced.
        arguments: The keywords that the network was made with, after `game` and `features`, as JSON can hold them.
        trained_against: The names of the fixed agents that it met in training: `[]` for self-play, `None` if unknown.
    """
    if not isinstance(network, Network):
        raise ValueError(f"network must be a ludarium_training.Network, not {shown(network)}")
    game, folder = as_game(game), Path(path).expanduser()
    opponents = checkpoints.opponents_stated(trained_against)
    try:
        plain = json.loads(json.dumps(dict(arguments or {}), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"arguments must be a dict of what JSON can hold: {error}") from None
    spec = {"_target_": _import_path(type(network)), **plain}
    _check_can_be_built(network, game, spec)
    _check_free(folder)
    facts = {"trained_on": checkpoints.sets_named(game), "steps": 0, "seed": 0, "cpu_seconds": 0, "config": {}}
    files = checkpoint_files(network, game, spec, trained_against=opponents, **facts)
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / INFO_FILE) as info, replacing(folder / WEIGHTS_FILE) as weights:
        write_durably(weights, files[WEIGHTS_FILE])
        write_durably(info, files[INFO_FILE])
    return folder
