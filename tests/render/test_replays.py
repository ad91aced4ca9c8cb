import json
import pathlib

import gymnasium
import numpy as np
import pytest
from PIL import Image

import ludarium
from ludarium.games.alea.show.text import AleaNarrator
from ludarium.render import Picture, Replay
from ludarium.render.replays import Exchange
from ludarium_training import evaluate
from ludarium_training.arena import stored_games
from ludarium_training.cli import main
from watched_games import every_game, random_replay, short_game, short_replay


def end_of(replay):
    *_, state = replay.states()
    return state


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Cetății" / "game.json"


@every_game
def test_a_file_reproduces_its_game_exactly(name, path):
    replay = short_replay(name)
    replay.save(path)
    loaded, document = Replay.load(path), json.loads(path.read_text(encoding="utf-8"))
    assert [s._positions.records.tobytes() for s in loaded.states()] == [
        s._positions.records.tobytes() for s in replay.states()
    ]
    assert loaded.to_json() == replay.to_json()
    assert (document["version"], document["result"]["scores"]) == (1, end_of(replay).scores)
    told = {*document["opening"], *(text for step in document["steps"] for text in step["events"])}
    assert all(event.text in told for seat in (0, 1) for event in end_of(replay).events(seat))


def test_a_file_of_version_one_stays_readable():
    replay = Replay.load(pathlib.Path(__file__).with_name("version_1.json"))
    assert (replay.game.id, replay.players, end_of(replay).is_over) == ("alea-v0", ["person", "random"], True)


