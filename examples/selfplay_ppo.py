"""Self-play PPO on a Batch, in one file: one network plays every seat.

python examples/selfplay_ppo.py --game alea --out runs/selfplay
ludarium arena alea selfplay=examples.selfplay_ppo:load:runs/selfplay/model.pt random heuristic
"""

import argparse
import secrets
from pathlib import Path

import numpy as np
import torch
from torch import nn

import ludarium

GAMES, ROLLOUT, MINIBATCH, EPOCHS = 256, 64, 1024, 2
LEARNING_RATE, LAMBDA, CLIP, ENTROPY = 1.5e-3, 0.95, 0.2, 0.01


class Network(nn.Module):
    def __init__(self, game, width=128):
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(game.observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy, self.value = nn.Linear(width, game.num_actions), nn.Linear(width, 1)

    def forward(self, observation, mask):
        """The log-probability of each action, and the value for the seat that decides."""
        hidden = self.trunk(observation)
        return self.policy(hidden).masked_fill(~mask, -1e9).log_softmax(-1), self.value(hidden)[:, 0]


def estimate_advantages(seats, values, done, rewards):
    """GAE, undiscounted, along each seat's own decisions. A game's result reaches every seat's last decision.

    `done` is [steps, games] and `rewards` [steps, games, seats]. `seats` and `values` have one more step, for the
    decision that is pending. A decision whose seat has seen no sequel yet gets NaN: it is not the end of a game.
    """
    games = np.arange(seats.shape[1])
    advantages = np.empty_like(values[:-1])
    next_value, next_advantage = np.full_like(rewards[0], np.nan), np.zeros_like(rewards[0])
    next_value[games, seats[-1]] = values[-1]
    for t in reversed(range(len(done))):
        next_value[done[t]], next_advantage[done[t]] = rewards[t, done[t]], 0
        own = games, seats[t]
        advantages[t] = next_value[own] - values[t] + LAMBDA * next_advantage[own]
        next_value[own], next_advantage[own] = values[t], np.nan_to_num(advantages[t])
    return advantages


def train(game, steps, seed, out):
    torch.manual_seed(seed)
    game = ludarium.game(game)
    batch, network = ludarium.batch(game, GAMES, seed=seed), Network(game)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, eps=1e-5)

    observations = torch.zeros(ROLLOUT + 1, GAMES, game.observation_size)
    masks = torch.zeros(ROLLOUT + 1, GAMES, game.num_actions, dtype=torch.bool)
    actions, old_log_probs = torch.zeros(ROLLOUT, GAMES, 1, dtype=torch.long), torch.zeros(ROLLOUT, GAMES, 1)
    seats, values = np.zeros((ROLLOUT + 1, GAMES), int), np.zeros((ROLLOUT + 1, GAMES), np.float32)
    done, rewards = np.zeros((ROLLOUT, GAMES), bool), np.zeros((ROLLOUT, GAMES, game.num_players), np.float32)

    step, updates = batch.reset(), max(1, steps // (GAMES * ROLLOUT))
    for update in range(updates):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)

        # Play. The batch reuses its arrays, so each is copied before the next step.
        for t in range(ROLLOUT + 1):
            observations[t], masks[t] = torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)
            with torch.no_grad():
                log_probs, value = network(observations[t], masks[t])
            seats[t], values[t] = step.seat, value.numpy()
            if t < ROLLOUT:
                actions[t] = torch.multinomial(log_probs.exp(), 1)
                old_log_probs[t] = log_probs.gather(1, actions[t])
                step = batch.step(actions[t, :, 0].numpy())
                done[t], rewards[t] = step.done, step.rewards

        # Learn.
        advantages = torch.from_numpy(estimate_advantages(seats, values, done, rewards))
        returns, usable = advantages + torch.from_numpy(values[:-1]), advantages.isfinite().nonzero()
        for _ in range(EPOCHS):
            for chunk in usable[torch.randperm(len(usable))].chunk(GAMES * ROLLOUT // MINIBATCH):
                at = chunk.unbind(1)
                log_probs, value = network(observations[at], masks[at])
                ratio = (log_probs.gather(1, actions[at]) - old_log_probs[at]).exp()[:, 0]
                gain = (advantages[at] - advantages[at].mean()) / (advantages[at].std() + 1e-8)
                policy_loss = -torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
                value_loss = (value - returns[at]).square().mean()
                entropy = -(log_probs.exp() * log_probs).sum(1).mean()
                optimizer.zero_grad()
                (policy_loss + 0.5 * value_loss - ENTROPY * entropy).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimizer.step()
        print(f"{(update + 1) * GAMES * ROLLOUT} steps: value loss {value_loss:.3f}, entropy {entropy:.2f}")

    out.mkdir(parents=True, exist_ok=True)
    torch.save(network.state_dict(), out / "model.pt")


class Player:
    def __init__(self, network, seed):
        self.network, self.generator = network, torch.Generator()
        self.generator.manual_seed(secrets.randbits(63) if seed is None else seed)

    @torch.no_grad()
    def act(self, view):
        log_probs, _ = self.network(torch.from_numpy(view.observation), torch.from_numpy(view.action_mask))
        return torch.multinomial(log_probs.exp(), 1, generator=self.generator)[:, 0].numpy()


def load(game, seed, path):
    """The factory for `examples.selfplay_ppo:load:PATH`."""
    network = Network(game)
    network.load_state_dict(torch.load(path, weights_only=True))
    return Player(network, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="alea")
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/selfplay"))
    torch.set_num_threads(1)
    train(**vars(parser.parse_args()))
