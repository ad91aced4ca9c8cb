"""Returns and advantages along each seat's own decisions, and the softmax over legal actions."""

import numpy as np
import pytest
import torch
from gymnasium import spaces

from ludarium_training.learners.policy import NetworkPolicy
from ludarium_training.learning.buffer import Buffer
from ludarium_training.networks.base import Decisions, Network
from ludarium_training.networks.distribution import log_softmax, pick
from ludarium_training.networks.inputs import Verdict

GAME = np.array([0])


def new_buffer():
    buffer = Buffer(1, 2, 16, torch.device("cpu"))
    buffer.begin()
    return buffer


def decide(buffer, seat, value=0.0, lead=0.0, legal=(0,)):
    """The last legal action is played."""
    actions, values = torch.tensor(legal), torch.tensor([float(value)])
    decisions = Decisions(values[:, None], torch.zeros_like(actions), actions, 10.0 * actions[:, None] + value)
    verdict = Verdict(decisions, None, -actions.float(), values, None)
    buffer.add_decisions(GAME, [seat], verdict, np.array([len(legal) - 1]), np.array([lead]))


def finished(buffer, gae_lambda):
    return buffer.rollout(None, gae_lambda, np.random.default_rng(0), 1.0, [len(buffer.trained)])


def test_the_final_reward_reaches_every_decision_of_its_own_seat():
    buffer = new_buffer()
    for seat in (0, 1, 1, 0, 1):
        decide(buffer, seat, value=0.25)
    buffer.end_games(GAME, np.array([[1.0, -1.0]]))
    decide(buffer, 0)
    buffer.end_games(GAME, np.array([[-1.0, 1.0]]))
    rollout = finished(buffer, 1)
    assert rollout.returns.tolist() == [1, -1, -1, 1, -1, -1]


def test_a_rollout_that_ends_in_mid_game_bootstraps_each_seat_from_its_own_value():
    buffer = new_buffer()
    for seat, value in ((0, 0), (1, 0), (0, 0.75), (1, -0.5)):
        decide(buffer, seat, value)
    rollout = finished(buffer, 1)
    assert rollout.returns.tolist() == [0.75, -0.5]


def test_lambda_and_the_change_in_the_lead_apply_between_a_seats_own_decisions():
    buffer = new_buffer()
    decide(buffer, 0, value=1, lead=2)
    decide(buffer, 1, value=100, lead=-2)
    decide(buffer, 0, value=4, lead=3)
    buffer.end_games(GAME, np.array([[9.0, -9.0]]))
    rollout = finished(buffer, 0.5)
    last = (9 - 3) - 4
    assert rollout.advantages.tolist() == [(3 - 2) + 4 - 1 + 0.5 * last, (-9 + 2) - 100, last]


def test_minibatches_keep_each_decision_with_its_own_legal_actions_and_features():
    buffer, legal = new_buffer(), {1: (2, 5), 2: (7,), 3: (0, 1, 8), 4: (3, 4)}
    for value, actions in legal.items():
        decide(buffer, 0, value, legal=actions)
    buffer.end_games(GAME, np.zeros((1, 2)))
    rollout = finished(buffer, 1)
    seen = {}
    for samples in rollout.minibatches(2):
        observation, row, action, features = samples.decisions
        assert torch.equal(features[:, 0], 10 * action + observation[row, 0])
        assert torch.equal(samples.old.values, observation[:, 0])
        played = [legal[int(value)][-1] for value in observation[:, 0]]
        assert samples.actions.tolist() == (-samples.old.log_prob).tolist() == played
        seen |= {int(value): tuple(action[row == index].tolist()) for index, value in enumerate(observation[:, 0])}
    assert seen == legal


def test_the_ragged_softmax_equals_torchs_and_is_sampled_in_proportion():
    logits, row = torch.tensor([0.0, 1.0, 2.0, 5.0, -1.0, 1.0]), torch.tensor([0, 0, 0, 1, 2, 2])
    expected = torch.cat([part.log_softmax(0) for part in logits.split([3, 1, 2])])
    log_probs = log_softmax(logits, row, 3)
    torch.testing.assert_close(log_probs, expected)
    rng = np.random.default_rng(0)
    counts = np.bincount(np.concatenate([pick(log_probs, row, rng) for _ in range(3000)]))
    np.testing.assert_allclose(counts / 3000, expected.exp(), atol=0.03)
    assert pick(log_probs, row, None).tolist() == [2, 3, 5]


class Extreme(Network):
    def __init__(self):
        super().__init__(None, 0)
        self.head = torch.nn.Linear(4, 500)

    def forward(self, decisions):
        logits = 1e6 * self.head(decisions.observation)
        return logits[decisions.row, decisions.action], logits[:, 0] / 1e6


@pytest.mark.parametrize("bf16", [False, True])
def test_one_legal_action_among_hundreds_with_extreme_logits(bf16):
    torch.manual_seed(0)
    policy = NetworkPolicy(spaces.Box(-9, 9, (4,)), spaces.Discrete(500), lambda _: 1e-3, Extreme(), bf16)
    observations, masks = torch.randn(64, 4), np.zeros((64, 500), bool)
    masks[np.arange(64), np.arange(64) * 7] = masks[::2, 499] = True
    actions, _, _ = policy(observations, action_masks=masks)
    assert masks[np.arange(64), actions].all()
    values, log_probs, entropy = policy.evaluate_actions(observations, actions, masks)
    (values.sum() + log_probs.sum() + entropy.sum()).backward()
    assert not log_probs[1::2].any() and not entropy[1::2].any()
    assert all(parameter.grad.isfinite().all() for parameter in policy.parameters())
