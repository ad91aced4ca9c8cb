"""The state that a run resumes from: one flat dict of tensors, with names such as `pool/3/trunk.0.bias`."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import torch

from ludarium.core.wording import shown
from ludarium_training.networks.loading import Tensors


def prefixed(group: str, tensors: Mapping[str, torch.Tensor]) -> Tensors:
    return {f"{group}/{name}": tensor for name, tensor in tensors.items()}


def under(group: str, tensors: Tensors) -> Tensors:
    """The reverse of `prefixed`."""
    return {key.removeprefix(f"{group}/"): tensor for key, tensor in tensors.items() if key.startswith(f"{group}/")}


def flattened(group: str, members: Iterable[tuple[int, Tensors]]) -> Tensors:
    return {f"{group}/{index}/{name}": tensor for index, member in members for name, tensor in member.items()}


def numbered(group: str, tensors: Tensors) -> dict[int, Tensors]:
    """The reverse of `flattened`."""
    members: dict[int, Tensors] = {}
    for key, tensor in under(group, tensors).items():
        index, name = key.split("/", 1)
        members.setdefault(int(index), {})[name] = tensor
    return dict(sorted(members.items()))


def check_shapes(tensors: Tensors, expected: Tensors) -> None:
    """Names the first expected tensor that is missing, or of another shape or type."""
    for name, like in expected.items():
        if name not in tensors:
            raise ValueError(f"{name}: is missing")
        found, needed = (f"{one.dtype} {list(one.shape)}" for one in (tensors[name], like))
        if found != needed:
            raise ValueError(f"{name}: must be {needed}, not {found}")


def copy_into(own: Tensors, tensors: Tensors) -> None:
    check_shapes(tensors, own)
    for name, tensor in own.items():
        tensor.copy_(tensors[name])


def packed(group: str, state: Mapping[Any, Any]) -> Tensors:
    """Tensors, arrays, numbers and text, nested in dicts, lists and tuples. All but the first two become JSON."""
    found: Tensors = {}

    def described(node: Any) -> Any:
        if isinstance(node, torch.Tensor | np.ndarray) and node.dtype != object:
            name = str(len(found))
            found[name] = torch.from_numpy(node.copy()) if isinstance(node, np.ndarray) else node
            return {"array" if isinstance(node, np.ndarray) else "tensor": name}
        if isinstance(node, Mapping):
            return {"dict": [[described(key), described(value)] for key, value in node.items()]}
        if isinstance(node, list | tuple):
            return {"list" if isinstance(node, list) else "tuple": list(map(described, node))}
        if node is None or isinstance(node, int | float | str | np.generic):
            return {"value": node.item() if isinstance(node, np.generic) else node}
        raise ValueError(f"the {group}'s state_dict may hold tensors, arrays, numbers and text, not {shown(node)}")

    if not state:
        return {}
    layout = torch.frombuffer(bytearray(json.dumps(described(state)).encode()), dtype=torch.uint8)
    return prefixed(group, found | {"layout": layout})


def unpacked(group: str, tensors: Tensors) -> dict[Any, Any]:
    """The reverse of `packed`."""
    found = under(group, tensors)

    def rebuilt(description: dict[str, Any]) -> Any:
        ((kind, contents),) = description.items()
        if kind == "dict":
            return {rebuilt(key): rebuilt(value) for key, value in contents}
        if kind in ("list", "tuple"):
            return (list if kind == "list" else tuple)(map(rebuilt, contents))
        if kind == "value":
            return contents
        return found[contents].numpy() if kind == "array" else found[contents]

    return dict(rebuilt(json.loads(found["layout"].numpy().tobytes()))) if found else {}
