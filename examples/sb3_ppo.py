"""Stock MaskablePPO from sb3-contrib, in one seat against fixed opponents.

python examples/sb3_ppo.py --game alea --out runs/sb3
ludarium arena alea sb3=examples.sb3_ppo:load:runs/sb3/model.zip random heuristic
"""

import argparse
import secrets
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.vec_env import VecMonitor

from ludarium_training.sb3 import Sb3VecEnv

ENVS, EVALUATIONS = 128, 5


def train(game, opponents, steps, seed, out):
    envs = VecMonitor(Sb3VecEnv(game, ENVS, opponents=opponents, on_illegal="raise"))
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        n_steps=32,
        batch_size=512,
        n_epochs=2,
        learning_rate=1e-3,
        gamma=1.0,  # the only reward comes at the end
        ent_coef=0.01,
        seed=seed,
    )
    # The plain EvalCallback would ignore the masks, and so choose illegal actions.
    evaluation = MaskableEvalCallback(
        VecMonitor(Sb3VecEnv(game, 100, opponents=opponents, on_illegal="raise", seed=seed + 1)),
        n_eval_episodes=200,
        eval_freq=max(1, steps // ENVS // EVALUATIONS),
        deterministic=False,
        log_path=str(out),
    )
    model.learn(steps, callback=evaluation)
    model.save(out / "model.zip")


class Player:
    def __init__(self, policy, seed):
        self.policy, self.generator = policy, torch.Generator()
        self.generator.manual_seed(secrets.randbits(63) if seed is None else seed)

    @torch.no_grad()
    def act(self, view):
        choices = self.policy.get_distribution(torch.from_numpy(view.observation), view.action_mask)
        return torch.multinomial(choices.distribution.probs, 1, generator=self.generator)[:, 0].numpy()


def load(game, seed, path):
    """The factory for `examples.sb3_ppo:load:PATH`. SB3's zip is a pickle, so load only your own."""
    return Player(MaskablePPO.load(path, device="cpu").policy, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="alea")
    parser.add_argument("--opponents", default="random")
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/sb3"))
    torch.set_num_threads(1)
    train(**vars(parser.parse_args()))
