"""Search's evaluation: each seat's traits give it a strength, and the strengths give the chances to win.

A strength is a weighted sum of the traits and of one layer of rectified units. All seats share the weights.
"""

import json
import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS
from ludarium.core.definition import Guide
from ludarium.core.jit import kernel, scratch
from ludarium.core.record import Array, Record, zeros
from ludarium.core.wording import shown, unknown

VERSION = 1
MOST_TRAITS, UNITS = 64, 32
Layer = Annotated[Array[float], UNITS]


class Weights(Record):
    linear: Annotated[Array[float], MOST_TRAITS]
    inputs: Annotated[Array[Layer], MOST_TRAITS]
    biases: Layer
    outputs: Layer


class Sums(Record):
    units: Layer
    strengths: Annotated[Array[float], MAX_SEATS]


new_sums = scratch(Sums)


def load_weights(guide: Guide[Any, Any]) -> NDArray[Any]:
    """As an array of one record. A weight that the file leaves out is 0."""
    names, weights = list(guide.traits.MEANINGS), zeros(Weights)
    if len(names) > MOST_TRAITS or guide.traits.DTYPE.descr != [(name, np.dtype(np.float32).str) for name in names]:
        raise ValueError(f"{guide.traits.__name__} must have only float fields, and at most {MOST_TRAITS}")
    try:
        stored = json.loads(guide.weights.read_text(encoding="utf-8"))
        if stored["version"] != VERSION:
            raise ValueError(f"it has version {shown(stored['version'])}, and only {VERSION} is known")
        for part in ("linear", "inputs"):
            for name, value in stored.get(part, {}).items():
                if name not in names:
                    raise ValueError(unknown("trait", name, names))
                weights[part][0, names.index(name)] = value
        for part in ("biases", "outputs"):
            weights[part] = stored.get(part, 0)
        if not np.isfinite(weights.view(np.float32)).all():
            raise ValueError("a weight is not a finite number")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{guide.weights} is not an evaluation's weights: {cause}") from None
    return weights


@kernel
def strength(weights: Weights, traits: Array[float]) -> float:
    units, total = new_sums().units, 0.0
    for index in range(len(traits)):
        trait, inputs = traits[index], weights.inputs[index]
        total += trait * weights.linear[index]
        for unit in range(UNITS):
            units[unit] += trait * inputs[unit]
    for unit in range(UNITS):
        total += max(0.0, units[unit] + weights.biases[unit]) * weights.outputs[unit]
    return total


@kernel
def chance_to_win(weights: Weights, traits: Array[Array[float]], doubt: float, seat: int) -> float:
    strengths, total = new_sums().strengths, 0.0
    for other in range(len(traits)):
        strengths[other] = strength(weights, traits[other])
    for other in range(len(traits)):
        total += math.exp(min((strengths[other] - strengths[seat]) / doubt, 50.0))
    return 1 / total
