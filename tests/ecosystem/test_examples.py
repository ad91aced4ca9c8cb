import json
import shutil
import sys

import gymnasium
import numpy as np
import pytest

import ludarium
import ludarium_training
import sb3_ppo
import selfplay_ppo
from ecosystem.adapter_players import GAMES, play_out
from ecosystem.python_environments import ROOT, example_python, home_at, run
from ludarium_training.cli import main

every_game = pytest.mark.parametrize("name", GAMES)
EXAMPLES = ROOT / "examples"


def enters_the_arena(python, agent):
    command = ["arena", "alea", f"mine={agent}", "random", "--games", "8", "--json"]
    return "mine" in json.loads(run(python, "-m", "ludarium_training", *command, cwd=ROOT).stdout)["ratings"]


def plays_legally_by_its_seed(name, agent):
    game = ludarium.game(name)
    scores = [ludarium_training.evaluate(game, agent, "random", games=4, seed=0).mean_score for _ in range(2)]
    return scores[0] == scores[1]


@every_game
def test_selfplay_trains_and_plays(name, tmp_path, monkeypatch):
    for constant, value in {"GAMES": 8, "ROLLOUT": 32, "MINIBATCH": 128}.items():
        monkeypatch.setattr(selfplay_ppo, constant, value)
    selfplay_ppo.train(name, 512, 0, tmp_path)
    assert plays_legally_by_its_seed(name, f"selfplay_ppo:load:{tmp_path / 'model.pt'}")


def test_selfplay_gives_each_seat_its_own_result(monkeypatch):
    monkeypatch.setattr(selfplay_ppo, "LAMBDA", 1.0)
    # Seat 1 wins a game in four decisions. The next game is cut off with seat 0 to move, after one decision of each.
    seats = np.array([0, 1, 1, 0, 0, 1, 0])[:, None]
    values = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], np.float32)[:, None]
    done, rewards = np.arange(6)[:, None] == 3, np.zeros((6, 1, 2), np.float32)
    rewards[3, 0] = -1, 1
    returns = selfplay_ppo.estimate_advantages(seats, values, done, rewards) + values[:-1]
    np.testing.assert_allclose(returns[:, 0], [-1, 1, 1, -1, 0.7, np.nan], rtol=1e-6)


def test_stock_sb3_trains_evaluates_and_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(sb3_ppo, "ENVS", 16)
    monkeypatch.setattr(sb3_ppo, "EVALUATIONS", 1)
    sb3_ppo.train("alea", "random", 512, 0, tmp_path)
    assert np.load(tmp_path / "evaluations.npz")["results"].shape == (1, 200)
    assert plays_legally_by_its_seed("alea", f"sb3_ppo:load:{tmp_path / 'model.zip'}")


@pytest.mark.parametrize("features", ["true", "false"])
def test_a_users_network_trains_and_then_plays_only_with_trust(features, tmp_path):
    network = ["network=custom", "network._target_=own_network.Matcher", "+network.width=16"]
    settings = ["experiment=smoke", "total_steps=500", "eval.games=0", f"action_features={features}"]
    assert main(["train", "game=alea", *network, *settings, f"out={tmp_path / 'run'}"]) == 0
    with pytest.raises(ValueError, match="trust"):
        gymnasium.make("ludarium/alea-v0", opponents=tmp_path / "run")
    opponent = ludarium.agent(tmp_path / "run", ludarium.game("alea"), 0, trust=True)
    assert play_out(gymnasium.make("ludarium/alea-v0", opponents=opponent), 0)[-1][2]["score"] > 0


def test_a_checkpoint_is_an_opponent_by_its_path_and_follows_the_seed(tmp_path):
    assert main(["train", "game=alea", "experiment=smoke", "total_steps=500", "eval.games=0", f"out={tmp_path}"]) == 0
    env = gymnasium.make("ludarium/alea-v0", opponents=[tmp_path, "random", str(tmp_path)])
    np.testing.assert_equal(play_out(env, 0), play_out(env, 0))


