"""RLlib's PPO with several env runners, each with a vector environment, in one seat against fixed opponents.

    pip install -r examples/requirements-rllib.txt
    python examples/rllib_ppo.py --game alea --runners 2 --out runs/rllib
    ludarium arena alea rllib=examples.rllib_ppo:load:runs/rllib/model.pt random heuristic

With --address HOST:PORT the runners spread over a Ray cluster, on whose nodes Ludarium must be installed.
"""

import argparse
import secrets
from pathlib import Path

import gymnasium
import numpy as np
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.tune import register_env
from torch import nn

import ludarium
from ludarium_training.cluster import connected

ENVS, ROLLOUT = 64, 32


class MaskInObservation(gymnasium.vector.VectorWrapper):
    """RLlib shows a module only the observation, so the mask moves there from `info`."""

    def __init__(self, envs):
        super().__init__(envs)
        mask = gymnasium.spaces.Box(0, 1, (envs.single_action_space.n,), np.int8)
        self.single_observation_space = gymnasium.spaces.Dict(observation=envs.single_observation_space, mask=mask)
        self.observation_space = gymnasium.vector.utils.batch_space(self.single_observation_space, envs.num_envs)

    def reset(self, **arguments):
        observation, info = self.env.reset(**arguments)
        return {"observation": observation, "mask": info["action_mask"]}, {}

    def step(self, actions):
        observation, *outcome, info = self.env.step(actions)
        return {"observation": observation, "mask": info["action_mask"]}, *outcome, {}


def make_envs(config):
    # "ludarium:" has Gymnasium import the package, which registers the id in this runner's process.
    name = f"ludarium:ludarium/{config['id']}"
    envs = gymnasium.make_vec(name, config["num_envs"], opponents=config["opponents"], on_illegal="raise")
    return MaskInObservation(envs)


def make_network(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs))


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        (inputs,) = self.observation_space["observation"].shape
        self.policy, self.value = make_network(inputs, int(self.action_space.n)), make_network(inputs, 1)

    def _forward(self, batch, **_):
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: self.policy(seen["observation"]).masked_fill(seen["mask"] == 0, -1e9)}

    def compute_values(self, batch, embeddings=None):
        return self.value(batch[Columns.OBS]["observation"])[:, 0]


def train(game, opponents, steps, runners, address, seed, out):
    samples = runners * ENVS * ROLLOUT
    config = (
        PPOConfig()
        .environment("ludarium", env_config={"id": ludarium.game(game).id, "opponents": opponents})
        .env_runners(num_env_runners=runners, num_envs_per_env_runner=ENVS, gym_env_vectorize_mode="vector_entry_point")
        .env_runners(sample_timeout_s=600)  # the first sample may have to wait for the game to compile
        .fault_tolerance(restart_failed_env_runners=False)  # so that an error in a runner is seen
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        .training(train_batch_size_per_learner=samples, minibatch_size=512, num_epochs=3, lr=2e-3, grad_clip=0.5)
        .training(gamma=1.0, lambda_=0.95, entropy_coeff=0.01, use_kl_loss=False)  # the only reward comes at the end
        .debugging(seed=seed)
    )
    # Unlike a bare ray.init(), this keeps a local Ray on loopback, and away from the clouds' metadata addresses.
    with connected(address, **({"num_cpus": runners} if address == "local" else {})):
        register_env("ludarium", make_envs)
        algorithm = config.build_algo()
        for update in range(1, max(1, steps // samples) + 1):
            played = algorithm.train()["env_runners"]
            print(f"{update * samples} steps: mean reward {played.get('episode_return_mean', np.nan):.2f}")
        out.mkdir(parents=True, exist_ok=True)
        torch.save(algorithm.get_module().policy.state_dict(), out / "model.pt")
        algorithm.stop()


class Player:
    def __init__(self, network, seed):
        self.network, self.generator = network, torch.Generator()
        self.generator.manual_seed(secrets.randbits(63) if seed is None else seed)

    @torch.no_grad()
    def act(self, view):
        logits = self.network(torch.from_numpy(view.observation)).masked_fill(torch.from_numpy(~view.action_mask), -1e9)
        return torch.multinomial(logits.softmax(-1), 1, generator=self.generator)[:, 0].numpy()


def load(game, seed, path):
    """The factory for `examples.rllib_ppo:load:PATH`. It starts no Ray."""
    network = make_network(game.observation_size, game.num_actions)
    network.load_state_dict(torch.load(path, weights_only=True))
    return Player(network, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="alea")
    parser.add_argument("--opponents", default="random")
    parser.add_argument("--steps", type=int, default=150_000)
    parser.add_argument("--runners", type=int, default=2)
    parser.add_argument("--address", default="local")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/rllib"))
    torch.set_num_threads(1)
    train(**vars(parser.parse_args()))
