"""Aleph's default network, which shares weights across figures and across actions."""

import pytest

import ludarium_training
from games.aleph.aleph_scene import aleph, battle

torch = pytest.importorskip("torch")

from ludarium_training.networks.base import decisions_of  # noqa: E402
from ludarium_training.ppo.pooling import PoolingScorer  # noqa: E402

KEYS = {"blocks": ["phase", "totals"], "members": ["figures", "values"], "kinds": ["move", "end"]}


def network(**changes):
    torch.manual_seed(0)
    return PoolingScorer(aleph(), len(aleph().action_feature_names), **KEYS | changes)


def decisions(first):
    return decisions_of(battle(first, "luna: commander d6, mage g7").view(), True, torch.device("cpu"))


def test_the_order_of_the_recruits_changes_no_verdict_and_their_places_do():
    net = network()
    logits, value = net(decisions("sol: commander a1, knight d4, archer g2"))
    reordered_logits, reordered_value = net(decisions("sol: commander a1, archer g2, knight d4"))
    torch.testing.assert_close((logits.sort().values, value), (reordered_logits.sort().values, reordered_value))
    assert not torch.isclose(value, net(decisions("sol: commander a1, knight g2, archer d4"))[1])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"blocks": ["total"]}, "did you mean 'totals'"),
        ({"kinds": ["march"]}, "unknown kind of action 'march'"),
        ({"members": ["figures", "obstacles"]}, "network.members must name blocks of three axes"),
        ({"hidden": []}, "at least one layer"),
    ],
)
def test_bad_keys_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        network(**changes)


@pytest.mark.parametrize("track", ["action_features=true", "action_features=false"])
def test_the_default_config_trains_an_agent_that_also_plays_the_siege(track, tmp_path):
    overrides = [
        "experiment=smoke",
        "total_steps=300",
        "eval.games=0",
        "progress=false",
        track,
        f"out={tmp_path / 'a'}",
    ]
    run = ludarium_training.train("game=aleph", *overrides)
    with pytest.warns(UserWarning, match="components"):
        assert ludarium_training.evaluate(aleph("siege"), str(run), against="random", games=2).games == 2
