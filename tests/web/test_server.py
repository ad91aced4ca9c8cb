import json
import mimetypes
import re
import socket
import subprocess
import sys
import urllib.request
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

import ludarium
from games.alea.alea_scene import Scene as AleaScene
from games.cetatea.cetatea_scene import Scene
from ludarium.render import Replay
from ludarium.render.replays import Exchange
from ludarium.text.rulebook import rules_text
from ludarium.web import server
from ludarium.web.advice import Adviser, Considered, _wilson
from ludarium.web.sitting import Sitting
from ludarium_training import extras
from ludarium_training.cli import main
from watched_games import every_game, short_game, short_replay


class Scripted:
    """Plays the first legal move that has this word in its name, or else the first of all."""

    def __init__(self, _game, _seed, word=""):
        self.word = word

    def act(self, view):
        states = view.determinize(0)
        return np.array([min(s.legal_actions(), key=lambda a, s=s: self.word not in s.action_name(a)) for s in states])


class Blurting:
    def __init__(self, _game, _seed):
        pass

    def act(self, view):
        raise RuntimeError("my secret is 42")


class Sure:
    def __init__(self, _game, _seed):
        pass

    def act(self, view):
        return view.action_mask.argmax(axis=1)

    def probabilities(self, view):
        chances = np.zeros(view.action_mask.shape)
        chances[0, view.action_mask[0].nonzero()[0][:2]] = 0.25, 0.75
        return chances


@pytest.fixture(autouse=True)
def agents_by_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "agents", sys.modules[__name__])


def table(name="alea", against="random", seat=0, seed=0):
    sitting = Sitting(short_game(name), against, seat=seat, seed=seed)
    return sitting, server.play_app(sitting, Adviser(sitting, "random", 4, "random")).test_client()


def play_first(client, message):
    return client.post("/api/move", json={"turn": message["turn"], "action": message["moves"][0]["action"]}).json


def test_a_game_ends_with_its_breakdown_and_only_then_has_a_replay(tmp_path):
    sitting, client = table(seat=1)
    message = client.get("/api/game").json
    while message["moves"]:
        assert client.get("/replay.json").status_code == client.get("/api/replay?step=0").status_code == 409
        message = play_first(client, message)
    assert [sum(parts.values()) for parts in message["result"]["breakdown"]] == sitting.state.scores
    (tmp_path / "game.json").write_bytes(client.get("/replay.json").data)
    replay = Replay.load(tmp_path / "game.json")
    assert (replay.seed, replay.players) == (0, ["random", "person", "random", "random"])

    assert client.post("/api/new", json={"turn": message["turn"]}).json["result"] is None
    assert sitting.replay().seed != 0
    assert client.get("/replay.json").text == replay.to_json(), "the new game's replay is not given away"


@every_game
def test_what_is_sent_depends_only_on_what_the_seat_knows(name):
    (sitting, client), (twin, twins_client) = table(name, seat=1), table(name, seat=1)
    message = client.get("/api/game").json
    for number in range(8):
        twin.state = sitting.state.determinize(1, number)
        twin.turn, twin.since, twin.forced = sitting.turn, sitting.since, sitting.forced
        assert twins_client.get("/api/game").data == client.get("/api/game").data
        if number in (0, 7):
            asked = [one.post("/api/advice", json={"turn": sitting.turn}) for one in (client, twins_client)]
            assert asked[0].json["moves"] and asked[0].data == asked[1].data
        message = play_first(client, message)


def test_nothing_tells_how_many_figures_the_other_side_recruited():
    sent, steps = [], []
    for kind in ("warrior", "knight"):
        sitting, client = table("aleph", f"x=agents:Scripted:{kind}", seat=1)
        messages = [client.get("/api/game").json]
        steps.append(len(sitting.replay().actions))
        while not messages[-1]["frame"]["status"].endswith("obstacle 3 of 3."):
            messages.append(play_first(client, messages[-1]))
        messages.append(client.post("/api/new", json={"turn": sitting.turn}).json)
        sent.append(messages)
    assert steps == [10, 7]
    assert sent[0] == sent[1]


def test_hidden_steps_get_no_frames():
    _, client = table("aleph", "agents:Scripted:warrior")
    message = client.get("/api/game").json
    while message["frame"]["stage"] == "Muster":
        message = play_first(client, message)
    assert [frame["stage"] for frame in message["before"]].count("Muster") == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(headers):
    sitting, client = table()
    move = {"turn": sitting.turn, "action": sitting.state.legal_actions()[0]}
    assert client.get("/api/game", headers=headers).status_code == 403
    assert client.post("/api/move", json=move, headers=headers).status_code == 403
    assert client.post("/api/move", json=move, headers={"Origin": "http://localhost"}).status_code == 200


