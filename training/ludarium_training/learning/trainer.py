"""One update after another: the league takes its seats, the collector plays, and the learner learns."""

import contextlib
import copy
import time
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import safetensors.torch
import torch
from stable_baselines3.common.utils import explained_variance

import ludarium
from ludarium.core.stream import derive
from ludarium_training.learning.collecting import Collector, DivergedError
from ludarium_training.learning.config import Config
from ludarium_training.learning.critic import CentralCritic
from ludarium_training.learning.devices import seed_torch
from ludarium_training.learning.league import POOL, League
from ludarium_training.learning.learner import build_learner, judge_for, numbers
from ludarium_training.learning.optimizing import load_optimizer_state, move_towards, optimizer_state, set_learning_rate
from ludarium_training.learning.progress import column_name
from ludarium_training.learning.state import copy_into, packed, prefixed, unpacked
from ludarium_training.learning.team import Team
from ludarium_training.networks.base import Network
from ludarium_training.networks.loading import Tensors, first_not_finite, serialized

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


def _means(logs: Sequence[dict[str, float]]) -> dict[str, float]:
    found = {name: [logged[name] for logged in logs if name in logged] for logged in logs for name in logged}
    return {name: sum(values) / len(values) for name, values in found.items()}


class Trainer:
    """One worker's part of a run. Every worker has its own games, and calls `update` and `checkpoint` with the others.

    Each update's randomness is derived from the seed and its own number, so a resumed run needs no generators.
    """

    def __init__(self, game: ludarium.Game, network: Network, config: Config, device: torch.device, team: Team) -> None:
        self.game = game
        self.config = config
        self.team = team
        self.network = network.to(device).eval()
        self.playing = copy.deepcopy(network) if config.average else network
        """What is evaluated, and saved as the agent."""
        self.steps = 0
        self.updates = 0
        self.others_cpu_seconds = 0.0
        self._device = device
        self._own_seed = derive(config.seed, "worker", team.rank) if team.rank else config.seed
        seed_torch(device, derive(config.seed, "learner"))  # so that what these make is the same in all workers
        self._learner = build_learner(game, network, config)
        self._critic = CentralCritic(game, network, config.ppo, device) if config.critic == "central" else None
        self.league = League(game, network, config)
        self.league.renew_fixed(self._seed)
        judge = judge_for(self._learner, network)
        self._collector = Collector(game, judge, self.league, self._critic, config.ppo, self._own_seed, device)

    def _seed(self, purpose: str | int) -> int:
        return derive(self._own_seed, "update", self.updates, purpose)

    def update(self) -> dict[str, float]:
        """One rollout, and the learner's training on it. Returns what there is to log, as means over the workers."""
        rng = np.random.default_rng(self._seed("rollout"))
        seed_torch(self._device, self._seed("torch"))
        done = self.steps / self.config.total_steps
        self.league.draw_past_self(rng)
        self.league.set_progress(done)
        logged = self._collector.collect(rng, np.random.default_rng(derive(self._seed(POOL), "agent")))
        lengths = self.team.everyones(len(self._collector.buffer.trained))
        if min(lengths) > 1:
            logged |= self._learn(rng, 1 - done, lengths)
            self.steps += sum(lengths)
        self.updates += 1
        self.league.after_update(self.updates)
        if self.config.average:
            move_towards(self.playing, self.network, min(1, 1 / (self.config.average * self.updates)))
        logs, seconds = zip(*self.team.everyones([logged, time.process_time()]), strict=True)
        self.others_cpu_seconds = sum(seconds[1:])
        return _means(logs)

    def _learn(self, rng: np.random.Generator, remaining: float, lengths: list[int]) -> dict[str, float]:
        buffer, critic, ppo = self._collector.buffer, self._critic, self.config.ppo
        corrected = critic.corrected(buffer.values) if critic else None
        rollout = buffer.rollout(corrected, ppo.gae_lambda, rng, remaining, lengths)
        outcomes = rollout.advantages + rollout.values
        logged = {
            "learning_rate": set_learning_rate(self._learner.optimizer, ppo, remaining),
            "explained_variance": float(explained_variance(rollout.values, outcomes)),
        }
        self.network.train()
        try:
            with self.team.learning(self.network, *([critic.module] if critic else [])):
                with _watching_gradients(self.network) as gradients:
                    logged |= numbers(self._learner.update(rollout))
                if critic:
                    trained = buffer.trained
                    missed = outcomes - buffer.values[trained]
                    logged["critic_loss"] = critic.learn(trained, missed, remaining, rng, lengths)
        except torch.linalg.LinAlgError:  # type: ignore[attr-defined]
            raise DivergedError("the optimiser cannot use the gradients") from None
        self.network.eval()
        logged = {f"train/{column_name(str(name).removeprefix('train/'))}": value for name, value in logged.items()}
        losses = {name: torch.tensor(value) for name, value in logged.items() if name.endswith("loss")}
        if name := first_not_finite(losses | self._numbers()):
            raise DivergedError(f"{name} is not finite")
        norm = torch.nn.utils.get_total_norm([one for one in gradients.values() if one is not None])
        if not norm < LARGEST_GRADIENT:
            raise DivergedError(f"the gradient's norm is {float(norm):.0e}")
        return logged

    def _numbers(self) -> Tensors:
        return dict(self.network.named_parameters()) | optimizer_state("optimizer", self._learner.optimizer)

    def try_network(self) -> None:
        """Raises unless the network can play the games in progress. Finite weights can still give infinite logits."""
        self._collector.try_network()

    def _unaveraged(self) -> Tensors:
        return prefixed("network", self.network.state_dict()) if self.config.average else {}

    def checkpoint(self) -> Tensors:
        """For the leader, what all workers resume from, besides the weights of `playing`."""
        state = optimizer_state("optimizer", self._learner.optimizer) | packed("learner", self._learner.state_dict())
        state |= self._unaveraged() | self.league.state_dict() | self._collector.state_dict()
        state |= self._critic.state_dict() if self._critic else {}
        if self.team.size > 1:
            for rank, data in enumerate(self.team.gather(serialized(state))[1:], 1):
                state |= prefixed(f"worker/{rank}", safetensors.torch.load(data))
        self.league.renew_fixed(self._seed)
        return state

    def resume(self, tensors: Tensors, steps: int, updates: int) -> None:
        """For a new trainer, whose network was given the checkpoint's weights."""
        copy_into(self._unaveraged(), tensors)
        load_optimizer_state("optimizer", self._learner.optimizer, tensors)
        self._learner.load_state_dict(unpacked("learner", tensors))
        self.league.load_state_dict(tensors)
        self._collector.load_state_dict(tensors)
        if self._critic:
            self._critic.load_state_dict(tensors)
        if name := first_not_finite(self._numbers()):
            raise ValueError(f"{name}: is not finite, so the run had diverged")
        self.steps = steps
        self.updates = updates
        self.league.renew_fixed(self._seed)
