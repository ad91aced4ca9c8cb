"""MMD, and learners of a user's."""

import copy

import pytest
import torch

import ludarium
from ludarium_training import nash_conv, train
from ludarium_training.checkpoints import checkpoints_of, read_info
from ludarium_training.learning import learner as learners
from ludarium_training.learning.state import packed, unpacked
from training import own_parts
from training.own_parts import SMALL, assert_resumes_exactly, final_files, new_trainer, own, progress


def learner_and_samples(*overrides):
    """After one update, so that the policy is no longer the one that played."""
    trainer, seen = new_trainer("learner=mmd", *overrides), []
    update = trainer._learner.update
    trainer._learner.update = lambda rollout: seen.append(rollout) or update(rollout)
    trainer.update()
    return trainer._learner, next(seen[0].minibatches(1000))


def dense(samples, log_probs):
    logits = torch.full((len(samples.actions), 207), -torch.inf)
    logits[samples.decisions.row, samples.decisions.action] = log_probs
    return torch.distributions.Categorical(logits=logits)


@pytest.mark.parametrize("magnet_rate", [0, 0.5])
def test_the_loss_of_mmd_is_what_dense_distributions_give(magnet_rate):
    settings = "learner.kl=0.7", "ppo.entropy=0.3", "ppo.value_weight=2", "ppo.clip_range=100"
    learner, samples = learner_and_samples(*settings, f"learner.magnet_rate={magnet_rate}", "ppo.learning_rate=0.02")
    logits, values = learner.network(samples.decisions)
    new, old = dense(samples, logits), dense(samples, samples.old.all_log_probs)
    kl = torch.distributions.kl_divergence
    pull = kl(new, dense(samples, learner.magnet(samples.decisions)[0])) if magnet_rate else -new.entropy()
    advantages = (samples.advantages - samples.advantages.mean()) / samples.advantages.std()
    gain = (new.log_prob(samples.actions) - old.log_prob(samples.actions)).exp() * advantages
    expected = -gain + 0.3 * pull + 0.7 * kl(new, old) + 2 * (values - samples.returns) ** 2
    assert kl(new, old).mean() > 1e-3 and pull.mean().abs() > 1e-3
    torch.testing.assert_close(learner.loss(samples)[0], expected.mean())


def test_the_magnet_follows_at_its_rate_and_the_weights_follow_their_schedules():
    trainer = new_trainer("learner=mmd", "learner.magnet_rate=0.25", "learner.kl=[1,0]", "ppo.entropy=0.2")
    before = copy.deepcopy(trainer.network.reader)
    first = trainer.update()
    torch.testing.assert_close(trainer._learner.magnet.reader, 0.75 * before + 0.25 * trainer.network.reader)
    left = 1 - trainer.steps / 600
    assert (first["train/kl_weight"], first["train/entropy_weight"]) == (1, 0.2)
    assert trainer.update()["train/kl_weight"] == pytest.approx(left)


def test_mmd_has_the_same_gradient_when_it_is_compiled(monkeypatch):
    def gradient():
        learner, samples = learner_and_samples("game=aleph", "learner.magnet_rate=0.1", "ppo.learning_rate=0")
        learner.magnet.encoder[0].weight.mul_(2)
        return torch.autograd.grad(learner.loss(samples)[0], list(learner.network.parameters()))

    expected = gradient()
    monkeypatch.setattr(learners, "SHORT_RUN", 0)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    torch.testing.assert_close(gradient(), expected, rtol=1e-3, atol=1e-4)


def test_a_run_at_a_small_table_logs_the_nash_conv_of_its_checkpoint(tmp_path):
    run = train("experiment=mini", "learner=mmd", *SMALL[1:], "ppo.minibatch=64", f"out={tmp_path}")
    game = ludarium.game("cetatea", num_players=2, components="mini")
    assert float(progress(run)[-1]["eval/nash_conv"]) == pytest.approx(nash_conv(game, run).nash_conv, rel=1e-5)
    assert read_info(checkpoints_of(run)[-1]).config["learner"]["magnet_rate"] > 0  # the experiment's own, for MMD


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cetatea", "aleph"])
def test_mmd_ends_under_a_tenth_of_random_plays_nash_conv(tmp_path, name):
    run = train(f"game={name}", "experiment=mini", "learner=mmd", "seed=1", "progress=false", f"out={tmp_path}")
    game = ludarium.game(name, num_players=2, components="mini")
    assert nash_conv(game, run).nash_conv < nash_conv(game, "random").nash_conv / 10


def test_a_users_loss_is_trained_with_its_arguments_and_logged(tmp_path):
    runs = [
        train(*SMALL, own("learner", own_parts.Reinforce), f"+learner.weight={weight}", f"out={tmp_path / weight}")
        for weight in "12"
    ]
    assert final_files(runs[0])[0] != final_files(runs[1])[0]
    assert {row["train/my_number"] for row in progress(runs[0])} == {"7"}
    assert ludarium.agent(runs[0], ludarium.game("alea"))  # playing it imports no learner
    with pytest.raises(ValueError, match=r"would import training\.own_parts\.Reinforce.*trust=true"):
        train(f"out={runs[0]}", "resume=true")
    assert len(checkpoints_of(train(f"out={runs[0]}", "resume=true", "trust=true", "total_steps=900"))) > 1


def test_a_users_update_resumes_with_its_state_and_optimisers(tmp_path):
    assert_resumes_exactly(tmp_path, own("learner", own_parts.Stateful))


def test_nested_state_comes_back_as_it_was():
    state = {"a": [1, 2.5, None, ("x", True)], 3: {"inf": float("inf"), "big": 2**100}, "empty": {}}
    assert unpacked("mine", packed("mine", state)) == state


@pytest.mark.parametrize(
    ("override", "message"),
    [
        (own("learner", own_parts.Forgetful), "Forgetful has a state_dict, so it needs a load_state_dict"),
        (own("learner", own_parts.Unsavable), "may hold tensors, arrays, numbers and text, not"),
        (own("learner", own_parts.Vector), r"Vector\.loss must give one number"),
        (own("learner", own_parts.Tiny), r"not a subclass of ludarium_training\.Learner"),
        ("learner._target_=ludarium_training.Learner", "must override loss"),
    ],
)
def test_a_learner_that_cannot_work_is_refused_by_name(override, message):
    with pytest.raises(ValueError, match=message):
        new_trainer(override).update()
