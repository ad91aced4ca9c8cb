"""The envs' options are obeyed, or something says why not."""

import warnings

import gymnasium
import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game
from ludarium.render import window
from ludarium_training.sb3 import Sb3VecEnv

ALEA = "ludarium/alea-v0"


def sb3_reset(options):
    envs = Sb3VecEnv("alea", 2, opponents="random")
    envs.set_options(options)
    envs.reset()


RESETS = {
    "ludarium.env": lambda options: ludarium.env("alea").reset(options=options),
    "gymnasium.make": lambda options: gymnasium.make(ALEA, opponents="random").reset(options=options),
    "gymnasium.make_vec": lambda options: gymnasium.make_vec(ALEA, 2, opponents="random").reset(options=options),
    "Sb3VecEnv": sb3_reset,
}


@pytest.mark.parametrize("maker", RESETS)
def test_an_option_of_a_reset_gets_a_warning_that_says_where_it_belongs(maker):
    with pytest.warns(UserWarning, match=rf"{maker}\(\.\.\., components=\.\.\.\)"):
        RESETS[maker]({"components": {}})
    with pytest.warns(UserWarning, match="'speed': it has no such option"):
        RESETS[maker]({"speed": 2})
    with warnings.catch_warnings(action="error"):
        RESETS[maker]({})


def test_set_attr_refuses_an_option_that_it_could_not_obey():
    with pytest.raises(ValueError, match=r"Sb3VecEnv\(\.\.\., opponents="):
        Sb3VecEnv("alea", 2, opponents="random").set_attr("opponents", "heuristic")


class Lowest:
    def act(self, view):
        return view.action_mask.argmax(axis=1)


@every_game
@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_the_vector_env_truncates_as_gymnasiums_own_does(name, mode):
    options = {"max_episode_steps": 3, "opponents": Lowest(), "action_features": True}
    ours = gymnasium.make_vec(f"ludarium/{name}-v0", 2, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(f"ludarium/{name}-v0", 2, "sync", {"autoreset_mode": mode}, **options)
    (_, info), _ = ours.reset(seed=[5, 6]), theirs.reset(seed=[5, 6])
    cuts = 0
    for _ in range(9):
        actions = info["action_mask"].argmax(axis=1)
        (*step, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(step, expected)
        np.testing.assert_equal(info["action_mask"], their_info["action_mask"])
        np.testing.assert_equal(list(info.get("final_obs", ())), list(their_info.get("final_obs", ())))
        cuts += step[3].all()
        if mode == "Disabled" and step[3].any():
            (_, info), _ = (envs.reset(options={"reset_mask": step[3]}) for envs in (ours, theirs))
    assert cuts == (2 if mode == "NextStep" else 3)


def test_the_sb3_env_truncates_too():
    envs = Sb3VecEnv("alea", 2, seed=0, opponents="random", max_episode_steps=2)
    envs.reset()
    steps = [envs.step(envs.action_masks().argmax(axis=1)) for _ in range(4)]
    assert [done.all() for _, _, done, _ in steps] == [False, True] * 2
    assert all(info["TimeLimit.truncated"] and "terminal_observation" in info for info in steps[1][3])


@pytest.mark.parametrize("limit", [0, -2, 1.5, "3"])
def test_a_limit_that_is_no_number_of_steps_is_refused(limit):
    with pytest.raises(ValueError, match="max_episode_steps must be a whole number"):
        gymnasium.make_vec(ALEA, 2, max_episode_steps=limit)


def test_vector_envs_show_their_first_game_to_a_human(monkeypatch):
    shown = []
    monkeypatch.setattr(window, "show", lambda state, seat, _fps: shown.append(state.observe(seat)))
    envs = gymnasium.make_vec(ALEA, 3, opponents="random", render_mode="human")
    sb3 = Sb3VecEnv("alea", 3, opponents="random", render_mode="human")
    seen = [envs.reset(seed=0)[0][0], envs.step(envs.action_masks().argmax(axis=1))[0][0]]
    seen += [sb3.reset()[0], sb3.step(sb3.action_masks().argmax(axis=1))[0][0]]
    np.testing.assert_equal(shown, seen)
    assert sb3.metadata["render_fps"] == envs.metadata["render_fps"] > 0