def wins_against_random(python, agent):
    command = ["eval", "alea", agent, "--against", "random", "--games", "400", "--json"]
    return json.loads(run(python, "-m", "ludarium_training", *command, cwd=ROOT).stdout)["interval"][0] > 1 / 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "steps", "model"),
    [("sb3_ppo", 40_000, "model.zip"), ("selfplay_ppo", 200_000, "model.pt"), ("torchrl_ppo", 40_000, "model.pt")],
)
def test_an_example_learns_and_enters_the_arena(example, steps, model, tmp_path):
    python = example_python("torchrl") if example == "torchrl_ppo" else sys.executable
    run(python, EXAMPLES / f"{example}.py", "--steps", str(steps), "--out", tmp_path)
    agent = f"examples.{example}:load:{tmp_path / model}"
    assert wins_against_random(python, agent)
    assert enters_the_arena(python, agent)


def only_loopback():
    """A command prefix that leaves a process no network but loopback, where the system allows that."""
    prefix = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    return prefix if shutil.which("unshare") and run(*prefix, "true", succeeds=None).returncode == 0 else []


@pytest.mark.slow
def test_rllib_learns_with_two_runners_and_enters_the_arena(tmp_path):
    python, arguments = example_python("rllib"), ["--steps", "33000", "--runners", "2", "--out", tmp_path]
    run(*only_loopback(), python, EXAMPLES / "rllib_ppo.py", *arguments, env=home_at(tmp_path))
    agent = f"examples.rllib_ppo:load:{tmp_path / 'model.pt'}"
    assert wins_against_random(python, agent)
    assert enters_the_arena(python, agent)


@pytest.mark.slow
def test_the_adapters_pass_on_the_oldest_gymnasium():
    python, tests = (
        example_python("rllib"),
        [ROOT / "tests/ecosystem" / f"test_{x}.py" for x in ("gymnasium", "vector")],
    )
    assert run(python, "-c", "import gymnasium; print(gymnasium.__version__)").stdout.strip() == "1.2.2"
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests, cwd=ROOT)


SAME_STEP_IN_TORCHRL = """
import gymnasium, ludarium
from tensordict.nn import TensorDictModule
from torchrl.envs import GymWrapper

first_legal = TensorDictModule(lambda mask: mask.argmax(-1), ["action_mask"], ["action"])
envs = gymnasium.make_vec("ludarium/alea-v0", 4, opponents="random", autoreset_mode="SameStep")
env = GymWrapper(envs, categorical_action_encoding=True)
env.set_seed(0)
after = env.rollout(150, first_legal, break_when_any_done=False)["next"]
ended = after["done"][..., 0]
assert ended.sum() >= 4 and not after["illegal_action"].any()
assert (after["score"][ended] > 0).any() and not after["reward"][~ended].any()
"""


@pytest.mark.slow
def test_torchrl_takes_the_same_step_mode_with_its_info():
    run(example_python("torchrl"), "-c", SAME_STEP_IN_TORCHRL)


SCAN_AGAINST_A_LOOP = """
import jax, numpy as np, ludarium
from examples.jax_scan import copied, make_rollout

batch, twin = (ludarium.batch("cetatea", 8, seed=0) for _ in range(2))
rollout = make_rollout(batch, lambda _weights, observation: observation[:, : batch.game.num_actions], steps=300)
_, (actions, steps) = rollout(None, copied(batch.reset()), jax.random.key(0))
twin.reset()
expected = [copied(twin.step(row)) for row in actions]
np.testing.assert_equal([np.asarray(field) for field in steps], [np.stack(field) for field in zip(*expected)])
assert steps.done.any()
"""


@pytest.mark.slow
def test_a_batch_in_a_jax_scan_gives_what_a_loop_gives():
    python, on_cpu = example_python("jax"), {"JAX_PLATFORMS": "cpu"}
    run(python, "-c", SCAN_AGAINST_A_LOOP, cwd=ROOT, env=on_cpu)
    assert "games ended" in run(python, "examples/jax_scan.py", cwd=ROOT, env=on_cpu).stdout
