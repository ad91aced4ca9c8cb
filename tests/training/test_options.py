"""The central critic, the league's options, the context, and all of them together."""

import copy
import shutil

import numpy as np
import pytest
import torch

import ludarium
from ludarium_training import train
from ludarium_training.learning import learner
from ludarium_training.learning.progress import evaluations
from training.own_parts import LEAGUE, RECURRENT, SMALL, assert_resumes_exactly, new_trainer, progress

GAME = ludarium.game("alea")


def first_samples(*overrides):
    """Of a critic that has learned something."""
    trainer, seen = new_trainer(*overrides), []
    if trainer._critic:
        torch.nn.init.ones_(trainer._critic.module[-1].weight)
    trainer._learner.update = lambda rollout: seen.append(next(rollout.minibatches(1000)))
    trainer.update()
    return seen[0]


@pytest.mark.parametrize("network", [[], RECURRENT], ids=["default", "recurrent"])
def test_what_other_seats_observe_changes_the_advantages_and_nothing_else_that_the_network_gets(network, monkeypatch):
    alone, central = first_samples(*network), first_samples(*network, "critic=central")
    monkeypatch.setattr(ludarium.Batch, "observe", lambda _, seats, rows: np.ones((len(rows), 618), np.float32))
    misled = first_samples(*network, "critic=central")
    for other in (alone, misled):
        given = [(one.decisions, one.actions, one.returns, vars(one.old), one.history) for one in (central, other)]
        torch.testing.assert_close(*given, rtol=0, atol=0)
        assert not torch.allclose(central.advantages, other.advantages)


def test_the_critic_sees_every_seat_learns_and_stays_out_of_the_agent():
    trainer = new_trainer("critic=central")
    batch, critic = trainer._collector._games.batch, trainer._critic
    seats = batch.view().seat
    expected = np.hstack([batch.observe((seats + place) % 4) for place in range(4)])
    assert trainer.update()["train/critic_loss"] > 0 and critic.module[-1].weight.any()
    np.testing.assert_allclose(critic._inputs[:16, :-1], expected, atol=1e-3)
    assert trainer.playing.state_dict().keys() == new_trainer().playing.state_dict().keys()


def test_the_critic_learns_a_return_that_depends_on_the_next_seats_observation():
    trainer = new_trainer("critic=central")
    trainer.update()
    critic, values = trainer._critic, trainer._collector.buffer.values
    np.testing.assert_allclose(critic._inputs[: len(values), -1], values, atol=1e-3)
    theirs = critic._inputs[: len(values), 618 : 2 * 618].float()
    returns = values + 0.1 * theirs[:, theirs.var(dim=0).argmax()].numpy()
    rng = np.random.default_rng(0)
    for _ in range(80):
        critic.learn(np.arange(len(values)), returns - values, 0.5, rng, [len(values)])
    assert np.mean((returns - critic.corrected(values)) ** 2) < np.var(returns - values) / 10


@pytest.mark.parametrize("per_game", [True, False])
def test_a_past_self_stays_for_a_whole_game_only_if_asked(per_game):
    trainer, met = new_trainer(*LEAGUE, f"opponents.pool_per_game={per_game}", "ppo.steps=32"), {}
    league, games, play = trainer.league, trainer._collector._games, trainer._collector._games.play

    def noting(actions):
        for deal, place in zip(games._numbers.tolist(), league.past_selves.tolist(), strict=True):
            met.setdefault(deal, set()).add(league.pool[place])
        play(actions)

    games.play = noting
    for _ in range(14):
        trainer.update()
    assert all(len(selves) == 1 for selves in met.values()) == per_game
    assert len(set.union(*met.values())) > 3
    assert len(league.pool) == 2 or (per_game and league.past_selves.min() == 0)  # an older one only while it plays


def test_the_agent_is_the_average_of_the_weights_and_learning_goes_on_from_the_last(tmp_path):
    weights = {"0": [], "1": []}
    for average, seen in weights.items():
        note = [lambda update, seen=seen: seen.append(copy.deepcopy(update.network.reader))]
        run = train(*SMALL, f"average={average}", f"out={tmp_path / average}", callbacks=note)
    mean = torch.stack(weights["0"]).mean(dim=0)
    torch.testing.assert_close(ludarium.agent(run, GAME).network.reader, mean)
    assert not torch.allclose(mean, weights["0"][-1])


def test_each_agent_of_a_list_is_evaluated_in_columns_of_its_own(trained, tmp_path):
    run = shutil.copytree(trained, tmp_path / "run")
    before = progress(run)
    train(f"out={run}", "resume=true", "total_steps=2600", "eval.games=4", f"eval.against=[random, Old Self={trained}]")
    *_, last = rows = progress(run)
    assert [{key: row[key] for key in before[0]} for row in rows[: len(before)]] == before
    curves = evaluations(run, 10**9)
    assert {name: len(curve) for name, curve in curves.items()} == {"heuristic": 2, "random": 1, "Old Self": 1}
    assert [curves[name][0][1] for name in ("random", "Old Self")] == [
        float(last[column]) for column in ("eval/win_share", "eval/old_self/win_share")
    ]


@pytest.mark.parametrize(
    "overrides",
    [
        [*LEAGUE, "learner=mmd", "learner.magnet_rate=0.1", "critic=central", *RECURRENT, "opponents.heuristic=0.2"],
        [*LEAGUE, "game=aleph", "learner=mmd", "learner.magnet_rate=0.1", "ppo.optimizer=adam"],
        pytest.param([*RECURRENT, "game=aleph", "total_steps=1000", "checkpoint_every=400"], marks=pytest.mark.slow),
    ],
    ids=["mmd, memory and critic", "compiled mmd", "ppo and memory"],
)
def test_options_combine_and_resume_exactly(tmp_path, monkeypatch, overrides):
    monkeypatch.setattr(learner, "SHORT_RUN", 0)
    assert_resumes_exactly(tmp_path, *overrides)