def test_a_bad_request_changes_nothing():
    sitting, client = table()
    before, legal, turn = client.get("/api/game").data, sitting.state.legal_actions()[0], sitting.turn
    bodies = [{"turn": turn, "action": action} for action in (-1, 206, 1.5, None, True, [legal], "x")]
    assert {client.post("/api/move", json=body).status_code for body in (*bodies, [], 3, {})} == {400}
    assert client.post("/api/move", json={"turn": turn, "action": legal, "then": [legal]}).status_code == 400
    assert client.post("/api/move", json={"turn": turn - 1, "action": legal}).status_code == 409
    assert client.post("/api/move", data=json.dumps({"turn": turn, "action": legal})).status_code == 415
    assert client.post("/api/advice", json={"turn": turn, "also": [206]}).status_code == 400
    assert client.post("/api/advice", json={"turn": turn}).status_code == 200
    assert client.get("/api/game").data == before


def test_an_agents_error_stays_in_the_terminal(caplog):
    response = table(against="agents:Blurting", seat=1)[1].get("/api/game")
    assert (response.status_code, response.json["moves"], response.json["frame"]["gestures"]) == (500, [], [])
    assert response.json["error"] == "the agent agents:Blurting failed with RuntimeError; the terminal says more"
    assert "my secret" not in response.text and "my secret is 42" in caplog.text


def test_a_page_from_before_a_restart_moves_nothing():
    (_, old), (sitting, new) = table(), table()
    headers = {server.RUN_HEADER: old.get("/api/game").headers[server.RUN_HEADER]}
    move = {"turn": sitting.turn, "action": sitting.state.legal_actions()[0]}
    assert "started again" in new.post("/api/move", json=move, headers=headers).json["error"]
    assert sitting.replay().actions == []
    assert old.post("/api/move", json=move, headers=headers).status_code == 200


def trap_window(traps):
    """Seat 0 has marched, and its pawn stands on square 1, which has a trap."""
    return Scene(traps={0: traps, 1: [9]}).moves((0, 1), (1, 2)).play("march 1").state


def sent_to(seat, state, against="agents:Scripted:pass"):
    sitting = Sitting(state.game, against, seat=seat)
    sitting.state = state
    return server.play_app(sitting, Adviser(sitting, "random")).test_client().get("/api/game")


def test_a_trap_is_asked_for_only_if_it_is_held_and_the_others_cannot_tell():
    assert [move["name"] for move in sent_to(0, trap_window([1])).json["moves"]][-1] == "pass"
    state = trap_window([2])
    assert "trap 1" not in sent_to(0, state).json["frame"]["status"]
    assert (0, 1) in [(event.seat, event.values[0]) for event in state.events() if event.kind == "pass"]
    chosen, forced = sent_to(1, trap_window([1])), sent_to(1, trap_window([2]))
    assert chosen.data == forced.data and "P0 played no trap on square 1." in chosen.text


@every_game
def test_no_decision_with_one_choice_is_asked_and_the_news_begin_at_the_last_that_was(name):
    _, client = table(name)
    message = client.get("/api/game").json
    while message["moves"]:
        assert len(message["moves"]) > 1
        earlier, message = message["log"], play_first(client, message)
        assert (message["fresh"], message["log"][: len(earlier)]) == (len(earlier), earlier)


def test_a_move_that_was_made_for_the_person_is_marked_for_them_alone():
    def marked(seat):
        scene = AleaScene(2).offer("province", "red 3", "red 3").places(1, "22", "castrum 2-2")
        log = sent_to(seat, scene.rolls(0, "555").play("castrum 5-5-5", "province red 3").state).json["log"]
        return [line["text"] for line in log if line["forced"]]

    assert (marked(1), marked(0)) == (["You took the province red 3, for the group 2-2."], [])


def test_the_page_loads_nothing_from_elsewhere():
    with table()[1].get("/") as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    for file in Path(server.__file__).with_name("static").iterdir():
        assert set(re.findall(r"https?://[^\"' ]+", file.read_text(encoding="utf-8"))) <= {"http://www.w3.org/2000/svg"}


