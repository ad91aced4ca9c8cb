"""A `PoolingScorer` as training runs it on one CPU core: the same function, compiled, with its gradient written out.

These networks are so small that torch's calls and copies cost more than their arithmetic. `forward` remains the
definition. This agrees with it up to rounding, so an agent, whose choices must never change, does not use it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ludarium.core.jit import CHECKED
from ludarium_training.networks import loops
from ludarium_training.networks.base import Decisions, Judge, Network
from ludarium_training.networks.lanes import LANES
from ludarium_training.networks.pooling import PoolingScorer
from ludarium_training.networks.scorers import SHARPNESS_GAIN, VALUE_GAIN

Floats = NDArray[np.float32]
Indexes = NDArray[np.int64]
Gradients = dict[str, NDArray[Any]]
"""By the parameter's name. Elsewhere, `of_x` is the gradient of x."""


def fastest_judge(network: Network, bf16: bool, *, compiled: bool = True) -> Judge:
    """A subclass of `PoolingScorer` may compute something else, so it is run as it is written."""
    if compiled and type(network) is PoolingScorer and not (bf16 or CHECKED):
        layers = [one for one in network.modules() if isinstance(one, torch.nn.Linear) and one is not network.value]
        fits = all(layer.out_features and layer.out_features % LANES == 0 for layer in layers)
        if fits and network.reader.is_cpu and network.reader.dtype == torch.float32 and torch.get_num_threads() == 1:
            return FusedJudge(network)
    return Judge(network, bf16)


def _empty(*shape: int) -> Floats:
    """Torch's memory starts on a cache line, which NumPy's need not."""
    return torch.empty(shape, dtype=torch.float32, device="cpu").numpy()


def _layer(inputs: Floats, weights: Floats, bias: Floats | None = None, *, relu: bool = True) -> Floats:
    """`weights` is [inputs, outputs]."""
    aligned = _empty(*weights.shape)
    aligned[:] = weights
    out = _empty(len(inputs), weights.shape[1])
    loops.layer(inputs, aligned, np.zeros_like(aligned[:1]) if bias is None else bias[None], relu, out)
    return out


def _back_through_layer(of_outputs: Floats, weights: Floats, inputs: Floats) -> Floats:
    loops.back_through_layer(of_outputs, weights, inputs, out := _empty(*inputs.shape))
    return out


def _of_weights(inputs: Floats, of_outputs: Floats, width: int = 0) -> Floats:
    """[inputs, outputs], for all inputs or the first `width`."""
    out = np.zeros((width or inputs.shape[1], of_outputs.shape[1]), np.float32)
    loops.add_weights_gradient(inputs, of_outputs, out)
    return out


def _sums(rows: Floats, targets: Indexes, count: int) -> Floats:
    loops.add_rows(rows, targets, out := np.zeros((count, rows.shape[1]), np.float32))
    return out


class _Trace(NamedTuple):
    """What the gradient needs of a forward pass. A list has the inputs of some layers, and then their outputs."""

    encoder: list[Floats]
    trunk: list[Floats]
    scorer: list[Floats]
    embeddings: Indexes
    kinds: Indexes
    starts: Indexes
    sharpness: Floats
    logits: Floats
    chances: Floats


