import io
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import render_test

import ludarium
from ecosystem.python_environments import run
from ludarium.render import Picture, window
from watched_games import every_game


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield
    window.close()


@pytest.mark.parametrize("name", [pytest.param(n, marks=pytest.mark.slow) for n in ("alea", "cetatea")] + ["aleph"])
def test_pettingzoos_render_test(name):
    render_test(lambda render_mode: ludarium.env(name, render_mode=render_mode))


@every_game
def test_an_aec_env_draws_for_an_agent_or_a_spectator(name):
    env, state = ludarium.env(name, render_mode="svg"), ludarium.game(name).new_state(1)
    env.reset(seed=1)
    assert env.render("player_0") == Picture(state, 0).svg() != Picture(state).svg() == env.render()


def test_the_window_follows_a_gymnasium_env_as_the_learner_sees_it():
    env = gymnasium.make("ludarium/alea-v0", render_mode="human", opponents="random", seat=1)
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax())
    pygame, (*_, state) = sys.modules["pygame"], env.unwrapped.replay().states()
    assert (pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1) == Picture(state, 1).array()).all()
    env.close()
    assert not pygame.display.get_init()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_window_loads_no_opengl_which_can_crash_torch():
    script = "import ludarium; ludarium.env('alea', render_mode='human').reset(); print(open('/proc/self/maps').read())"
    loaded = run(sys.executable, "-c", script, env={"SDL_VIDEODRIVER": "offscreen"}).stdout
    assert "SDL2" in loaded and "libEGL" not in loaded and "libLLVM" not in loaded


def test_without_pygame_the_extra_is_named_and_the_text_is_printed_in_any_encoding(monkeypatch):
    monkeypatch.setattr(window, "find_spec", lambda _name: None)
    monkeypatch.setattr(
        sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "cp1252", newline="", write_through=True)
    )
    with pytest.warns(UserWarning, match=r"\[play\].* install .*pygame-ce"):
        ludarium.env("cetatea", render_mode="human").reset(seed=0)
    text = ludarium.game("cetatea").new_state(0).describe()
    assert printed.getvalue().decode() == text.replace("ăț", r"\u0103\u021b") + "\n"


def test_a_notebook_gets_the_picture_in_its_cell(monkeypatch):
    shown = []
    display = SimpleNamespace(clear_output=lambda wait: shown.clear(), display=shown.append)
    ipython = SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None), display=display)
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    ludarium.env("alea", render_mode="human").reset(seed=0)
    assert [picture._repr_svg_() for picture in shown] == [Picture(ludarium.game("alea").new_state(0)).svg()]


def test_a_vector_env_gives_a_frame_for_each_env():
    envs = gymnasium.make_vec("ludarium/alea-v0", 2, render_mode="rgb_array", opponents="random")
    envs.reset(seed=0)
    first, second = envs.render()
    assert first.shape == second.shape and not np.array_equal(first, second)


@pytest.mark.slow
def test_gymnasium_records_a_video(tmp_path):
    """MoviePy pins an old Pillow, so it is installed apart; the pictures are then drawn by that Pillow too."""
    pins = f"numpy=={np.__version__}"
    run(
        sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", tmp_path / "lib", "moviepy", pins
    )
    script = """
import gymnasium, ludarium, moviepy
env = gymnasium.make("ludarium/alea-v0", render_mode="rgb_array", opponents="random")
env = gymnasium.wrappers.RecordVideo(env, "videos")
_, info = env.reset(seed=0)
for _ in range(4):
    *_, info = env.step(info["action_mask"].argmax())
last = env.unwrapped.render()
env.close()
frames = list(moviepy.VideoFileClip("videos/rl-video-episode-0.mp4").iter_frames())
print(len(frames), abs(frames[-1].astype(int) - last).mean() < 4)
"""
    assert run(sys.executable, "-c", script, cwd=tmp_path, env={"PYTHONPATH": tmp_path / "lib"}).stdout.split() == [
        "5",
        "True",
    ]
