"""The softmax over each decision's legal actions. Illegal ones have no logit at all, so none can be chosen."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor


def log_softmax(logits: Tensor, row: Tensor, decisions: int) -> Tensor:
    logits = logits.float()
    highest = logits.new_zeros(decisions).scatter_reduce(0, row, logits.detach(), "amax", include_self=False)
    shifted = logits - highest.index_select(0, row)
    return shifted - sum_by_row(shifted.exp(), row, decisions).log().index_select(0, row)


def sum_by_row(values: Tensor, row: Tensor, decisions: int) -> Tensor:
    return values.new_zeros(decisions).index_add(0, row, values)


def pick(log_probs: Tensor, row: Tensor, rng: np.random.Generator | None) -> NDArray[np.int64]:
    """For each decision that has entries, the index of one: drawn with `rng` or, without one, the likeliest."""
    rows, scores = row.cpu().numpy(), log_probs.cpu().numpy().astype(np.float64)
    if not len(rows):
        return np.zeros(0, np.int64)
    if np.isnan(scores).any():
        raise ValueError("the network gave a logit that is not a finite number: its training has diverged")
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    if rng is None:
        return np.lexsort((-scores, rows))[starts]
    ends, running = np.append(starts[1:], len(rows)), np.concatenate([[0.0], np.exp(scores).cumsum()])
    tickets = running[starts] + rng.random(len(starts)) * (running[ends] - running[starts])
    chosen: NDArray[np.int64] = np.clip(np.searchsorted(running, tickets, side="right") - 1, starts, ends - 1)
    return chosen
