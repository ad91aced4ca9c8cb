"""Loading checkpoints, sound and damaged."""

import copy
import hashlib
import json
import pickle
import shutil
import sys

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import ludarium
import ludarium_training
from ludarium_training.checkpoints import checkpoints_of

GAME = ludarium.game("alea")


@pytest.fixture
def checkpoint(trained, tmp_path):
    return shutil.copytree(checkpoints_of(trained)[-1], tmp_path / "checkpoint")


def edit(folder, **changes):
    info = json.loads((folder / "checkpoint.json").read_text())
    (folder / "checkpoint.json").write_text(json.dumps(info | changes))


def play(agent, game=GAME):
    state, actions = game.new_state(0), []
    while not state.is_over:
        actions.append(int(agent.act(state.view())[0]))
        state.step(actions[-1])
    return actions


def test_a_run_its_latest_checkpoint_and_its_file_name_one_agent(trained, checkpoint):
    names = trained, checkpoint, checkpoint / "weights.safetensors", f"label={checkpoint}"
    first, *others = (play(ludarium.agent(name, GAME, seed=1)) for name in names)
    assert others == [first] * 3
    assert play(ludarium.agent(trained, GAME, seed=2)) != first
    assert play(ludarium.agent(trained, GAME, 1, greedy=True)) == play(ludarium.agent(trained, GAME, 2, greedy=True))


@pytest.mark.parametrize("name", ["checkpoint.json", "weights.safetensors"])
def test_a_cut_off_or_missing_file_is_named(checkpoint, name):
    (checkpoint / name).write_bytes((checkpoint / name).read_bytes()[:200])
    with pytest.raises(ValueError, match=f"{name} is damaged or cut off"):
        ludarium.agent(checkpoint, GAME)
    (checkpoint / name).unlink()
    with pytest.raises(ValueError, match=f"{name} cannot be read"):
        ludarium.agent(checkpoint, GAME)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "format version 2"),
        ({"format": "other"}, "not a ludarium-checkpoint"),
        ({"steps": "7"}, "checkpoint.json is damaged: steps: must be a valid integer"),
        ({"action_features": 1}, "checkpoint.json is damaged: action_features"),
        ({"options": {"num_players": "4"}}, "checkpoint.json is damaged: options.num_players"),
        ({"network": {"hidden": [16]}}, "checkpoint.json is damaged: network._target_: is missing"),
        ({"game": "aleph-v0"}, "plays aleph-v0 for 4 players, not alea-v0"),
        ({"network": {"_target_": "ludarium_training.ppo.network.Mlp", "hidden": [10**9]}}, "do not fit"),
        ({"network": {"_target_": "ludarium_training.ppo.network.Mlp", "depth": 3}}, "its keys: hidden, scorer"),
        ({"network": {"_target_": "ludarium_training.networks.loading.Path"}}, "not a subclass"),
    ],
)
def test_a_checkpoint_that_misdescribes_itself_is_refused(checkpoint, changes, message):
    edit(checkpoint, **changes)
    with pytest.raises(ValueError, match=message):
        ludarium.agent(checkpoint, GAME)


def test_a_copy_of_an_agent_draws_its_own_random_numbers(checkpoint):
    agent = ludarium.agent(checkpoint, GAME, seed=1)
    assert play(copy.copy(agent)) == play(agent)


def test_another_table_is_refused_and_other_components_warn(checkpoint):
    with pytest.raises(ValueError, match="for 4 players, not alea-v0 for 3"):
        ludarium.agent(checkpoint, ludarium.game("alea", num_players=3))
    with pytest.raises(ValueError, match="another layout"):
        ludarium.agent(checkpoint, ludarium.game("alea", components=GAME.components | {"dice": 7}))
    retail = ludarium.game("alea", variant="retail")
    with pytest.warns(UserWarning, match="other components"):
        assert play(ludarium.agent(checkpoint, retail), retail)


def test_a_strangers_checkpoint_runs_no_code_unless_trusted(checkpoint, tmp_path, monkeypatch):
    (tmp_path / "strangers_net.py").write_text("from ludarium_training.ppo.network import Mlp as Net")
    monkeypatch.syspath_prepend(tmp_path)
    edit(checkpoint, network={"_target_": "strangers_net.Net", "hidden": [16], "scorer": [8]})
    with pytest.raises(ValueError, match="--trust"):
        ludarium.agent(checkpoint, GAME)
    assert "strangers_net" not in sys.modules
    assert play(ludarium.agent(checkpoint, GAME, trust=True))


def test_a_pickle_in_place_of_the_weights_is_not_unpickled(checkpoint, tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    (checkpoint / "weights.safetensors").write_bytes(data := pickle.dumps(Payload()))
    edit(checkpoint, weights_sha256=hashlib.sha256(data).hexdigest())
    with pytest.raises(ValueError, match="not a safetensors file"):
        ludarium.agent(checkpoint, GAME)
    assert not (tmp_path / "ran").exists()


def test_the_versions_that_made_a_checkpoint_do_not_matter(checkpoint):
    before = play(ludarium.agent(checkpoint, GAME, 0))
    edit(checkpoint, versions={"torch": "1.0", "numpy": "1.0"})
    assert play(ludarium.agent(checkpoint, GAME, 0)) == before


def test_a_checkpoint_loads_as_a_stock_maskable_ppo(checkpoint):
    env = gymnasium.make("ludarium/alea-v0", opponents="random", seat=0, action_features=True)
    model = ludarium_training.load_maskable_ppo(checkpoint, env, n_steps=64, batch_size=32, n_epochs=1)
    assert type(model) is MaskablePPO
    state, ours = GAME.new_state(3), ludarium.agent(checkpoint, GAME, greedy=True)
    alone = ludarium_training.load_maskable_ppo(checkpoint)
    for _ in range(40):
        _, actions, values = state.view().action_features()
        dense = np.zeros((GAME.num_actions, values.shape[1]), np.float32)
        dense[actions] = values
        observation = {"observation": state.observe(state.seat), "action_features": dense}
        action, _ = alone.predict(observation, action_masks=state.action_mask(), deterministic=True)
        assert action == ours.act(state.view())[0]
        state.step(action)
    before = torch.nn.utils.parameters_to_vector(model.policy.parameters()).clone()
    model.learn(64)
    assert not torch.equal(before, torch.nn.utils.parameters_to_vector(model.policy.parameters()))
    with pytest.raises(ValueError, match="action_features=True"):
        ludarium_training.load_maskable_ppo(checkpoint, gymnasium.make("ludarium/alea-v0"))


def test_a_stock_model_and_its_policy_are_saved_and_loaded(checkpoint, tmp_path):
    choice = {"optimizer_class": torch.optim.SGD, "optimizer_kwargs": {"momentum": 0.5}}
    model = ludarium_training.load_maskable_ppo(checkpoint, policy_kwargs=choice)
    model.policy.save(tmp_path / "policy")
    model.save(tmp_path / "model")
    for policy in (model.policy.load(tmp_path / "policy"), MaskablePPO.load(tmp_path / "model").policy):
        torch.testing.assert_close(policy.state_dict(), model.policy.state_dict(), rtol=0, atol=0)
        assert type(policy.optimizer) is torch.optim.SGD and policy.optimizer.defaults["momentum"] == 0.5
    with pytest.raises(ValueError, match="cannot set net_arch"):
        ludarium_training.load_maskable_ppo(checkpoint, policy_kwargs={"net_arch": [8]})
