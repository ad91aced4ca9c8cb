"""The compiled parts of `fused.py`. They know no shapes, so they compile once for all networks.

A layer's width is a multiple of `LANES`. `of_x` is the gradient of x.
"""

import math
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import numba
import numpy as np

from ludarium.core.intrinsics import natural
from ludarium.core.jit import CHECKED, entry, inlined
from ludarium_training.networks import lanes
from ludarium_training.networks.lanes import LANES, load, plus, repeated, store, times_plus, total, where_positive

Matrix = Annotated[Any, numba.float32[:, ::1]]
Vector = Annotated[Any, numba.float32[::1]]
Indexes = Annotated[Any, numba.int64[::1]]

TILE = 6
"""Rows of a product that are summed at once. With 16 lanes, they fit the registers of AVX2."""
STRETCH = 96
"""Rows of two tall matrices that stay in the nearest cache while they are multiplied."""
_LANES_VERSION = zlib.crc32(Path(lanes.__file__).read_bytes())
LOOPS: list[Any] = []


def _compiled(function: Callable[..., None]) -> Callable[..., None]:
    function.__name__ += str(_LANES_VERSION)  # the cache would not notice a change in that file
    LOOPS.append(loop := entry(function, disjoint=True))
    return loop


def compile_all() -> None:
    """Fills the cache ahead of any training. This needs no torch."""
    for loop in () if CHECKED else LOOPS:
        kinds = [kind for name, kind in loop.py_func.__annotations__.items() if name != "return"]
        loop.compile(tuple(numba.typeof(kind()) if kind in (int, bool) else kind.__metadata__[0] for kind in kinds))


@inlined
def _tile(left: Matrix, first: int, right: Matrix, column: int, start: int, stop: int) -> Any:
    """`left[first : first + TILE, start:stop] @ right[start:stop, column : column + LANES]`, as a tuple of rows."""
    a = b = c = d = e = f = repeated(0)
    last = len(left) - 1
    for step in range(start, stop):
        inner = natural(step)
        factors = load(right, inner, column)
        a = times_plus(repeated(left[natural(first), inner]), factors, a)
        b = times_plus(repeated(left[natural(min(first + 1, last)), inner]), factors, b)
        c = times_plus(repeated(left[natural(min(first + 2, last)), inner]), factors, c)
        d = times_plus(repeated(left[natural(min(first + 3, last)), inner]), factors, d)
        e = times_plus(repeated(left[natural(min(first + 4, last)), inner]), factors, e)
        f = times_plus(repeated(left[natural(min(first + 5, last)), inner]), factors, f)
    return a, b, c, d, e, f


@inlined
def _add(matrix: Matrix, row: int, column: int, amounts: Any) -> None:
    store(matrix, row, column, plus(load(matrix, row, column), amounts))


@_compiled
def layer(inputs: Matrix, weights: Matrix, bias: Matrix, relu: bool, out: Matrix) -> None:
    """`inputs @ weights + bias`. The inputs may have further columns."""
    for first in range(0, len(out), TILE):
        for column in range(0, out.shape[1], LANES):
            sums = _tile(inputs, first, weights, column, 0, len(weights))
            for offset in range(TILE):
                if first + offset < len(out):
                    value = plus(sums[offset], load(bias, 0, column))
                    store(out, first + offset, column, where_positive(value, value) if relu else value)


@_compiled
def read_features(
    features: Matrix, reader: Matrix, contexts: Matrix, row: Indexes, embeddings: Matrix, numbers: Indexes, out: Matrix
) -> None:
    """`relu(features @ reader + contexts[row] + embeddings[numbers])`"""
    for first in range(0, len(out), TILE):
        for column in range(0, out.shape[1], LANES):
            sums = _tile(features, first, reader, column, 0, len(reader))
            for offset in range(TILE):
                if first + offset < len(out):
                    index = natural(first + offset)
                    bias = plus(load(contexts, row[index], column), load(embeddings, numbers[index], column))
                    value = plus(sums[offset], bias)
                    store(out, index, column, where_positive(value, value))


@_compiled
def back_through_layer(of_outputs: Matrix, weights: Matrix, inputs: Matrix, out: Matrix) -> None:
    """`of_outputs @ weights`, taken back through the ReLU that gave the layer's `inputs`."""
    for first in range(0, len(out), TILE):
        for column in range(0, out.shape[1], LANES):
            sums = _tile(of_outputs, first, weights, column, 0, len(weights))
            for offset in range(TILE):
                if first + offset < len(out):
                    gate = load(inputs, first + offset, column)
                    store(out, first + offset, column, where_positive(gate, sums[offset]))


