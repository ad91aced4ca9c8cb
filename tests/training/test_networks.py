"""The scorer's value and sharpness, the optimiser, and the schedules."""

import numpy as np
import pytest
import torch

import ludarium
from ludarium_training.learners.ppo import Ppo
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.config import validated
from ludarium_training.learning.league import FIRST_FIXED, League
from ludarium_training.learning.soap import Soap
from ludarium_training.networks.base import decisions_of
from ludarium_training.networks.scorers import VALUE_GAIN, Scorer

GAME = ludarium.game("alea")


@pytest.fixture(scope="module")
def decisions():
    batch, player = ludarium.batch(GAME, 64, seed=0), ludarium.agent("random", GAME, 0)
    batch.reset()
    for _ in range(20):
        batch.step(player.act(batch.view()))
    return decisions_of(batch.view(), True, torch.device("cpu"))


def scorer(**keys):
    torch.manual_seed(0)
    network = Scorer(GAME, len(GAME.action_feature_names), **keys)
    torch.nn.init.normal_(network.worth)
    torch.nn.init.normal_(network.logit)
    return network


def test_the_value_adds_the_worth_of_what_the_policy_will_do(decisions):
    network = scorer()
    logits, values = network(decisions)
    summary, first = network.trunk(decisions.observation), decisions.row == 0
    expected = network.value(summary)[0, 0] + logits[first].softmax(0) @ network.score(summary, decisions)[1][first]
    torch.testing.assert_close(values[0], VALUE_GAIN * expected)
    values.sum().backward()
    assert not network.logit.grad.any() and network.sharpness.grad is None  # the value cannot improve by the policy


def test_a_sharpness_scales_whole_decisions_of_its_kind_and_no_others(decisions):
    network, span = scorer(), GAME.action_layout["patrician"]
    before = network(decisions)[0]
    network.sharpness.data[list(GAME.action_layout).index("patrician")] = 0.25
    picks = decisions.action >= span.start
    assert picks.any() and not picks.all()
    torch.testing.assert_close(network(decisions)[0], before * torch.where(picks, np.e, 1.0))


def test_only_named_kinds_tell_their_actions_apart():
    numbers, layout = scorer(named=["card"]).embedding_of, GAME.action_layout
    assert [len(numbers[layout[kind]].unique()) for kind in ("card", "forum")] == [13, 1]
    with pytest.raises(ValueError, match="did you mean 'card'"):
        scorer(named=["cards"])


def test_soap_fits_correlated_inputs_that_adam_does_not():
    torch.manual_seed(0)
    turn = torch.linalg.qr(torch.randn(12, 12))[0]
    inputs, truth = (torch.randn(256, 12) * torch.logspace(0, -2, 12)) @ turn, torch.randn(12, 4)

    def error(optimiser):
        weights = torch.zeros(12, 4, requires_grad=True)
        steps = optimiser([weights], 0.05)
        for _ in range(1000):
            steps.zero_grad()
            (inputs @ (weights - truth)).square().mean().backward()
            steps.step()
        return (weights - truth).abs().mean()

    assert error(Soap) < error(torch.optim.Adam) / 4


def test_a_kind_keeps_its_own_entropy_weight_when_the_general_one_has_reached_zero():
    (job,) = compose_jobs(
        ["experiment=smoke", "ppo.entropy=[0.1,0]", "ppo.entropy_until=0.8", "+ppo.entropy_by_kind.card=[0.5,0.03]"]
    )
    learner = Ppo(GAME, scorer(), validated(job))
    for left, general, cards in ((0.6, 0.05, 0.265), (0.1, 0, 0.03)):
        learner.weigh_entropy(left)
        weights = learner.model.ent_coef * learner.policy.entropy_weights
        assert [weights[0], weights[GAME.action_layout["card"].start]] == pytest.approx([general, cards], abs=1e-6)


def test_fixed_opponents_take_their_seats_along_the_ramp():
    (job,) = compose_jobs(["opponents=heuristic", "opponents.ramp=0.5", "ppo.games=2000"])
    league, shares = League(GAME, scorer(), validated(job)), []
    for done in (0, 0.25, 0.9):
        league.set_progress(done)
        league.seat(np.arange(2000), np.random.default_rng(0))
        shares.append((league.players == FIRST_FIXED).sum(axis=1).mean() / 3)
    assert shares == pytest.approx([0, 0.5, 1], abs=0.03)
