"""One update after another: the league takes its seats, the collector plays, and the learner learns."""

import contextlib
from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

import ludarium
from ludarium.core.stream import derive
from ludarium_training.learning.collecting import Collector, DivergedError
from ludarium_training.learning.devices import seed_torch
from ludarium_training.learning.league import League
from ludarium_training.learning.learner import Learner
from ludarium_training.networks.loading import Tensors, first_not_finite

LARGEST_GRADIENT = 1e12
"""A sound run's norm is near 1. Clipping hides a larger one, and turns one that overflows into a gradient of 0."""


@contextlib.contextmanager
def _watching_gradients(network: torch.nn.Module) -> Iterator[Tensors]:
    """Gives a dict that holds each weight's latest gradient, before any clipping."""
    latest: Tensors = {}
    with contextlib.ExitStack() as hooks:
        for name, weights in network.named_parameters():
            if weights.requires_grad:
                note = partial(latest.__setitem__, name)
                hooks.enter_context(weights.register_hook(note))  # type: ignore[no-untyped-call]
        yield latest


class Trainer:
    """Each update's randomness is derived from the seed and its own number, so a resumed run needs no generators."""

    def __init__(self, learner: Learner, device: torch.device) -> None:
        self.learner = learner
        self.game: ludarium.Game = learner.game
        self.network = learner.network.eval()
        self.config = learner.config
        self.steps = 0
        self.updates = 0
        self._device = device
        self._league = League(self.game, self.network, self.config)
        self.renew_opponents()
        self._collector = Collector(self.game, learner.judge, self._league, self.config, device)

    def _seed(self, purpose: str | int) -> int:
        return derive(self.config.seed, "update", self.updates, purpose)

    def renew_opponents(self) -> None:
        self._league.renew_fixed(self._seed)

    def update(self) -> dict[str, float]:
        """One rollout, and the learner's training on it. Returns what there is to log."""
        rng = np.random.default_rng(self._seed("rollout"))
        seed_torch(self._device, self._seed("torch"))
        done = self.steps / self.config.total_steps
        self._league.draw_past_self(rng, self._seed)
        self._league.set_progress(done)
        logged = self._collector.collect(rng, 1 - done)
        if len(rollout := self._collector.rollout) > 1:
            logged |= self._learn()
            self.steps += len(rollout)
        self.updates += 1
        self._league.after_update(self.updates)
        return logged

    def _learn(self) -> dict[str, float]:
        self.network.train()
        try:
            with _watching_gradients(self.network) as gradients:
                logged = self.learner.update(self._collector.rollout)
        except torch.linalg.LinAlgError:  # type: ignore[attr-defined]
            raise DivergedError("the optimiser cannot use the gradients") from None
        self.network.eval()
        losses = {name: torch.tensor(value) for name, value in logged.items() if name.endswith("loss")}
        if name := first_not_finite(losses | self._numbers()):
            raise DivergedError(f"{name} is not finite")
        norm = torch.nn.utils.get_total_norm([one for one in gradients.values() if one is not None])
        if not norm < LARGEST_GRADIENT:
            raise DivergedError(f"the gradient's norm is {float(norm):.0e}")
        return logged

    def _numbers(self) -> Tensors:
        return dict(self.network.named_parameters()) | self.learner.state_dict()

    def try_network(self) -> None:
        """Raises unless the network can play the games in progress. Finite weights can still give infinite logits."""
        self._collector.try_network()

    def state_dict(self) -> Tensors:
        return self.learner.state_dict() | self._league.state_dict() | self._collector.games.state_dict()

    def load_state_dict(self, tensors: Tensors) -> None:
        for part in (self.learner, self._league, self._collector.games):
            part.load_state_dict(tensors)
        if name := first_not_finite(self._numbers()):
            raise ValueError(f"{name}: is not finite, so the run had diverged")
