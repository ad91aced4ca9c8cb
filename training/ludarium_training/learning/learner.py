"""What a method of learning is. The collecting, the league, the logs and the checkpoints are given to it."""

import functools
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from torch import Tensor

import ludarium
from ludarium.core.wording import shown
from ludarium_training.learning.config import Config
from ludarium_training.learning.optimizing import descend, new_optimizer, scheduled
from ludarium_training.learning.rollout import Outputs, Rollout, Samples
from ludarium_training.learning.state import packed
from ludarium_training.networks.base import Judge, Network, recalled
from ludarium_training.networks.fused import fastest_judge
from ludarium_training.networks.loading import built, class_named
from ludarium_training.networks.scorers import check_names

SHORT_RUN = 100_000
"""In so many steps, a compiled network would save less time than it takes to compile."""

Logged = Mapping[str, Tensor | float]


class Learner:
    """Subclass this, override `loss` or `update`, and name the class as `learner._target_`.

    The other keys under `learner` in the config are passed as keywords. The network is already on its device.
    """

    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        self.game = game
        self.network = network
        self.config = config
        """The run's settings, by their keys: `config.ppo.epochs`."""
        self.optimizer = new_optimizer(network.parameters(), config.ppo)
        """You may replace it. Its learning rate follows `ppo.learning_rate`, and its state is resumed."""
        self._judge_of = functools.lru_cache(2)(functools.partial(judge_for, self))

    def evaluate(self, samples: Samples, network: Network | None = None) -> Outputs:
        """What the network, or a copy of it, now gives for these decisions. A memory is unrolled through time."""
        decisions = samples.decisions
        if network is None:
            network = self.network
        else:  # a compiled network writes into its input, and needs that again for its gradient
            decisions = decisions._replace(observation=decisions.observation.clone())
        log_probs, values = self._judge_of(network)(recalled(network, decisions, samples.history))
        return Outputs(log_probs, values, decisions.row, samples.old.played)

    def loss(self, samples: Samples) -> Tensor | tuple[Tensor, Logged]:
        """The number to minimise for a minibatch. With it you may return a dict of numbers, whose means are logged."""
        raise NotImplementedError

    def step(self, loss: Tensor) -> None:
        """One step of the optimiser down this loss, with the gradient clipped to `ppo.max_grad_norm`."""
        descend(self.optimizer, loss, self.config.ppo)

    def update(self, rollout: Rollout) -> Logged | None:
        """Trains on one rollout, and returns what there is to log. By default, `ppo.epochs` of steps down `loss`."""
        logged = defaultdict(list)
        for _ in range(self.config.ppo.epochs):
            for samples in rollout.minibatches(self.config.ppo.minibatch):
                given = self.loss(samples)
                loss, more = given if isinstance(given, tuple) else (given, {})
                if not isinstance(loss, Tensor) or loss.numel() != 1 or not loss.requires_grad:
                    raise ValueError(
                        f"{type(self).__name__}.loss must give one number with a gradient, not {shown(loss)}"
                    )
                self.step(loss)
                for name, value in numbers({"loss": loss, **more}).items():
                    logged[name].append(value)
        return {name: sum(values) / len(values) for name, values in logged.items()}

    def state_dict(self) -> dict[str, Any]:
        """What a resumed run needs besides the network and `optimizer`: tensors, arrays, numbers and text, nested."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Takes back what `state_dict` gave, with tensors on the CPU."""


class PackagedLearner(Learner):
    """One of ours. It reaches networks only as `evaluate` does, so they may be compiled, and its samples condensed."""

    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        super().__init__(game, network, config)
        check_names(config.ppo.entropy_by_kind, "kind of action", game.action_layout)

    def entropy_weights(self, remaining: float) -> tuple[float, list[tuple[slice, float]]]:
        """Where the schedules stand: the general weight, and the actions of each kind that has its own, with that."""
        ppo, layout = self.config.ppo, self.game.action_layout
        own = [
            (layout[kind], scheduled(ends, remaining, ppo.entropy_until)) for kind, ends in ppo.entropy_by_kind.items()
        ]
        return scheduled(ppo.entropy, remaining, ppo.entropy_until), own


def numbers(logged: Logged | None) -> dict[str, float]:
    try:
        return {name: float(one.detach() if isinstance(one, Tensor) else one) for name, one in (logged or {}).items()}
    except (TypeError, ValueError, RuntimeError, AttributeError):
        raise ValueError(f"a learner logs a dict of single numbers, not {shown(logged)}") from None


def compiles(config: Config) -> bool:
    return config.kernels == "auto" and config.total_steps > SHORT_RUN


def judge_for(learner: Learner, network: Network) -> Judge:
    """A user's learner may do anything with a network and its decisions, so for one they stay as torch has them."""
    compiled = type(learner).__module__.startswith("ludarium_training.") and compiles(learner.config)
    return fastest_judge(network, learner.config.bf16, compiled=compiled)


def build_learner(game: ludarium.Game, network: Network, config: Config) -> Learner:
    """The learner that the config names. This imports its `_target_`."""
    kind = class_named("learner", config.learner, Learner)
    if kind.loss is Learner.loss and kind.update is Learner.update:
        raise ValueError(f"{kind.__name__} must override loss(samples) or update(rollout)")
    learner = built(kind, config.learner, game, network, config)
    if packed("learner", learner.state_dict()) and kind.load_state_dict is Learner.load_state_dict:
        raise ValueError(f"{kind.__name__} has a state_dict, so it needs a load_state_dict to resume from that")
    return learner