@_compiled
def add_weights_gradient(inputs: Matrix, of_outputs: Matrix, out: Matrix) -> None:
    """Adds `inputs.T @ of_outputs`. The inputs may have further columns."""
    for start in range(0, len(inputs), STRETCH):
        for first in range(0, len(out), TILE):
            for column in range(0, out.shape[1], LANES):
                sums = _tile(inputs.T, first, of_outputs, column, start, min(start + STRETCH, len(inputs)))
                for offset in range(TILE):
                    if first + offset < len(out):
                        _add(out, first + offset, column, sums[offset])


@_compiled
def add_rows(rows: Matrix, targets: Indexes, out: Matrix) -> None:
    """Adds each of `rows` to `out[its target]`."""
    for index in range(len(rows)):
        for column in range(0, out.shape[1], LANES):
            _add(out, targets[index], column, load(rows, index, column))


@inlined
def _dot(first: Matrix, row: int, second: Matrix, other_row: int) -> Any:
    sums = repeated(0)
    for column in range(0, first.shape[1], LANES):
        sums = times_plus(load(first, row, column), load(second, other_row, column), sums)
    return total(sums)


@_compiled
def choose(
    hidden: Matrix, heads: Matrix, starts: Indexes, sharpness: Vector,
    logits: Vector, chances: Vector, log_probs: Vector, values: Vector,
) -> None:  # fmt: skip
    """The softmax over each decision's entries. Adds their worths, weighted by it, to its value.

    `heads` has the logit's weights and the worth's. The last four arguments are written.
    """
    for decision in range(len(values)):
        entries = range(natural(starts[decision]), starts[decision + 1])
        highest = np.float32(-np.inf)
        for index in entries:
            logits[index] = _dot(hidden, index, heads, 0) * sharpness[decision]
            highest = max(highest, logits[index])
        whole = worth = np.float32(0)
        for index in entries:
            chances[index] = math.exp(logits[index] - highest)
            whole += chances[index]
            worth += chances[index] * _dot(hidden, index, heads, 1)
        log_whole = math.log(whole)
        for index in entries:
            chances[index] /= whole
            log_probs[index] = logits[index] - highest - log_whole
        values[decision] += worth / whole


@_compiled
def back_through_choice(
    of_log_probs: Vector, of_values: Vector, starts: Indexes, sharpness: Vector, logits: Vector, chances: Vector,
    of_heads: Matrix, of_log_sharpness: Vector,
) -> None:  # fmt: skip
    """`of_heads` is [entries, 2]: of the logit before it is sharpened, and of the worth."""
    for decision in range(len(of_values)):
        entries = range(natural(starts[decision]), starts[decision + 1])
        whole = of_log = 0.0
        for index in entries:
            whole += of_log_probs[index]
        for index in entries:
            of_logit = of_log_probs[index] - chances[index] * whole
            of_log += of_logit * logits[index]
            of_heads[index, 0] = of_logit * sharpness[decision]
            of_heads[index, 1] = of_values[decision] * chances[index]
        of_log_sharpness[decision] = of_log


@_compiled
def gather(observations: Matrix, sources: Indexes, targets: Indexes, out: Matrix) -> None:
    """`out[:, targets] = observations[:, sources]`"""
    for row in range(len(out)):
        for index in range(len(sources)):
            out[row, natural(targets[index])] = observations[row, natural(sources[index])]


@_compiled
def add_means(features: Matrix, row: Indexes, slots: Indexes, counts: Matrix, start: int, out: Matrix) -> None:
    """Adds each slot's mean features to a decision's row, side by side from `start`. The last slot is left out.

    `counts` is working space: [decisions, slots] of zeros.
    """
    width = features.shape[1]
    for index in range(len(row)):
        counts[row[index], slots[index]] += 1
    for index in range(len(row)):
        if slots[index] < counts.shape[1] - 1:
            share = np.float32(1) / counts[row[index], slots[index]]
            means = out[row[index], start + slots[index] * width :]
            for column in range(width):
                means[column] += share * features[index, column]


@_compiled
def mark_present(first: int, width: int, out: Matrix) -> None:
    """From `first` on, a row holds members of `width` entries. Sets the last of each to 1 if any other is not 0."""
    for row in range(len(out)):
        for start in range(first, out.shape[1], width):
            present = False
            for column in range(natural(start), start + width - 1):
                present |= out[row, column] != 0
            out[row, start + width - 1] = present


@_compiled
def back_through_sums(of_sums: Matrix, targets: Indexes, encoded: Matrix) -> None:
    """Replaces each row of `encoded`, which a ReLU gave and `add_rows` summed, by its gradient before that ReLU."""
    for index in range(len(encoded)):
        for column in range(0, encoded.shape[1], LANES):
            gate = load(encoded, index, column)
            store(encoded, index, column, where_positive(gate, load(of_sums, targets[index], column)))
