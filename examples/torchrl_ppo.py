"""TorchRL's PPO on the vector environment, in one seat against fixed opponents.

pip install -r examples/requirements-torchrl.txt
python examples/torchrl_ppo.py --game alea --out runs/torchrl
ludarium arena alea torchrl=examples.torchrl_ppo:load:runs/torchrl/model.pt random heuristic
"""

import argparse
import secrets
from pathlib import Path

import gymnasium
import torch
from tensordict.nn import TensorDictModule, TensorDictSequential
from torchrl.collectors import Collector
from torchrl.data import Binary, Composite
from torchrl.envs import GymWrapper, default_info_dict_reader
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import ludarium

ENVS, ROLLOUT, MINIBATCH, EPOCHS = 128, 32, 512, 2


def make_env(game, opponents):
    # TorchRL refuses Gymnasium's default mode, next-step. It takes "SameStep", and is fastest when it resets by itself.
    envs = gymnasium.make_vec(
        f"ludarium/{game.id}", ENVS, opponents=opponents, on_illegal="raise", autoreset_mode="Disabled"
    )
    mask = Composite(action_mask=Binary(shape=(ENVS, game.num_actions), dtype=torch.int8), shape=(ENVS,))
    env = GymWrapper(envs, categorical_action_encoding=True)
    return env.set_info_dict_reader(default_info_dict_reader(["action_mask"], mask))


def make_network(game, outputs):
    return MLP(game.observation_size, outputs, num_cells=[64, 64])


def train(game, opponents, steps, seed, out):
    torch.manual_seed(seed)
    game = ludarium.game(game)
    env, network = make_env(game, opponents), make_network(game, game.num_actions)
    env.set_seed(seed)
    actor = ProbabilisticActor(
        TensorDictSequential(
            TensorDictModule(network, ["observation"], ["logits"]),
            TensorDictModule(torch.Tensor.bool, ["action_mask"], ["mask"]),
        ),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(make_network(game, 1), ["observation"])
    estimate = GAE(gamma=1.0, lmbda=0.95, value_network=critic)  # the only reward comes at the end
    objective = ClipPPOLoss(actor, critic, entropy_coeff=0.01, normalize_advantage=True)
    optimizer = torch.optim.Adam(objective.parameters(), 1e-3, eps=1e-5)

    frames = ENVS * ROLLOUT
    total = max(1, steps // frames) * frames
    collector = Collector(
        env, actor, frames_per_batch=frames, total_frames=total, auto_register_policy_transforms=False
    )
    for update, rollout in enumerate(collector, 1):
        with torch.no_grad():
            samples = estimate(rollout).reshape(-1)
        rewards = samples["next", "reward"][samples["next", "done"]]
        samples = samples.exclude("next")
        for _ in range(EPOCHS):
            for chunk in torch.randperm(frames).split(MINIBATCH):
                losses = objective(samples[chunk])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                torch.nn.utils.clip_grad_norm_(objective.parameters(), 0.5)
                optimizer.step()
        print(f"{update * frames} steps: {len(rewards)} games ended, mean reward {rewards.mean():.2f}")
    collector.shutdown()

    out.mkdir(parents=True, exist_ok=True)
    torch.save(network.state_dict(), out / "model.pt")


class Player:
    def __init__(self, network, seed):
        self.network, self.generator = network, torch.Generator()
        self.generator.manual_seed(secrets.randbits(63) if seed is None else seed)

    @torch.no_grad()
    def act(self, view):
        logits = self.network(torch.from_numpy(view.observation)).masked_fill(torch.from_numpy(~view.action_mask), -1e9)
        return torch.multinomial(logits.softmax(-1), 1, generator=self.generator)[:, 0].numpy()


def load(game, seed, path):
    """The factory for `examples.torchrl_ppo:load:PATH`."""
    network = make_network(game, game.num_actions)
    network.load_state_dict(torch.load(path, weights_only=True))
    return Player(network, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="alea")
    parser.add_argument("--opponents", default="random")
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/torchrl"))
    torch.set_num_threads(1)
    train(**vars(parser.parse_args()))
