"""Search's evaluation: each seat's traits give it a strength, and the strengths give the chances to win.

A strength is a weighted sum of the traits and of one layer of rectified units. All seats share the weights.
"""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from ludarium.core.base import MAX_SEATS
from ludarium.core.definition import Guide
from ludarium.core.formats import read_stored
from ludarium.core.jit import kernel, scratch
from ludarium.core.record import Array, Record, zeros
from ludarium.core.wording import unknown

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


_Weight = Annotated[float, Field(gt=-3e38, lt=3e38)]  # finite in 32 bits
_Units = Annotated[list[_Weight], Field(min_length=UNITS, max_length=UNITS)] | _Weight


class _Stored(BaseModel):
    linear: dict[str, _Weight] = {}
    inputs: dict[str, _Units] = {}
    biases: _Units = 0.0
    outputs: _Units = 0.0


def load_weights(guide: Guide[Any, Any]) -> NDArray[Any]:
    """As an array of one record. A weight that the file leaves out is 0."""
    names, weights = list(guide.traits.MEANINGS), zeros(Weights)
    if len(names) > MOST_TRAITS or guide.traits.DTYPE.descr != [(name, np.dtype(np.float32).str) for name in names]:
        raise ValueError(f"{guide.traits.__name__} must have only float fields, and at most {MOST_TRAITS}")
    stored = read_stored(guide.weights, _Stored, None, VERSION)
    for part, by_trait in (("linear", stored.linear), ("inputs", stored.inputs)):
        for name, value in by_trait.items():
            if name not in names:
                raise ValueError(f"{guide.weights}: {part}: {unknown('trait', name, names)}")
            weights[part][0, names.index(name)] = value
    weights["biases"], weights["outputs"] = stored.biases, stored.outputs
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
def chance_to_win(weights: Weights, traits: Array[Array[float]], temperature: float, seat: int) -> float:
    strengths, total = new_sums().strengths, 0.0
    for other in range(len(traits)):
        strengths[other] = strength(weights, traits[other])
    for other in range(len(traits)):
        total += math.exp(min((strengths[other] - strengths[seat]) / temperature, 50.0))
    return 1 / total
