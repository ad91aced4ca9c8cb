"""What a user might write, and helpers for the tests that train with it."""

import csv
import os
import signal

import numpy as np
import torch

from ludarium_training import Learner, Network, RecurrentNetwork, train
from ludarium_training.checkpoints import checkpoints_of
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.config import validated
from ludarium_training.learning.run import Run
from ludarium_training.learning.team import Team

SMALL = ["experiment=smoke", "ppo.games=16", "progress=false", "eval.games=0", "total_steps=600", "device=cpu"]
RECURRENT = ["network=recurrent", "network.memory=8", "network.events=2", "network.hidden=[8]", "network.scorer=[8]"]
LEAGUE = ["opponents=league", "opponents.snapshot_every=1", "opponents.pool_size=2", "average=0.5"]


class Tiny(Network):
    def __init__(self, game, features, width=4):
        super().__init__(game, features)
        self.body = torch.nn.Sequential(
            torch.nn.Linear(game.observation_size, width),
            torch.nn.BatchNorm1d(width),
            torch.nn.Linear(width, game.num_actions + 1),
        )

    def forward(self, decisions):
        out = self.body(decisions.observation)
        return out[decisions.row, decisions.action], out[:, -1]


class ContextReader(Network):
    reads_context = True

    def __init__(self, game, features):
        super().__init__(game, features)
        self.body = torch.nn.Linear(game.observation_size + game.context_size, game.num_actions + 1)

    forward = Tiny.forward


class Counter(RecurrentNetwork):
    """Its memory, and its value, count the seat's decisions and events."""

    memory_size = 2

    def __init__(self, game, features):
        super().__init__(game, features)
        self.weight = torch.nn.Parameter(torch.zeros(()))

    def notice(self, decisions, events):
        counts = torch.bincount(events.row, minlength=len(events.seat))
        return torch.stack([torch.ones_like(counts), counts], dim=1).float()

    def remember(self, noticed, memory):
        return memory + noticed

    def forward(self, decisions):
        return self.weight * decisions.action, decisions.observation[:, -2] + decisions.observation[:, -1] / 1024


class Reinforce(Learner):
    def __init__(self, game, network, config, weight=1.0):
        super().__init__(game, network, config)
        self.weight = weight

    def loss(self, samples):
        new = self.evaluate(samples)
        value_loss = (new.values - samples.returns).square().mean()
        return self.weight * value_loss - (new.log_prob * samples.advantages).mean(), {"My Number": 7}


class Stateful(Learner):
    """It has its own kind of optimiser, a second one, and state of every sort, all of which change its steps."""

    def __init__(self, game, network, config):
        super().__init__(game, network, config)
        self.optimizer = torch.optim.SGD(network.parameters(), 1, momentum=0.9)
        self.baseline = torch.nn.Linear(1, 1)
        self.second = torch.optim.Adam(self.baseline.parameters(), 0.1)
        self.seen = {"count": 0, "total": np.zeros(1), "best": (-np.inf, "so far")}

    def update(self, rollout):
        self.seen["count"] += 1
        self.seen["total"] += rollout.returns.mean()
        for samples in rollout.minibatches(64):
            gains = samples.returns - self.baseline(samples.old.values[:, None])[:, 0]
            self.second.zero_grad()
            gains.square().mean().backward()
            self.second.step()
            gains = gains.detach() / self.seen["count"] + float(self.seen["total"][0]) + torch.rand(())
            self.step(-(self.evaluate(samples).log_prob * gains).mean())

    def state_dict(self):
        return {"baseline": self.baseline.state_dict(), "second": self.second.state_dict(), "seen": self.seen}

    def load_state_dict(self, state):
        self.baseline.load_state_dict(state["baseline"])
        self.second.load_state_dict(state["second"])
        self.seen = state["seen"]


class Forgetful(Reinforce):
    def state_dict(self):
        return {"count": 1}


class Unsavable(Stateful):
    def state_dict(self):
        return {"rng": np.random.default_rng(0)}


class Vector(Learner):
    def loss(self, samples):
        return self.evaluate(samples).values


class Faulty(Reinforce):
    """In any process but the one that `SPARED` names, it fails in the way that `FAULT` does, late in the run."""

    def update(self, rollout):
        if os.environ.get("SPARED", str(os.getpid())) != str(os.getpid()) and rollout.remaining < 0.5:
            if os.environ["FAULT"] == "skip":
                return None
            if os.environ["FAULT"] == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise KeyError("my own mistake")
        return super().update(rollout)


class Probe(Learner):
    """Each worker has a gradient of its own for `probe`, and steps on their mean."""

    def update(self, rollout):
        probe = torch.zeros((), dtype=torch.float64, requires_grad=True)
        optimizer = torch.optim.SGD([probe], 1)
        (-probe * (own := float(rollout.returns[0]))).backward()
        optimizer.step()
        return {"own": own, "squared_own": own**2, "squared_step": probe.item() ** 2}


def own(section, kind):
    return f"{section}._target_={__name__}.{kind.__name__}"


def new_trainer(*overrides):
    return Run(validated(compose_jobs([*SMALL, *overrides])[0]), torch.device("cpu"), Team()).trainer


def progress(run):
    with (run / "progress.csv").open(encoding="utf-8", newline="") as file:
        return [{k: v for k, v in row.items() if not k.startswith("time/")} for row in csv.DictReader(file)]


def final_files(run):
    last = checkpoints_of(run)[-1]
    return [(last / name).read_bytes() for name in ("weights.safetensors", "resume.safetensors")]


def assert_resumes_exactly(folder, *overrides):
    """Returns the unbroken run. The other is interrupted one update after its first checkpoint."""

    def interrupt(update):
        if not update.checkpoint and checkpoints_of(update.run):
            raise KeyboardInterrupt

    (job,) = compose_jobs([*SMALL, "total_steps=1500", "checkpoint_every=700", *overrides])
    whole = train(job | {"out": str(folder / "whole")})
    job |= {"out": str(folder / "broken"), "resume": True}
    try:
        train(job, callbacks=[interrupt])
    except KeyboardInterrupt:
        broken = train(job)
    assert final_files(broken) == final_files(whole)
    assert progress(broken) == progress(whole)
    return whole
