"""The compiled form of `PoolingScorer` gives what its `forward` and autograd give."""

from pathlib import Path

import numpy as np
import pytest
import torch

import ludarium
from ludarium_training.learners.ppo import Ppo
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.config import validated
from ludarium_training.learning.devices import borrowed_torch
from ludarium_training.learning.folder import stored_config
from ludarium_training.networks import loops
from ludarium_training.networks.base import Judge, decisions_of
from ludarium_training.networks.fused import FusedJudge, fastest_judge
from ludarium_training.networks.loading import build_network
from ludarium_training.networks.pooling import PoolingScorer


def configured(*overrides):
    config = validated(compose_jobs([*overrides, "device=cpu"])[0])
    game = config.game.make()
    torch.manual_seed(0)
    return config, game, build_network(config.network, game, config.action_features, config.context)


def decisions_in_play(game, network, size):
    """Each game is at another stage."""
    batch, player = ludarium.batch(game, size, seed=0), ludarium.agent("random", game, 0)
    batch.reset()
    for step in range(1, 4 * size):
        rows = list(range(step // 4, size))
        batch.step(player.act(batch.view(rows)), rows)
    return decisions_of(batch.view(), network.num_features > 0, torch.device("cpu"), network.reads_context)


def outputs_and_gradients(judge, decisions):
    torch.manual_seed(1)
    outputs = judge(judge.condensed(decisions))
    loss = sum((one * torch.randn_like(one)).sum() for one in outputs)
    return [*outputs, *torch.autograd.grad(loss, list(judge.network.parameters()))]


@pytest.mark.parametrize("size", [1, 101])
@pytest.mark.parametrize(
    "overrides",
    [
        "game=alea",
        "game=cetatea",
        "game=aleph",
        "game=aleph action_features=false",
        "game=aleph action_features=false +network.gather=true",
        "game=cetatea +network.gather=true +network.kinds=[march]",
        "game=aleph context=true",
        "game=aleph network.hidden=[16] network.scorer=[16] network.kinds=[end,move]",
        "game=aleph network.hidden=[32,16,48] network.scorer=[16,48,32] network.kinds=[] network.encoder=16",
    ],
)
def test_outputs_and_gradients_agree(overrides, size):
    _, game, network = configured(*overrides.split())
    fused, decisions = FusedJudge(network), decisions_in_play(game, network, size)
    for weights in network.parameters():  # after the judge was made, as in training
        weights.data += 0.1 * torch.randn_like(weights)
    expected = outputs_and_gradients(Judge(network), decisions)
    for found, wanted in zip(outputs_and_gradients(fused, decisions), expected, strict=True):
        torch.testing.assert_close(found, wanted, rtol=0, atol=1e-5 * np.abs(wanted.detach().numpy()).max(initial=1))


def test_compiling_ahead_leaves_nothing_to_compile():
    loops.compile_all()
    _, game, network = configured("game=aleph")
    outputs_and_gradients(FusedJudge(network), decisions_in_play(game, network, 3))
    assert {len(loop.signatures) for loop in loops.LOOPS} == {1}


def test_a_weight_that_is_not_a_number_reaches_the_outputs():
    _, game, network = configured("game=alea")
    network.trunk[0].bias.data[0] = torch.nan
    fused = FusedJudge(network)
    assert all(one.isnan().all() for one in fused(fused.condensed(decisions_in_play(game, network, 3))))


@pytest.mark.parametrize("override", ["seed=0", "bf16=true", "threads=2", "network.scorer=[48,24]", "network=mlp"])
def test_it_is_used_by_default_and_only_where_it_fits(override):
    config, _, network = configured("game=alea", override)
    with borrowed_torch(config):
        assert isinstance(fastest_judge(network, config.bf16), FusedJudge) == (override == "seed=0")


def test_a_subclass_is_run_as_it_is_written():
    class Own(PoolingScorer):
        pass

    config, game, network = configured("game=alea")
    with borrowed_torch(config):
        assert type(fastest_judge(Own(game, network.num_features, ["phase"]), False)) is Judge


@pytest.mark.parametrize(
    ("overrides", "compiled"), [((), True), (("kernels=torch",), False), (("total_steps=1e5",), False)]
)
def test_a_run_uses_it_unless_it_is_short_or_asks_for_torch(overrides, compiled):
    config, game, network = configured("game=alea", *overrides)
    with borrowed_torch(config):
        assert isinstance(Ppo(game, network, config).policy.judge, FusedJudge) == compiled


def test_a_run_of_the_first_release_stays_with_torch():
    assert stored_config(Path(__file__).parents[1] / "formats/0.1.0/runs/alea").kernels == "torch"
