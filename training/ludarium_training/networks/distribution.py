"""The softmax over each decision's legal actions. Illegal ones have no logit at all, so none can be chosen."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def log_softmax(logits: Tensor, row: Tensor, decisions: int) -> Tensor:
    logits = logits.float()
    highest = logits.new_full((decisions,), -np.inf).scatter_reduce_(0, row, logits.detach(), "amax")
    shifted = logits - highest.index_select(0, row)
    return shifted - sum_by_row(shifted.exp(), row, decisions).log().index_select(0, row)


def sum_by_row(values: Tensor, row: Tensor, decisions: int) -> Tensor:
    return values.new_zeros(decisions).scatter_add_(0, row, values)


def pick(log_probs: Tensor, row: Tensor, rng: np.random.Generator | None) -> NDArray[np.int64]:
    """For each decision that has entries, the index of one: drawn with `rng` or, without one, the likeliest."""
    rows, scores = row.cpu().numpy(), log_probs.cpu().numpy().astype(np.float64)
    if not len(rows):
        return np.zeros(0, np.int64)
    if np.isnan(scores.max()):
        raise ValueError("the network gave a logit that is not a finite number: its training has diverged")
    edges = np.concatenate([[0], (rows[1:] != rows[:-1]).nonzero()[0] + 1, [len(rows)]])
    if rng is None:
        return np.lexsort((-scores, rows)).take(edges[:-1]).astype(np.int64)
    running = torch.from_numpy(np.exp(scores)).cumsum(0).numpy()  # several times as fast as NumPy's
    highs = running[edges[1:] - 1]
    lows = np.concatenate([[0.0], highs[:-1]])
    tickets = lows + rng.random(len(lows)) * (highs - lows)
    chosen: NDArray[np.int64] = np.minimum(running.searchsorted(tickets, side="right"), edges[1:] - 1)
    return chosen
