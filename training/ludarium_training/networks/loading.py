"""Builds the network that a config names, and loads a checkpoint's. Nothing here is a pickle."""

import inspect
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from safetensors import SafetensorError

import ludarium
from ludarium.core.registry import imported
from ludarium.core.wording import shown
from ludarium_training import checkpoints
from ludarium_training.networks.base import Network
from ludarium_training.networks.inputs import WithContext

OUR_NETWORKS = re.compile(r"ludarium_training\.(ppo|networks)\.\w+\.[A-Z]\w*")

Tensors = dict[str, torch.Tensor]
Made = TypeVar("Made")


def class_named(section: str, spec: Mapping[str, Any], base: type[Made]) -> type[Made]:
    """Imports the `_target_` of a config's section."""
    module, _, name = str(spec.get("_target_", "")).rpartition(".")
    if not module:
        raise ValueError(f"{section}._target_ must be a class, as module.Class, not {shown(spec.get('_target_'))}")
    kind = imported(f"{module}:{name}")
    if not isinstance(kind, type) or not issubclass(kind, base):
        raise ValueError(f"{section}._target_ {module}.{name} is not a subclass of ludarium_training.{base.__name__}")
    return kind


def built(kind: type[Made], spec: Mapping[str, Any], *first: Any) -> Made:
    """An instance, given `first` and then the section's other keys as keywords."""
    arguments = {key: value for key, value in spec.items() if key != "_target_"}
    try:
        return kind(*first, **arguments)
    except (TypeError, RuntimeError, ZeroDivisionError) as error:
        keys = ", ".join(list(inspect.signature(kind).parameters)[len(first) :]) or "none"
        problem = f"{kind.__name__} cannot be built from {shown(arguments)}: {error} (its keys: {keys})"
        raise ValueError(problem) from None


def build_network(spec: dict[str, Any], game: ludarium.Game, action_features: bool, context: bool = False) -> Network:
    """The network that a config's `network` section describes. This imports its `_target_`."""
    kind = class_named("network", spec, Network)
    if context and not game.context_size:
        raise ValueError(f"{game.id} has no context, so context=true cannot be obeyed")
    if kind.reads_context and not context:
        raise ValueError(f"{kind.__name__} reads the context, so it needs context=true")
    seen = WithContext(game) if context and not kind.reads_context else game
    network = built(kind, spec, seen, len(game.action_feature_names) if action_features else 0)
    network.reads_context = context
    return network


def read_tensors(path: Path, sha256: str) -> Tensors:
    try:
        return safetensors.torch.load(checkpoints.read_verified(path, sha256))
    except SafetensorError as error:
        raise ValueError(f"{path} is not a safetensors file: {error}") from None


def serialized(tensors: Mapping[str, torch.Tensor]) -> bytes:
    return safetensors.torch.save({name: one.detach().cpu().clone().contiguous() for name, one in tensors.items()})


def first_not_finite(tensors: Mapping[str, torch.Tensor]) -> str | None:
    suspects = (name for name, tensor in tensors.items() if not math.isfinite(tensor.sum().item()))  # a quick test
    return next((name for name in suspects if not tensors[name].isfinite().all()), None)


def read_weights(folder: Path, info: checkpoints.CheckpointInfo) -> Tensors:
    return read_tensors(folder / checkpoints.WEIGHTS_FILE, info.weights_sha256)


def load_weights(network: Network, weights: Tensors, folder: Path) -> None:
    _check_fit(network, weights, folder)
    network.load_state_dict(weights)
    if name := first_not_finite(dict(network.named_parameters())):
        raise ValueError(f"{folder} is from a run that had diverged: {name} is not finite; use an earlier checkpoint")


def _check_fit(network: Network, weights: Tensors, folder: Path) -> None:
    found, needed = ({name: one.shape for name, one in each.items()} for each in (weights, network.state_dict()))
    if found != needed:
        raise ValueError(f"{folder} is damaged: its weights do not fit its network, {type(network).__name__}")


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
                network = build_network(info.network, game, info.action_features, info.context_size > 0)
            _check_fit(network, weights, folder)
    load_weights(network, weights, folder)
    return network.eval()
