import warnings

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecMonitor, VecNormalize

from ecosystem.adapter_players import GAMES, Steady, choose
from ludarium_training.sb3 import Sb3VecEnv

every_game = pytest.mark.parametrize("name", GAMES)
STRICT = {"opponents": "random", "on_illegal": "raise"}


@every_game
@pytest.mark.parametrize("action_features", [False, True])
def test_sb3s_checker_passes(name, action_features):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "An illegal action|Your observation action_features has an unconventional")
        check_env(gymnasium.make(f"ludarium/{name}", opponents="random", action_features=action_features))


@every_game
@pytest.mark.filterwarnings("ignore:An illegal action")
def test_the_vec_env_matches_sb3s_own_vector_of_single_envs(name):
    options = {"opponents": Steady(), "action_features": True}
    ours = Sb3VecEnv(name, 3, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make(f"ludarium/{name}", **options)] * 3)
    theirs._seeds = list(ours.seed(4))
    np.testing.assert_equal(observation := ours.reset(), dict(theirs.reset()))
    steps = games = 0
    while games < 4:
        np.testing.assert_equal(masks := get_action_masks(ours), get_action_masks(theirs))
        actions = choose(observation["observation"], masks)
        if (steps := steps + 1) == 5:
            actions[1] = masks[1].argmin()
        observation, rewards, ended, infos = ours.step(actions)
        expected = theirs.step(actions)
        np.testing.assert_equal((observation, rewards, ended), (dict(expected[0]), *expected[1:3]))
        np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)
        np.testing.assert_equal([info["action_mask"] for info in infos], get_action_masks(ours))
        for key in ("seat", "score", "illegal_action", "terminal_observation"):
            np.testing.assert_equal([info.get(key) for info in infos], [info.get(key) for info in expected[3]])
        games += ended.sum()


def learn_and_evaluate(policy, envs, evaluation_envs):
    """With `on_illegal="raise"`, this ends only if the masks reach the policy, in training and in the callback."""
    callback = MaskableEvalCallback(evaluation_envs, n_eval_episodes=2, eval_freq=16, deterministic=False, verbose=0)
    model = MaskablePPO(policy, envs, n_steps=16, batch_size=32, n_epochs=1, policy_kwargs={"net_arch": [8]}, seed=0)
    model.learn(32, callback=callback)
    assert -1 <= callback.last_mean_reward <= 1
    assert 0 < model.rollout_buffer.action_masks.mean() < 1


@every_game
@pytest.mark.parametrize("action_features", [False, True])
def test_masks_reach_stock_maskable_ppo_through_wrappers(name, action_features):
    def envs():
        return VecNormalize(VecMonitor(Sb3VecEnv(name, 2, action_features=action_features, seed=0, **STRICT)))

    learn_and_evaluate("MultiInputPolicy" if action_features else "MlpPolicy", envs(), envs())


def test_masks_reach_it_from_the_plain_gymnasium_env():
    learn_and_evaluate("MlpPolicy", *(make_vec_env("ludarium/alea-v0", 2, env_kwargs=STRICT) for _ in range(2)))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Training and eval env are not of the same type")
def test_masks_reach_it_from_subprocesses():
    name, spawned = "ludarium:ludarium/alea-v0", {"start_method": "spawn"}
    envs = make_vec_env(name, 2, env_kwargs=STRICT, vec_env_cls=SubprocVecEnv, vec_env_kwargs=spawned)
    try:
        learn_and_evaluate("MlpPolicy", envs, VecMonitor(Sb3VecEnv("alea", 2, **STRICT)))
    finally:
        envs.close()


@pytest.mark.slow
def test_masks_come_back_from_gymnasiums_subprocesses():
    spawned = {"vectorization_mode": "async", "vector_kwargs": {"context": "spawn"}}
    envs = gymnasium.make_vec("ludarium/alea-v0", 2, **spawned, **STRICT)
    try:
        observation, info = envs.reset(seed=0)
        for _ in range(100):
            np.testing.assert_equal(np.stack(envs.call("action_masks")), info["action_mask"])
            observation, *_, info = envs.step(choose(observation, info["action_mask"]))
    finally:
        envs.close()


def test_a_seed_holds_for_one_reset():
    envs = Sb3VecEnv("alea", 4, seed=0, **STRICT)
    first = envs.reset()
    assert not np.array_equal(first, envs.reset())
    envs.seed(0)
    assert np.array_equal(first, envs.reset())


def test_attributes_are_shared():
    envs = Sb3VecEnv("alea", 2, render_mode="ansi", **STRICT)
    envs.reset()
    assert envs.get_attr("game", 1) == [envs.game]
    assert not envs.has_attr("board")
    assert [type(frame) for frame in envs.env_method("render")] == [str, str]
    with pytest.raises(ValueError, match="only for all"):
        envs.set_attr("note", 1, indices=0)
    with pytest.raises(AttributeError, match="no method 'jump'"):
        envs.env_method("jump")
