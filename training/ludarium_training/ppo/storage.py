"""Writes and loads checkpoints, and the state that a run resumes from. Nothing here is a pickle."""

import hashlib
import inspect
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import safetensors.torch
import torch
from safetensors import SafetensorError

import ludarium
from ludarium.core.registry import imported
from ludarium.core.wording import shown
from ludarium_training import checkpoints
from ludarium_training.checkpoints import CheckpointInfo
from ludarium_training.files import replacing, write_durably
from ludarium_training.ppo.network import Network

if TYPE_CHECKING:
    from ludarium_training.ppo.algorithm import SelfPlayPPO

RESUME_FORMAT, RESUME_VERSION = "ludarium-resume", 1
RESUME_INFO, RESUME_TENSORS = "resume.json", "resume.safetensors"

OUR_NETWORKS = re.compile(r"ludarium_training\.ppo\.\w+\.[A-Z]\w*")

Tensors = dict[str, torch.Tensor]


def build_network(spec: dict[str, Any], game: ludarium.Game, action_features: bool) -> Network:
    """The network that a config's `network` section describes. This imports its `_target_`."""
    arguments = dict(spec)
    module, _, name = str(arguments.pop("_target_", "")).rpartition(".")
    if not module:
        raise ValueError(f"network._target_ must be a class, as module.Class, not {shown(spec.get('_target_'))}")
    kind = imported(f"{module}:{name}")
    if not isinstance(kind, type) or not issubclass(kind, Network):
        raise ValueError(f"network._target_ {module}.{name} is not a subclass of ludarium_training.Network")
    features = len(game.action_feature_names) if action_features else 0
    try:
        return kind(game, features, **arguments)
    except (TypeError, RuntimeError, ZeroDivisionError) as error:
        keys = ", ".join(list(inspect.signature(kind).parameters)[2:]) or "none"
        raise ValueError(f"{name} cannot be built from {shown(arguments)}: {error} (its keys: {keys})") from None


def _read_tensors(path: Path, sha256: str) -> Tensors:
    try:
        return safetensors.torch.load(checkpoints.read_verified(path, sha256))
    except SafetensorError as error:
        raise ValueError(f"{path} is not a safetensors file: {error}") from None


def read_weights(folder: Path, info: CheckpointInfo) -> Tensors:
    return _read_tensors(folder / checkpoints.WEIGHTS_FILE, info.weights_sha256)


def _shapes(tensors: Tensors) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def load_network(folder: Path, game: ludarium.Game, *, trust: bool) -> Network:
    """A checkpoint's network, on the CPU. Unless `trust`, it must be one of ours."""
    info = checkpoints.read_info(folder)
    checkpoints.check_fits(info, game, folder)
    target = str(info.network.get("_target_"))
    if not trust and not OUR_NETWORKS.fullmatch(target):
        raise ValueError(
            f"{folder} needs the network {shown(target)}, and importing that runs its code. If you trust it, "
            "pass --trust (trust=True in Python, trust=true to train)"
        )
    weights = read_weights(folder, info)
    with torch.random.fork_rng(devices=[]):
        # First without memory, so that a stranger's file cannot ask for more than its weights take.
        for device in ("cpu",) if trust else ("meta", "cpu"):
            with torch.device(device):
                network = build_network(info.network, game, info.action_features)
            if _shapes(network.state_dict()) != _shapes(weights):
                raise ValueError(f"{folder} is damaged: its weights do not fit its network, {target}")
    network.load_state_dict(weights)
    return network.eval()


def _serialized(tensors: Tensors) -> bytes:
    return safetensors.torch.save(
        {name: tensor.detach().cpu().clone().contiguous() for name, tensor in tensors.items()}
    )


def _resume_tensors(model: "SelfPlayPPO") -> Tensors:
    tensors = {f"tables/{name}": torch.from_numpy(array) for name, array in model.tables.saved().items()}
    for group, members in (
        ("optimizer", model.policy.optimizer.state_dict()["state"].items()),
        ("pool", enumerate(model.pool)),
    ):
        tensors |= {f"{group}/{index}/{name}": tensor for index, member in members for name, tensor in member.items()}
    return tensors


def _numbered(tensors: Tensors, group: str) -> dict[int, Tensors]:
    members: dict[int, Tensors] = {}
    for key, tensor in tensors.items():
        if key.startswith(f"{group}/"):
            _, index, name = key.split("/", 2)
            members.setdefault(int(index), {})[name] = tensor
    return dict(sorted(members.items()))


def save(model: "SelfPlayPPO", run: Path, cpu_seconds: float, trained_against: list[str]) -> Path:
    """Adds a checkpoint to a run. Only the latest keeps the state to resume from."""
    game, config, earlier = model.game, model.config, checkpoints.checkpoints_of(run)
    weights, state = _serialized(model.network.state_dict()), _serialized(_resume_tensors(model))
    libraries = ("numpy", "numba", "torch", "sb3-contrib")
    info = CheckpointInfo(
        game=game.id,
        options=game.options,
        components_hash=game.components_hash,
        layout_hash=game.layout_hash,
        network=config.network,
        action_features=model.network.num_features > 0,
        trained_against=trained_against,
        steps=model.num_timesteps,
        seed=config.seed,
        cpu_seconds=round(cpu_seconds, 1),
        config=config.model_dump(mode="json", exclude={"out", "resume", "progress"}),
        versions={"ludarium": ludarium.__version__, **{name: version(name) for name in libraries}},
        weights_sha256=hashlib.sha256(weights).hexdigest(),
    )
    resume = {"format": RESUME_FORMAT, "version": RESUME_VERSION, "updates": model.updates}
    folder = run / checkpoints.RUN_FOLDER / checkpoints.folder_name(model.num_timesteps)
    with replacing(folder) as draft:
        draft.mkdir(parents=True)
        write_durably(draft / checkpoints.WEIGHTS_FILE, weights)
        write_durably(draft / checkpoints.INFO_FILE, info.model_dump_json(indent=1).encode())
        write_durably(draft / RESUME_TENSORS, state)
        write_durably(draft / RESUME_INFO, json.dumps({**resume, "sha256": hashlib.sha256(state).hexdigest()}).encode())
    for old in earlier:
        (old / RESUME_INFO).unlink(missing_ok=True)
        (old / RESUME_TENSORS).unlink(missing_ok=True)
    return folder


def restore(model: "SelfPlayPPO", folder: Path) -> CheckpointInfo:
    """Puts a new model where its run stood at this checkpoint."""
    info = checkpoints.read_info(folder)
    checkpoints.check_fits(info, model.game, folder)
    if not (folder / RESUME_INFO).exists():
        raise ValueError(f"{folder} has no {RESUME_INFO}, so it cannot be resumed; start a new run with init={folder}")
    resume = checkpoints.read_versioned(folder / RESUME_INFO, RESUME_FORMAT, RESUME_VERSION)
    tensors = _read_tensors(folder / RESUME_TENSORS, resume.get("sha256", ""))
    model.network.load_state_dict(read_weights(folder, info))
    optimizer = model.policy.optimizer
    optimizer.load_state_dict({**optimizer.state_dict(), "state": _numbered(tensors, "optimizer")})
    model.pool.clear()
    model.pool.extend(_numbered(tensors, "pool").values())
    model.tables.restore({name: tensors[f"tables/{name}"].numpy() for name in model.tables.saved()})
    model.num_timesteps, model.updates = info.steps, resume["updates"]
    model.renew_opponents()
    return info
