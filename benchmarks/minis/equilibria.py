"""Solves a tree for two players: by a linear programme over realization plans, or an integer one over pure plans."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

GAP = 0.5
"""The integer programme stops when its bound is so near its best plan, in relation to that. The bound always holds."""


class Solution(NamedTuple):
    value: float
    """No plan of this kind secures more for the seat."""
    plan: np.ndarray
    """The best that was found, with zeros at the other seat's sequences."""


def flows(tree):
    """A row for each seat's root, then for each information set: its sequences less its parent. And each row's seat."""
    blocks, seats = [sparse.eye_array(2, tree.num_sequences)], [np.arange(2)]
    for level in tree.levels:
        rows = np.concatenate([level.owner, np.arange(len(level.parent))])
        columns = np.concatenate([np.r_[level.sequences], level.parent])
        signs = np.repeat([1.0, -1.0], [len(level.owner), len(level.parent)])
        blocks.append(sparse.coo_array((signs, (rows, columns)), (len(level.parent), tree.num_sequences)))
        seats.append(level.positions.seats)
    return sparse.vstack(blocks, "csr"), np.concatenate(seats)


def maximin(tree, seat, *, pure=False):
    """The most that a seat can secure against a best response, whose dual has a value for each of its sets."""
    matrix, seats = flows(tree)
    own, other = (matrix[(seats == one).nonzero()[0]] for one in (seat, 1 - seat))
    mine, theirs = (np.unique(part.indices) for part in (own, other))
    shape = (tree.num_sequences, tree.num_sequences)
    payoffs = sparse.coo_array((tree.payoff[:, seat], (tree.last[:, 1 - seat], tree.last[:, seat])), shape).tocsr()

    is_plan = np.arange(len(mine) + other.shape[0]) < len(mine)
    objective, root = np.zeros(len(is_plan)), np.eye(1, own.shape[0])[0]
    objective[len(mine)] = -1
    scale = tree.endings  # the solver's tolerances are absolute, and one ending's payoff is tiny
    is_realizable = LinearConstraint(
        sparse.hstack([own[:, mine], sparse.coo_array((len(root), other.shape[0]))]), root, root
    )
    is_secured = LinearConstraint(sparse.hstack([scale * payoffs[theirs][:, mine], -other[:, theirs].T]), 0)
    bounds = Bounds(np.where(is_plan, 0, -np.inf), np.where(is_plan, 1, np.inf))
    result = milp(
        objective,
        integrality=is_plan & pure,
        bounds=bounds,
        constraints=[is_realizable, is_secured],
        options={"mip_rel_gap": GAP},
    )
    assert result.success, result.message
    plan = np.zeros(tree.num_sequences)
    plan[mine] = result.x[is_plan].clip(0)
    return Solution(-(result.mip_dual_bound if pure else result.fun) / scale, plan)
