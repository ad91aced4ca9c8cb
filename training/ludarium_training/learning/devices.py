"""Where torch runs, and its settings for the length of a run."""

import contextlib
from collections.abc import Iterator

import torch

from ludarium_training.learning.config import Config


def usable_device(config: Config, local_rank: int = 0) -> torch.device:
    """Only `auto` and `cuda` ask CUDA anything, since a faulty driver fails even at that. Workers share the GPUs."""
    name = ("cuda" if torch.cuda.is_available() else "cpu") if config.device == "auto" else config.device
    try:
        if name.partition(":")[0] not in ("cpu", "cuda"):
            raise RuntimeError("training runs on the CPU or on CUDA only")
        if name == "cuda" and local_rank:
            name = f"cuda:{local_rank % max(1, torch.cuda.device_count())}"
        ones = torch.ones(2, 2, device=name)
        with torch.autocast(ones.device.type, torch.bfloat16, enabled=config.bf16):
            (ones @ ones).sum().item()
    except (RuntimeError, AssertionError) as error:
        problem = str(error).strip().partition("\n")[0]
        raise ValueError(f"device={config.device} cannot be used ({problem}); try auto, cpu or cuda") from None
    return ones.device


def seed_torch(device: torch.device, seed: int) -> None:
    """`torch.manual_seed` would also seed the devices that the run does not use."""
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.default_generators[device.index].manual_seed(seed)


@contextlib.contextmanager
def borrowed_torch(config: Config, local_rank: int = 0) -> Iterator[torch.device]:
    """Leaves torch's generators and number of threads as the caller had them."""
    device = usable_device(config, local_rank)
    threads = torch.get_num_threads()
    torch.set_num_threads(config.threads)
    torch.set_flush_denormal(True)  # the moments of unused weights decay to numbers on which a CPU is very slow
    try:
        with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
            yield device
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)
