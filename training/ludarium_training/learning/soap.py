"""SOAP (Vyas et al., arXiv 2409.11321): Adam, run for each matrix in the eigenbasis of its gradients' covariances."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY, EPSILON = 0.9, 0.99, 1e-8
MEASURE_EVERY, REFRESH_EVERY = 4, 64
LONGEST_AXIS = 1024
"""A longer axis keeps its own basis, as its eigenvectors would cost more than they gain."""


def _rotated(matrix: Tensor, state: dict[str, Tensor], *, back: bool = False) -> Tensor:
    if (left := state.get("basis0")) is not None:
        matrix = (left if back else left.T) @ matrix
    if (right := state.get("basis1")) is not None:
        matrix = matrix @ (right.T if back else right)
    return matrix


def _refresh(state: dict[str, Tensor], axes: list[int]) -> None:
    """Takes the covariances' eigenvectors as the new bases, and carries both moments over to them."""
    for axis in axes:
        covariance = state[f"covariance{axis}"]
        ridge = torch.eye(len(covariance), device=covariance.device) * 1e-6  # unused inputs leave it singular
        basis = torch.linalg.eigh(covariance / (covariance.trace() + 1e-30) + ridge).eigenvectors.contiguous()
        change = basis.T @ state[f"basis{axis}"]
        for name, weights in (("mean", change), ("square", change.square())):
            state[name] = state[name] @ weights.T if axis else weights @ state[name]
        state[f"basis{axis}"] = basis


class Soap(torch.optim.Optimizer):
    """For parameters that are not matrices, this is Adam."""

    def __init__(self, parameters: Iterable[Tensor], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    self._move(parameter, parameter.grad, group["lr"])

    def _move(self, parameter: Tensor, gradient: Tensor, rate: float) -> None:
        state = self.state[parameter]
        axes = [axis for axis, size in enumerate(gradient.shape) if gradient.ndim == 2 and 1 < size <= LONGEST_AXIS]
        if not state:
            state.update(step=torch.zeros(()), mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
            for axis in axes:
                state[f"basis{axis}"] = torch.eye(gradient.shape[axis], device=gradient.device)
                state[f"covariance{axis}"] = torch.zeros_like(state[f"basis{axis}"])
        step = int(state["step"].add_(1))
        for axis in axes if step % MEASURE_EVERY == 1 else ():
            rows = gradient.T if axis else gradient
            state[f"covariance{axis}"].addmm_(rows, rows.T, beta=MEMORY**2)
        turned = _rotated(gradient, state)
        state["mean"].lerp_(turned, 1 - MOMENTUM)
        state["square"].lerp_(turned.square(), 1 - MEMORY)
        direction = _rotated(state["mean"] / state["square"].sqrt().add_(EPSILON), state, back=True)
        parameter.add_(direction, alpha=-rate * (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step))
        if step % REFRESH_EVERY == 1:
            _refresh(state, axes)
