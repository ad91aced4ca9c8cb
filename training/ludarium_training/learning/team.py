"""The workers of a run, as one of them talks to the others through `torch.distributed`. The first leads."""

import contextlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import register_optimizer_step_pre_hook

from ludarium_training.learning.optimizing import parameters_of


class Team:
    """Every worker must make the same calls, in the same order. By default this one works alone."""

    def __init__(self, group: Any = None, local_rank: int = 0, cause: Callable[[], str] = str) -> None:
        """`group` is a Gloo process group, and `cause` says why it has failed."""
        self._group = group
        self._cause = cause
        self.rank: int = 0 if group is None else group.rank()
        self.size: int = 1 if group is None else group.size()
        self.local_rank = local_rank
        """Among the workers of this machine."""

    def close(self) -> None:
        """The others learn of it as their connections close."""
        self._group = None

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError:
            raise ChildProcessError(self._cause()) from None

    def _send(self, data: bytes, rank: int) -> None:
        with self._talking():
            self._group.send([torch.tensor([len(data)])], rank, 0).wait()
            self._group.send([torch.frombuffer(bytearray(data), dtype=torch.uint8)], rank, 0).wait()

    def _receive(self, rank: int) -> bytes:
        with self._talking():
            self._group.recv([length := torch.zeros(1, dtype=torch.int64)], rank, 0).wait()
            self._group.recv([data := torch.empty(int(length), dtype=torch.uint8)], rank, 0).wait()
        return data.numpy().tobytes()

    def scatter(self, parts: Sequence[bytes] = ()) -> bytes:
        """The leader gives a part for each worker, and each gets its own."""
        if self.rank:
            return self._receive(0)
        for rank in range(1, self.size):
            self._send(parts[rank], rank)
        return parts[0]

    def gather(self, data: bytes) -> list[bytes]:
        """The leader gets every worker's data, and the others only their own."""
        if self.rank:
            self._send(data, 0)
            return [data]
        return [data, *map(self._receive, range(1, self.size))]

    def announce(self, value: Any = None) -> Any:
        """All get the leader's value, which JSON can hold."""
        return json.loads(self.scatter([json.dumps(value).encode()] * self.size))

    def everyones(self, value: Any) -> list[Any]:
        """All get every worker's value, which JSON can hold."""
        if self.size == 1:
            return [value]
        return list(self.announce([json.loads(data) for data in self.gather(json.dumps(value).encode())]))

    def _summed(self, tensor: Tensor) -> Tensor:
        with self._talking():
            self._group.allreduce([tensor]).wait()
        return tensor

    def _means(self, tensors: Sequence[Tensor], *, last: bool = False) -> list[Tensor]:
        """Over the workers, who all get the same bits. They first check that all are at one point of an update."""
        flat = torch.cat([tensor.reshape(-1) for tensor in tensors])
        point = -1 if last else len(flat)
        if self._summed(torch.tensor([point])).item() != point * self.size:
            raise ValueError("the learner must take the same steps in every worker, but one took more than another")
        means = self._summed(flat.cpu()).div_(self.size).to(flat.device)
        parts = means.split([tensor.numel() for tensor in tensors])  # type: ignore[no-untyped-call]
        return [part.view_as(tensor).to(tensor.dtype) for part, tensor in zip(parts, tensors, strict=True)]

    def _average_gradients(self, optimizer: torch.optim.Optimizer, *_arguments: Any) -> None:
        parameters = parameters_of(optimizer)
        own = [torch.zeros_like(weights) if weights.grad is None else weights.grad for weights in parameters]
        for weights, mean in zip(parameters, self._means(own), strict=True):
            weights.grad = mean

    @contextlib.contextmanager
    def learning(self, *modules: torch.nn.Module) -> Iterator[None]:
        """Within the block, every optimiser steps on the mean of the workers' gradients.

        Afterwards these modules are averaged too. That changes only what has come apart: running statistics, and
        weights that another kind of processor has rounded otherwise.
        """
        if self.size == 1:
            yield
            return
        with register_optimizer_step_pre_hook(self._average_gradients):
            yield
        own = [tensor for module in modules for tensor in module.state_dict().values() if tensor.is_floating_point()]
        for tensor, mean in zip(own, self._means(own, last=True), strict=True):
            tensor.copy_(mean)
