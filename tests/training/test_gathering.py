"""What `network.gather=true` hands an action, held to what the game itself says of that action."""

import numpy as np
import pytest
import torch

import ludarium
from ludarium_training import evaluate, train
from ludarium_training.networks.base import decisions_of
from ludarium_training.networks.gathering import gatherer_for
from ludarium_training.networks.pooling import PoolingScorer


def entries(game, steps):
    """A function from a kind of action to its gathered rows and its features by name, in some random games."""
    batch, player, gatherer = ludarium.batch(game, 16, seed=0), ludarium.agent("random", game, 0), gatherer_for(game)
    batch.reset()
    found = []
    for _ in range(steps):
        observation, row, action, features = decisions_of(batch.view(), True, torch.device("cpu"))
        found.append((action, gatherer(observation, row, action), features))
        batch.step(player.act(batch.view()))
    action, gathered, features = (torch.cat(parts).numpy() for parts in zip(*found, strict=True))

    def of_kind(kind):
        span = game.action_layout[kind]
        chosen = (span.start <= action) & (action < span.stop)
        assert chosen.any()
        return gathered[chosen], dict(zip(game.action_feature_names, features[chosen].T, strict=True))

    return of_kind


def has_column(gathered, wanted):
    """Whether one varies as `wanted` does, whatever its scale."""
    columns = gathered[:, gathered.std(axis=0) > 0]
    return wanted.std() > 0 and np.isclose(np.corrcoef(wanted, columns.T)[0, 1:], 1).any()


def test_alea_sees_the_actions_own_face_and_size():
    of_kind = entries(ludarium.game("alea"), 60)
    for kind, names in {"castrum": ("size", "height"), "senate": ("size", "height"), "forum": ("height",)}.items():
        gathered, features = of_kind(kind)
        assert all(has_column(gathered, features[name]) for name in names)


def test_cetatea_sees_the_treasure_and_the_opponent_that_an_action_concerns():
    of_kind = entries(ludarium.game("cetatea"), 150)
    gathered, features = of_kind("march")
    free = features["aims"] == 0
    assert has_column(gathered[free], features["found"][free])
    for kind in ("attack", "card"):
        gathered, features = of_kind(kind)
        assert has_column(gathered, features["rival_lead"])
    gathered, features = of_kind("seal")
    assert has_column(gathered[features["seals"] < 1], features["seals"][features["seals"] < 1])


def test_aleph_sees_the_figure_its_target_and_its_neighbours():
    of_kind = entries(ludarium.game("aleph"), 150)
    for kind in ("deploy", "move", "attack"):
        gathered, features = of_kind(kind)
        assert all(has_column(gathered, features[name]) for name in ("life", "attack", "row"))
    assert has_column(gathered, features["target_attack"])
    gathered, features = of_kind("move")
    assert ((gathered[:, 0] > 0) == (features["enemy_distance"] == 1 / 4)).all() and gathered[:, 0].any()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("alea", {"num_players": 2, "variant": "retail"}),
        ("alea", {"num_players": 5, "components": "test"}),
        ("cetatea", {"num_players": 6}),
        ("cetatea", {"num_players": 2, "components": "mini"}),
        ("aleph", {"components": "mini"}),
        ("aleph", {"components": "test"}),
    ],
)
def test_other_tables_are_gathered_too(name, options):
    game = ludarium.game(name, **options)
    batch, player, gatherer = ludarium.batch(game, 4, seed=0), ludarium.agent("random", game, 0), gatherer_for(game)
    batch.reset()
    for _ in range(60):
        observation, row, action, _ = decisions_of(batch.view(), False, torch.device("cpu"))
        gathered = gatherer(observation, row, action)
        assert gathered.shape == (len(row), gatherer.width()) and gathered.isfinite().all()
        batch.step(player.act(batch.view()))


def test_it_is_refused_where_it_cannot_know_the_board():
    with pytest.raises(ValueError, match="not of auction"):
        PoolingScorer(ludarium.game("auction:DEFINITION"), 0, [], gather=True)
    with pytest.raises(ValueError, match="needs one set of components"):
        PoolingScorer(ludarium.game("cetatea", components="test"), 0, [], gather=True)


def test_an_agent_that_gathers_is_on_the_plain_track_and_never_asks_for_features(tmp_path, monkeypatch):
    monkeypatch.setattr(ludarium.View, "action_features", None)
    run = train("experiment=smoke", "action_features=false", "+network.gather=true", "eval.games=0", f"out={tmp_path}")
    assert evaluate("alea", f"it={run}", "random", games=4).agents["it"]["track"] == "plain"
