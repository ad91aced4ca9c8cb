"""A run whose numbers stop being finite ends with that message, and saves nothing of them."""

import shutil

import pytest
import torch

import ludarium
from ludarium_training import exploit, train
from ludarium_training.checkpoints import checkpoints_of
from ludarium_training.learners.ppo import Ppo

WILD = ["experiment=smoke", "ppo.learning_rate=[10,10]", "total_steps=300", "eval.games=0", "progress=false"]


@pytest.mark.parametrize("settings", ["game=alea", "game=cetatea", "game=aleph", "ppo.optimizer=adam", "network=mlp"])
def test_a_learning_rate_that_is_far_too_high(tmp_path, settings):
    with pytest.raises(ValueError, match=r"diverged.*no checkpoint yet.*lower ppo\.learning_rate"):
        train(*WILD, settings, f"out={tmp_path}")
    assert not checkpoints_of(tmp_path)


def test_a_huge_gradient_is_seen_before_it_is_clipped(tmp_path):
    with pytest.raises(ValueError, match=r"diverged: the gradient's norm is \de\+1\d"):
        train(*WILD, "ppo.learning_rate=1e-3", "ppo.value_weight=1e16", f"out={tmp_path}")


def test_an_exploiter_that_diverges_gives_no_bound(tmp_path):
    with pytest.raises(ValueError, match="diverged: the gradient's norm is inf"):
        exploit("alea", "random", *WILD, "ppo.minibatch=16", games=4, out=tmp_path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda learner, _: learner.network.value.bias.data.fill_(torch.nan), "value.bias is not finite"),
        (lambda learner, _: learner.network.sharpness.data.fill_(100), "output is not finite"),
        (
            lambda learner, _: learner.optimizer.state_dict()["state"][0]["square"].fill_(torch.inf),
            "optimizer/0/square",
        ),
        (lambda _, logged: logged.update({"value_loss": torch.inf}), "train/value_loss is not finite"),
    ],
)
def test_the_last_good_checkpoint_stays_and_resumes(trained, tmp_path, monkeypatch, spoil, cause):
    run, update = shutil.copytree(trained, tmp_path / "run"), Ppo.update
    good = checkpoints_of(run)

    def spoiled(learner, rollout):
        spoil(learner, logged := update(learner, rollout))
        return logged

    overrides = [f"out={run}", "resume=true", "total_steps=2500", "checkpoint_every=1", "eval.games=0"]
    with monkeypatch.context() as patch:
        patch.setattr(Ppo, "update", spoiled)
        with pytest.raises(ValueError, match=f"diverged: .*{cause}.*last good checkpoint is .*{good[-1].name}"):
            train(*overrides)
    assert checkpoints_of(run) == good
    assert ludarium.agent(train(*overrides), ludarium.game("alea"))