def test_an_unfinished_game_with_a_variant_and_the_largest_seed(path):
    game = ludarium.game("alea", num_players=2, variant="retail", reward="rank")
    random_replay(game, 2**64 - 1, most=5).save(path)
    loaded = Replay.load(path)
    assert (loaded.game.options, loaded.seed, len(loaded.actions)) == (game.options, 2**64 - 1, 5)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda d: d.update(version=3), "format version 3, and this release reads up to 2"),
        (lambda d: d.update(exchanges=[{"step": 0}]), "damaged: exchanges.0.seat: is missing"),
        (lambda d: d.update(exchanges=[Exchange(3, 0, "", "", None)._asdict()]), "where that seat made no move"),
        (lambda d: d.update(format="other"), "not a ludarium-replay file"),
        (lambda d: d.pop("seed"), "damaged: seed: is missing"),
        (lambda d: d.update(seed=1), "in the deal, the file has"),
        (lambda d: d.update(seed=-1), "a seed is a whole number"),
        (lambda d: d.update(game="alea-v9"), "unknown game"),
        (lambda d: d.update(game="this:anything"), "damaged: game: "),
        (lambda d: d.update(players=["one"]), "must be 4 names"),
        (lambda d: d.update(digest="0"), "digest does not match"),
        (lambda d: d["options"].update(components="components.yaml"), "damaged: options.components: "),
        (lambda d: d["options"]["components"].update(dice=7), "other components"),
        (lambda d: d["steps"][3].update(action="castrum 7"), "at step 4, action 'castrum 7' is illegal"),
        (lambda d: d["steps"][3].update(seat=0), "at step 4, the file has 'seat 0'"),
        (lambda d: d["steps"][0]["events"].append("A six."), "at step 1, the file has 'A six.'"),
        (lambda d: d["steps"].pop(), "its steps lead to no ending"),
        (lambda d: d["steps"].append(d["steps"][0]), "the game is over"),
        (lambda d: d["result"].update(winners=[]), "its result is"),
    ],
)
def test_a_changed_file_is_refused_with_the_cause(damage, cause, tmp_path):
    damage(document := json.loads(short_replay("alea").to_json()))
    (tmp_path / "game.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match=rf"game\.json .*{cause}"):
        Replay.load(tmp_path / "game.json")


@pytest.mark.parametrize(
    "data", [b"", b'{"format": "ludarium-replay", "ver', b"\x89PNG\xff", b"[" * 100_000, b"[]"], ids=len
)
def test_a_file_that_is_no_replay_is_refused(data, tmp_path):
    (tmp_path / "game.json").write_bytes(data)
    with pytest.raises(ValueError, match=r"game\.json is damaged"):
        Replay.load(tmp_path / "game.json")


def test_a_replay_is_refused_for_another_game_but_survives_new_wording(path, monkeypatch):
    short_replay("alea").save(path)
    with pytest.raises(ValueError, match="a game of alea-v0 for 4, not of"):
        Replay.load(path, short_game("aleph"))
    monkeypatch.setattr(AleaNarrator, "event_text", lambda *_: "Something happens.")
    assert Replay.load(path).actions == short_replay("alea").actions


@every_game
def test_an_aec_envs_second_game(name):
    env = ludarium.env(short_game(name))
    env.reset(seed=3)
    env.reset()
    for _ in range(12):
        env.step(env.observe(env.agent_selection)["action_mask"].argmax())
    assert (end_of(env.replay()).observe(0) == env.observe("player_0")["observation"]).all()
    assert len(env.replay().actions) == 12


@every_game
def test_a_gymnasium_envs_game_has_the_opponents_moves(name):
    env = gymnasium.make(f"ludarium/{name}-v0", opponents="random", components=short_game(name).components)
    env.reset(seed=0)
    (_, info), over = env.reset(), False
    while not over:
        observation, reward, over, _, info = env.step(info["action_mask"].argmax())
    end, seat = end_of(env.unwrapped.replay()), info["seat"]
    assert (end.scores[seat], end.rewards[seat]) == (info["score"], reward)
    assert (end.observe(seat) == observation).all()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_env_keeps_the_game_that_ended(mode):
    options = {"opponents": "random", "components": short_game("alea").components, "seat": 1, "autoreset_mode": mode}
    envs, ended = gymnasium.make_vec("ludarium/alea-v0", 3, replays=True, **options), [False] * 3
    _, info = envs.reset(seed=0)
    with pytest.raises(ValueError, match="env 2: no game has ended"):
        envs.replay(2)
    while not ended[2]:
        _, _, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
    envs.step(info["action_mask"].argmax(axis=1))
    assert end_of(envs.replay(2)).scores[1] == info["score"][2]
    (envs := gymnasium.make_vec("ludarium/alea-v0", 3, **options)).reset()
    with pytest.raises(ValueError, match="replays=True"):
        envs.replay(0)


def test_an_evaluations_games_are_listed_and_saved(tmp_path, path, capsys):
    folder = str(tmp_path / "games")
    evaluate(ludarium.game("alea", num_players=2, variant="retail"), "me=random", "random", games=4, out=folder)
    assert main(["replay", folder]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["0", "1", "2", "3"]
    assert main(["replay", folder, "--number", "3", "--save", str(path)]) == 0
    replay, stored = Replay.load(path), list(stored_games(folder))[3]
    assert (replay.players, end_of(replay).scores) == (stored.seats, stored.scores)
    assert main(["replay", folder, "--number", "4", "--save", str(path)]) == 1
    assert "has no game 4: it holds 4" in capsys.readouterr().err
    assert main(["replay", str(tmp_path / "absent.json")]) == 1
    assert "absent.json cannot be read" in capsys.readouterr().err


def test_a_gif_has_a_frame_for_each_step_that_its_seat_saw(path):
    replay, gif = random_replay(short_game("aleph"), most=3), path.with_suffix(".gif")
    replay.save(path)
    for seat, frames in ((1, 1), (0, 4)):
        assert main(["replay", str(path), "--gif", str(gif), "--seat", str(seat)]) == 0
        with Image.open(gif) as animation:
            assert animation.n_frames == frames
            animation.seek(frames - 1)
            last = np.array(animation.convert("RGB"), int)
        drawn = Picture(end_of(replay), seat).array()
        assert abs(last - drawn).mean() < 1 and (last[0, 0] == drawn[0, 0]).all()
