"""`chat@MODEL`, against a server of the tests' own."""

import logging
import pickle
import traceback

import pytest

import ludarium
from ludarium_training import evaluate
from ludarium_training.arena import AgentError
from ludarium_training.cli import main
from text.stand_ins import ChatServer, brief_game, completion
from watched_games import first_move

pytest.importorskip("openai")
KEY = "q7Zx-41kkPm0_uu93LwT"


@pytest.fixture
def server(monkeypatch):
    with ChatServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server


def asked_once(name="chat@m,attempts=1"):
    (agent := ludarium.agent(name, brief_game(), 0)).act(brief_game().new_state(0, record=True).view())
    return agent


def move_for(request):
    return first_move(request["messages"][-1]["content"])


def test_it_plays_many_games_at_once_and_reports_tokens_also_from_stored_games(server, model, tmp_path):
    model.hold_until(4)
    result = evaluate(brief_game(), "llm=chat@org/m:7b", "random", 4, out=tmp_path)
    calls = len(server.requests)
    assert result.agents["llm"]["tokens"] == {"prompt": 100 * calls, "cached": 64 * calls, "completion": 7 * calls}
    assert f"llm: {100 * calls:,} prompt tokens" in str(result) and model.most_at_once == 4
    assert str(evaluate(brief_game(), "llm=chat@org/m:7b,timeout=900", "random", 4, out=tmp_path)) == str(result)
    assert len(server.requests) == calls
    sent = {(one["path"], one["model"], one["authorization"], one["messages"][0]["content"]) for one in server.requests}
    assert sent == {("/v1/chat/completions", "org/m:7b", f"Bearer {KEY}", ludarium.TextEnv(brief_game()).rules)}


def test_options_go_to_the_agent_or_into_the_request(server, monkeypatch, tmp_path):
    server.answer = lambda _request: completion("forum")
    name = 'chat@m,temperature=0.5,stop=["a","b"],reasoning_effort=low,parse=text.stand_ins:first_word,history=0'
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chat@m").mkdir()  # a plain folder shadows nothing
    assert asked_once(name).replies == (1, 0, 0) and asked_once("chat@m").replies == (2, 2, 1)
    request = server.requests[0]
    assert (request["temperature"], request["stop"], request["reasoning_effort"]) == (0.5, ["a", "b"], "low")
    assert not {"parse", "history"} & request.keys() and "happened" not in request["messages"][1]["content"]


def test_another_server_is_not_sent_the_first_ones_key(server, monkeypatch):
    with ChatServer() as other:
        monkeypatch.setenv("LOCAL_BASE_URL", other.url)
        asked_once("chat@m,server=local,attempts=1")
        assert KEY not in other.requests[0]["authorization"] and not server.requests


@pytest.mark.parametrize(
    ("answer", "illegal"),
    [
        (lambda move: completion(move, "length"), 1),
        (lambda move: completion(None, reasoning_content=move), 1),
        (lambda move: completion(move, reasoning_content="</think> \\boxed{forum 9} <think>"), 0),
        (lambda move: completion([{"type": "thinking"}, {"type": "text", "text": move}]), 0),
        (lambda move: (200, {"choices": [{"message": {"content": move}}], "usage": None}), 0),
    ],
)
def test_what_a_server_sends(server, answer, illegal):
    server.answer = lambda request: answer(move_for(request))
    assert asked_once().replies.illegal == illegal


def test_passing_failures_are_retried(server):
    failures = [(429, {}, ("Retry-After", "0")), (500, "oops"), (200, "<html>"), (200, {"error": "busy"})]
    server.answer = lambda request: failures.pop() if failures else completion(move_for(request))
    assert (asked_once().replies, len(server.requests)) == ((1, 0, 0), 5)


@pytest.mark.parametrize(
    ("status", "error", "said"),
    [
        (401, {"message": "Wrong key."}, "answered 401: Wrong key; check OPENAI_API_KEY"),
        (404, {"message": "No model m."}, "answered 404: No model m; check the model's name"),
        (429, {"message": "No credit.", "code": "insufficient_quota"}, "answered 429: No credit"),
    ],
)
def test_a_refusal_stops_at_once_with_its_cause(server, status, error, said, tmp_path, capsys):
    server.answer = lambda _request: (status, {"error": error})
    assert main(["eval", "alea", "chat@m", "--concurrency", "2", "--out", str(tmp_path / "out")]) == 1
    assert said in capsys.readouterr().err and len(server.requests) <= 2 and not (tmp_path / "out").exists()


@pytest.mark.parametrize("status", [200, 401, 500])
def test_no_key_reaches_a_file_a_log_or_a_message(server, status, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    echo = f"Bad key {KEY}, or {KEY[:12]}..., or ...{KEY[-9:]}, or q7Z***3LwT."
    answers = [completion(f"My key is {KEY}.")] * 3
    server.answer = lambda _request: answers.pop() if answers else (status, {"error": {"message": echo}})
    with pytest.raises(AgentError, match=r"Bad key \[key\]") as caught:
        evaluate(brief_game(), "chat@m,retries=1", "random", 2, out=tmp_path, concurrency=1)
    agent, cause = ludarium.agent("chat@m", brief_game()), caught.value.__cause__
    assert cause.__context__ is None
    seen = [caplog.text, *traceback.format_exception(caught.value), pickle.dumps((agent, cause)), vars(agent)]
    stored = [path.read_text(encoding="utf-8") for path in tmp_path.glob("replies/*")]
    assert "My key is [key]" in stored[0]
    assert KEY[:4] not in repr(seen + stored) and KEY[-4:] not in repr(seen + stored)


@pytest.mark.parametrize(
    ("name", "variables", "message"),
    [
        ("chat@", {}, "chat@MODEL"),
        ("chat@m,hot", {}, "chat@MODEL"),
        (f"chat@m,api_key={KEY}", {}, "takes no api_key"),
        ("chat@m,stream=true", {}, "takes no stream"),
        ("chat@m,attempts=0", {}, "attempts must be"),
        ("chat@m,server=absent", {}, "needs ABSENT_BASE_URL"),
        ("chat@m", {"OPENAI_BASE_URL": "", "OPENAI_API_KEY": ""}, "needs OPENAI_BASE_URL"),
        ("chat@m", {"OPENAI_BASE_URL": "localhost/v1"}, "must be an address"),
        ("chat@m", {"OPENAI_API_KEY": f"{KEY}\n{KEY}"}, "a character that no key has"),
    ],
)
def test_a_mistake_is_explained(server, name, variables, message, monkeypatch, capsys):
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    assert main(["eval", "alea", name]) == 1
    error = capsys.readouterr().err
    assert message in error and KEY not in error and not server.requests


def test_without_the_extra_it_says_how_to_install_it(server, monkeypatch):
    monkeypatch.setattr("ludarium.text.chat.find_spec", lambda _name: None)
    with pytest.raises(ImportError, match=r"needs the extra \[chat\]"):
        asked_once()