class FusedJudge(Judge):
    """It keeps of an observation the network's digest, with room for the sets' sums, and then the sets' members.

    A member ends in a 1 if it is present. That is the input of the encoder's bias, so an absent one adds nothing.
    """

    network: PoolingScorer

    def __init__(self, network: PoolingScorer) -> None:
        super().__init__(network)
        self._parameters = list(network.parameters())
        self._weights = {name: one.detach().numpy() for name, one in network.named_parameters()}  # the same memory
        self._trunk = [f"trunk.{index}" for index in range(0, len(network.trunk), 2)]
        self._scorer = [f"scorer.{index}" for index in range(0, len(network.scorer), 2)]
        self._kind_of = network.kind_of.numpy()
        self._slot_of = network.slot_of.numpy()
        self._embedding_of = network.embedding_of.numpy()

        blocks = [np.arange(span.start, span.stop).reshape(shape) for span, shape in network.member_spans]
        members = np.concatenate([*blocks, blocks[0][..., :1]], axis=2) if blocks else np.zeros((0, 0, 0), np.int64)
        self._sets, self._set_size, self._member_width = members.shape
        own_inputs = self._weights["trunk.0.weight"].shape[1]
        self._digest_width = own_inputs + network.context_width
        self._context = slice(own_inputs, self._digest_width)
        self._room = slice(len(network.columns), own_inputs - (network.slots - 1) * len(network.reader))
        self._sources = np.concatenate([network.columns.numpy(), members.ravel()])
        self._targets = np.concatenate([np.arange(self._room.start), self._digest_width + np.arange(members.size)])
        self._width = self._digest_width + members.size

    def condensed(self, decisions: Decisions) -> Decisions:
        decisions = self.network.gathered(decisions)
        observation, row, action, features = (tensor.numpy() for tensor in decisions)
        out = np.zeros((len(observation), self._width), np.float32)
        loops.gather(observation, self._sources, self._targets, out)
        if self.network.context_width:
            out[:, self._context] = observation[:, -self.network.context_width :]
        if self.network.slots > 1:
            counts = np.zeros((len(out), self.network.slots), np.float32)
            loops.add_means(features, row, self._slot_of.take(action), counts, self._room.stop, out)
        if self._sets:
            loops.mark_present(self._digest_width, self._member_width, out)
        return decisions._replace(observation=torch.from_numpy(out))

    def __call__(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """Each decision needs a legal action."""
        if torch.is_grad_enabled():
            return _Node.apply(self, decisions, *self._parameters)  # type: ignore[no-untyped-call,no-any-return]
        return self.forward(decisions)[:2]

    def _linear(self, name: str) -> tuple[Floats, Floats]:
        """A layer's weights, as [inputs, outputs], and its bias."""
        weights = self._weights[f"{name}.weight"]
        if f"{name}.context_weight" in self._weights:
            weights = np.hstack([weights, self._weights[f"{name}.context_weight"]])
        return weights.T, self._weights[f"{name}.bias"]

    def _through(self, names: list[str], inputs: Floats) -> list[Floats]:
        activations = [inputs]
        for name in names:
            activations.append(_layer(activations[-1], *self._linear(name)))
        return activations

    def _encode(self, condensed: Floats) -> list[Floats]:
        """Fills in the sets' sums."""
        members = np.ascontiguousarray(condensed[:, self._digest_width :]).reshape(-1, self._member_width)
        encoded = _layer(members, np.vstack(self._linear("encoder.0")))
        count = len(condensed) * self._sets
        sums = _sums(encoded, np.arange(count).repeat(self._set_size), count)
        condensed[:, self._room] = sums.reshape(len(condensed), -1) / math.sqrt(self._set_size)
        return [members, encoded]

    @np.errstate(all="ignore")  # the trainer reports numbers that are not finite
    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor, _Trace]:
        weights = self._weights
        condensed, row, action, features = (tensor.numpy() for tensor in decisions)
        encoder = self._encode(condensed) if self._sets else []
        trunk = self._through(self._trunk, condensed)
        contexts = _layer(trunk[-1], *self._linear("context"), relu=False)
        values = np.einsum("ij,j", trunk[-1], weights["value.weight"][0]) + weights["value.bias"]

        embeddings = self._embedding_of.take(action)
        inputs = _empty(len(row), contexts.shape[1])
        loops.read_features(features, weights["reader"], contexts, row, weights["embedding"], embeddings, inputs)
        scorer = self._through(self._scorer, inputs)

        starts = np.zeros(len(condensed) + 1, np.int64)
        np.cumsum(np.bincount(row), out=starts[1:])
        kinds = self._kind_of.take(action.take(starts[:-1]))
        sharpness = np.exp(SHARPNESS_GAIN * weights["sharpness"]).take(kinds)
        logits, chances, log_probs = np.empty((3, len(row)), np.float32)
        loops.choose(scorer[-1], self._heads(), starts, sharpness, logits, chances, log_probs, values)
        trace = _Trace(encoder, trunk, scorer, embeddings, kinds, starts, sharpness, logits, chances)
        return torch.from_numpy(log_probs), torch.from_numpy(VALUE_GAIN * values), trace

    def _heads(self) -> Floats:
        return np.array([self._weights["logit"], self._weights["worth"]])

    @np.errstate(all="ignore")
    def backward(self, decisions: Decisions, trace: _Trace, of_log_probs: Floats, of_values: Floats) -> list[Tensor]:
        """The parameters' gradients."""
        weights = self._weights
        found: Gradients = {}
        of_values = VALUE_GAIN * of_values
        of_contexts = self._back_through_scorer(decisions, trace, of_log_probs, of_values, found)
        summary = trace.trunk[-1]
        self._note_layer("context", summary, of_contexts, found)
        found["value.weight"] = _of_weights(of_values.reshape(-1, 1), summary)
        found["value.bias"] = of_values.sum(keepdims=True)
        both = np.vstack([weights["context.weight"], weights["value.weight"]])
        gradient = _back_through_layer(np.column_stack([of_contexts, of_values]), both, summary)
        gradient = self._back_through(self._trunk[1:], trace.trunk[1:], gradient, found)
        self._note_layer("trunk.0", trace.trunk[0], gradient, found, self._digest_width)
        found["trunk.0.weight"], found["trunk.0.context_weight"] = np.hsplit(
            found["trunk.0.weight"], [self._context.start]
        )
        if self._sets:
            self._back_through_encoder(trace, gradient, found)
        return [torch.from_numpy(np.ascontiguousarray(found[name], np.float32)) for name in weights]

    def _note_layer(self, name: str, inputs: Floats, of_outputs: Floats, found: Gradients, width: int = 0) -> None:
        found[f"{name}.weight"] = _of_weights(inputs, of_outputs, width).T
        found[f"{name}.bias"] = _sums(of_outputs, np.zeros(len(inputs), np.int64), 1)[0]

    def _back_through(self, names: list[str], activations: list[Floats], gradient: Floats, found: Gradients) -> Floats:
        """From the gradient of the last activation to that of the first, each before its ReLU."""
        for name, inputs in reversed(list(zip(names, activations, strict=False))):
            self._note_layer(name, inputs, gradient, found)
            gradient = _back_through_layer(gradient, self._weights[f"{name}.weight"], inputs)
        return gradient

    def _back_through_scorer(
        self, decisions: Decisions, trace: _Trace, of_log_probs: Floats, of_values: Floats, found: Gradients
    ) -> Floats:
        """Returns the gradient of each decision's context."""
        of_heads = _empty(len(of_log_probs), 2)
        of_logs = _empty(len(of_values))
        loops.back_through_choice(
            of_log_probs, of_values, trace.starts, trace.sharpness, trace.logits, trace.chances, of_heads, of_logs
        )
        found["sharpness"] = SHARPNESS_GAIN * np.bincount(trace.kinds, of_logs, len(self._weights["sharpness"]))
        found["logit"], found["worth"] = _of_weights(of_heads, trace.scorer[-1])
        gradient = _back_through_layer(of_heads, self._heads(), trace.scorer[-1])
        of_inputs = self._back_through(self._scorer, trace.scorer, gradient, found)
        found["reader"] = _of_weights(decisions.features.numpy(), of_inputs)
        found["embedding"] = _sums(of_inputs, trace.embeddings, len(self._weights["embedding"]))
        return _sums(of_inputs, decisions.row.numpy(), len(of_values))

    def _back_through_encoder(self, trace: _Trace, of_first_layer: Floats, found: Gradients) -> None:
        members, encoded = trace.encoder
        readers = self._weights["trunk.0.weight"][:, self._room] / math.sqrt(self._set_size)
        of_sums = _layer(of_first_layer, readers, relu=False).reshape(-1, encoded.shape[1])
        loops.back_through_sums(of_sums, np.arange(len(of_sums)).repeat(self._set_size), encoded)
        of_both = _of_weights(members, encoded)
        found["encoder.0.weight"] = of_both[:-1].T
        found["encoder.0.bias"] = of_both[-1]


class _Node(torch.autograd.Function):
    """The whole network as one step of autograd, which can be taken back once."""

    @staticmethod
    def forward(ctx: Any, judge: FusedJudge, decisions: Decisions, *_parameters: Tensor) -> tuple[Tensor, Tensor]:
        log_probs, values, trace = judge.forward(decisions)
        ctx.kept = judge, decisions, trace
        return log_probs, values

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        judge, decisions, trace = ctx.kept
        del ctx.kept  # the next pass gets this memory, which is still in the cache
        return None, None, *judge.backward(decisions, trace, *(one.contiguous().numpy() for one in gradients))
