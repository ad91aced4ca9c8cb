"""The state that a run resumes from: one flat dict of tensors, with names such as `pool/3/trunk.0.bias`."""

from collections.abc import Iterable

from ludarium_training.networks.loading import Tensors


def flattened(group: str, members: Iterable[tuple[int, Tensors]]) -> Tensors:
    return {f"{group}/{index}/{name}": tensor for index, member in members for name, tensor in member.items()}


def numbered(group: str, tensors: Tensors) -> dict[int, Tensors]:
    """The reverse of `flattened`."""
    members: dict[int, Tensors] = {}
    for key, tensor in tensors.items():
        if key.startswith(f"{group}/"):
            _, index, name = key.split("/", 2)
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