def test_each_file_has_its_media_type_whatever_the_system_says(monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    right = {"css": "text/css", "html": "text/html", "js": "text/javascript", "svg": "image/svg+xml"}
    paths = {f"/static/{file.name}": file.suffix[1:] for file in server.STATIC.iterdir()}
    client = table()[1]
    for path, kind in (paths | {"/": "html", "/replay": "html"}).items():
        with client.get(path) as response:
            assert (path, response.status_code, response.mimetype) == (path, 200, right[kind])
    assert client.get("/static/absent.js").status_code == client.get("/static/../server.py").status_code == 404


@every_game
def test_the_rules_are_sent_as_html(name):
    assert "<h2>" in table(name)[1].get("/api/rules").json["html"]


def test_a_replay_is_shown_at_any_step_for_any_seat():
    replay = short_replay("cetatea")
    client, states = server.replay_app(replay).test_client(), list(replay.states())
    for step, seat in ((9, 2), (3, None), (len(replay.actions), 0), (0, 1)):
        message = client.get("/api/replay", query_string={"step": step, "seat": seat}).json
        assert message["text"] == states[step].describe(seat)
        assert message["step"] == step
    nearest = [client.get(f"/api/replay?step={step}").json["step"] for step in (-3, 10**12)]
    assert nearest == [0, len(replay.actions)]
    assert {client.get(f"/api/replay?{query}").status_code for query in ("", "step=x", "step=0&seat=3")} == {400}


def test_a_models_prompts_and_replies_are_sent_only_for_its_own_seat():
    replay = short_replay("cetatea")
    seat = next(replay.states()).seat
    asked = [Exchange(0, seat, "my traps", "no move", "illegal"), Exchange(0, seat, "again", replay.actions[0], None)]
    client = server.replay_app(Replay(replay.game, 0, replay.actions[:3], exchanges=asked)).test_client()
    for step, viewer in product(range(3), (None, 0, 1, 2)):
        sent = client.get("/api/replay", query_string={"step": step, "seat": viewer})
        assert ("my traps" in sent.text, len(sent.json["exchanges"])) == (
            (True, 2) if (step, viewer) == (1, seat) else (False, 0)
        )


def test_with_many_sets_the_board_and_the_rules_are_those_in_play():
    sets = [short_game("aleph").components | {"turn_limit": limit} for limit in (2, 3)]
    sitting = Sitting(ludarium.game("aleph", components=sets), "random", seed=0)
    client = server.play_app(sitting, Adviser(sitting, "random", 4, "random")).test_client()
    message = client.get("/api/game").json
    assert client.post("/api/advice", json={"turn": sitting.turn}).json["moves"]
    while message["moves"]:
        message = play_first(client, message)
    ended, first = sitting.state, sitting.state.components["turn_limit"]
    assert message["frame"]["stage"] == f"Turn {first} of {first}"
    while sitting.state.components == ended.components:
        client.post("/api/new", json={"turn": sitting.turn})
    rules = [MarkdownIt("js-default").render(rules_text(state)) for state in (sitting.state, ended)]
    assert [client.get(path).json["html"] for path in ("/api/rules", "/api/rules?replay")] == rules
    assert rules[0] != rules[1]
    assert client.get("/api/replay?step=999").json["frame"]["stage"] == message["frame"]["stage"]


def test_a_replays_stops_are_the_steps_that_the_viewer_sees():
    replay = short_replay("aleph")
    client, states = server.replay_app(replay).test_client(), list(replay.states())
    for seat in (None, 0):
        told = [len(state.events(seat)) for state in states]
        stops = client.get("/api/replay", query_string={"step": 0, "seat": seat}).json["stops"]
        assert stops == [0, *(step for step in range(1, len(states)) if told[step] > told[step - 1])]
        assert len(stops) < len(states)


def test_advice_recommends_the_advisers_move_unless_another_is_clearly_better():
    def recommended(*shares):
        moves = [Considered(n, f"move {n}", 1 - n, share, _wilson(share, 100)) for n, share in enumerate(shares)]
        move, why = Adviser(Sitting(short_game("alea"), "random"), "random").recommend(moves)
        return move.name, why

    assert recommended(0.4, 0.3) == ("move 0", "It is what random prefers, and no move in this list won more often.")
    assert recommended(0.4, 0.5) == (
        "move 0",
        "It is what random prefers. Though move 1 won more often, that may be luck.",
    )
    assert recommended(0.2, 0.5) == ("move 1", "It won clearly more often than move 0, which random prefers.")


def test_advice_lists_a_networks_probabilities_and_the_moves_asked_about():
    sitting = Sitting(short_game("alea"), "agents:Sure", seed=0)
    legal = sitting.state.legal_actions()
    moves = Adviser(sitting, playouts=4).consider(sitting.state, [legal[-1]])
    assert [(move.action, move.chance) for move in moves] == [(legal[1], 0.75), (legal[0], 0.25), (legal[-1], 0)]


def test_advice_gives_the_deciding_seats_own_chance():
    outcomes = set()
    for seed in range(6):
        *_, state, end = short_replay("alea", seed).states()
        lead = end.scores[state.seat] - max(np.delete(end.scores, state.seat))
        if abs(lead) > 6:
            move = Adviser(Sitting(state.game, "random"), "random", playouts=10).consider(state)[0]
            outcomes.add((bool(lead > 0), round(move.win_share)))
    assert outcomes == {(True, 1), (False, 0)}
    assert _wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_a_taken_port_and_a_missing_extra_are_explained(capsys, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["play", "alea", "--against", "random", "--port", str(taken.getsockname()[1])]) == 1
    assert "cannot be used" in capsys.readouterr().err
    monkeypatch.setattr(extras, "find_spec", lambda _module: None)
    assert main(["play", "alea"]) == 1
    assert re.search(r"\[play\].* install .flask", capsys.readouterr().err)


@pytest.mark.slow
def test_the_command_serves_on_loopback():
    command = [sys.executable, "-m", "ludarium_training", "play", "alea", "--seed", "5", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}api/game") as response:
                assert json.load(response)["text"] == ludarium.game("alea").new_state(5).describe(0)
        finally:
            process.terminate()
