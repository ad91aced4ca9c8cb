"""Asking a model: at once, again after a failure, and never twice for one reply."""

import asyncio
import functools
import json
import os
import random
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import ludarium
from ludarium.render import Replay
from ludarium.text.calls import RETRIES, Calls
from ludarium_training import evaluate, tournament
from ludarium_training.arena import AgentError, stored_games
from ludarium_training.cli import main
from text import stand_ins
from text.stand_ins import ask, ask_async, brief_game, some_reply
from watched_games import first_move

PLAIN, ASYNC = "text:text.stand_ins:ask", "text:text.stand_ins:ask_async"
either = pytest.mark.parametrize("name", [PLAIN, ASYNC])


def played(name, games=6, **options):
    return evaluate(brief_game(), name, "random", games, **options)


def paid_for(result):
    return result.agents[result.agent]["replies"]["total"]


def opening(size):
    (batch := ludarium.batch(brief_game(), size, seed=0, record=True)).reset()
    return batch.view()


def fails_from(first, error):
    def before(number):
        if number >= first:
            raise error

    return before


def with_status(status, **attributes):
    return type("HttpError", (Exception,), {"status_code": status, **attributes})()


class Awaitable:
    async def __call__(self, prompt):
        return await ask_async(prompt)


@pytest.mark.parametrize("function", [ask_async, functools.partial(ask_async), Awaitable(), lambda p: ask_async(p)])
def test_an_async_function_is_awaited_also_inside_a_running_loop(function):
    plain, awaited = (ludarium.TextAgent(brief_game(), one, 0) for one in (ask, function))

    async def cell():
        return awaited.act(opening(20)).tolist()

    assert asyncio.run(cell()) == plain.act(opening(20)).tolist()
    assert awaited.replies == plain.replies and 0 < plain.replies.illegal < 20


def test_all_calls_share_one_event_loop():
    loops = set()

    async def noting(prompt):
        loops.add(asyncio.get_running_loop())
        return first_move(prompt)

    for size in (1, 3):
        ludarium.TextAgent(brief_game(), noting).act(opening(size))
    assert len(loops) == 1


def test_what_is_no_text_is_an_error_and_not_a_random_move():
    with pytest.raises(AgentError, match="returned a dict"):
        played(ludarium.TextAgent(brief_game(), lambda prompt: {"content": first_move(prompt)}))


def test_a_plain_function_is_called_by_the_callers_thread_with_the_first_releases_results(model):
    game = brief_game()
    result = evaluate(game, "text:watched_games:first_move", "random", games=36)
    assert (result.wins, round(result.mean_score, 3), paid_for(result)) == (16, 5.917, 186)
    agent = ludarium.TextAgent(game, lambda p: "?" if "forum 1\n" in p.partition("## Legal")[2] else first_move(p), 5)
    arena = tournament(game, {"llm": agent, "live": ludarium.agent("random", game, 1), "random": "random"}, games=8)
    assert [payoff.mean_score for payoff in arena.payoffs] == [5.75, 7.375, 5.75, 4.125, 4.625, 5.375]
    assert agent.replies == (147, 86, 43)
    played(PLAIN)
    assert model.threads == {threading.current_thread()}


@pytest.mark.parametrize(
    ("name", "games", "concurrency", "most"), [(ASYNC, 40, None, 32), (ASYNC, 12, 5, 5), (PLAIN, 12, 3, 3)]
)
def test_so_many_games_are_asked_at_once_whoever_moves_first(model, name, games, concurrency, most):
    model.hold_until(most)
    evaluate(brief_game(4), name, "random", games, concurrency=concurrency)
    assert model.most_at_once == most


def test_games_are_asked_at_once_across_chunks_lineups_and_agents(model):
    model.hold_until(36)
    played(ASYNC, 36, concurrency=50)
    assert model.most_at_once == 36
    model.most_at_once = 0
    model.hold_until(5)
    tournament(brief_game(), [ASYNC, "text:text.stand_ins:also_async", "random"], games=2, concurrency=5)
    assert model.most_at_once == 5


@either
@pytest.mark.parametrize("live", [False, True])
def test_results_depend_neither_on_the_order_of_replies_nor_on_the_concurrency(model, name, live):
    def arena(concurrency):
        other = ludarium.agent("random", brief_game(), 1) if live else "random"
        llm = ludarium.agent(name, brief_game(), 2) if live else name
        return tournament(brief_game(), {"a": llm, "b": ASYNC, "c": other}, games=4, concurrency=concurrency)

    in_series = arena(1)
    assert model.most_at_once == 1 and in_series.agents["a"]["replies"]["random_moves"]
    model.before = lambda _number: random.random() / 200
    assert arena(8) == in_series


def test_the_concurrency_holds_in_all_with_workers_or_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLERS", str(tmp_path))
    with pytest.warns(UserWarning, match="workers play none of its games"):
        played("text:text.stand_ins:notes_its_process", workers=2, concurrency=3)
    assert os.listdir(tmp_path) == [str(os.getpid())]
    for name, concurrency, message in (("random", 4, "none plays"), (ASYNC, 0, "1 or more"), (ASYNC, 1e6, "at most")):
        with pytest.raises(ValueError, match=message):
            played(name, concurrency=concurrency)


@pytest.mark.slow
def test_workers_that_are_asked_for_call_a_plain_function_and_store_its_replies(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLERS", str(tmp_path))
    result = played("text:text.stand_ins:notes_its_process", workers=2, out=tmp_path / "out")
    assert str(os.getpid()) not in os.listdir(tmp_path)
    assert sum(len(path.read_bytes().splitlines()) for path in tmp_path.glob("out/replies/*")) == paid_for(result)


@either
def test_a_failure_is_retried(model, name, caplog):
    expected = played(name)

    def sometimes(number):
        if number % 10 == 0:
            raise ConnectionError("reset by peer")

    model.before = sometimes
    assert played(name) == expected
    assert caplog.text.count("tried again: ConnectionError: reset by peer") == 1


@pytest.mark.parametrize(
    ("error", "calls"),
    [
        (TimeoutError(), 1 + RETRIES),
        (with_status(503), 1 + RETRIES),
        (with_status(429), 1 + RETRIES),
        (with_status(429, code="insufficient_quota"), 1),
        (with_status(401), 1),
        (with_status(None, response=with_status(404)), 1),
        (NameError("clinet"), 1),
        (SystemExit(), 1),
        (asyncio.CancelledError(), 1),
    ],
)
def test_only_what_may_pass_is_retried(model, error, calls):
    model.before = fails_from(1, error)
    with pytest.raises(AgentError, match=f"raised {type(error).__name__}"):
        played(ASYNC, concurrency=1)
    assert model.calls == calls


def test_waits_double_and_follow_the_server_and_a_rate_limit_is_outlasted_while_others_are_answered():
    calls, waits = Calls(1), []
    errors = [with_status(429, headers={"retry-after": "7"}), *[with_status(429)] * 20]

    def call():
        calls.answered += 1  # another thread's
        if errors:
            raise errors.pop(0)
        return "reply"

    assert calls.retrying(call, 2, waits.append) == "reply"
    assert waits[0] == 7 and waits[1] < waits[3] < waits[5] and len(waits) == 21


@either
@pytest.mark.parametrize("stop", [ConnectionError(), KeyboardInterrupt()])
def test_after_a_stop_no_reply_is_paid_for_twice(model, name, stop, tmp_path):
    expected = played(name)
    model.calls = model.answered = 0
    model.before = lambda number: fails_from(20, stop)(number) or 0.01
    with pytest.raises((AgentError, KeyboardInterrupt), match="the same command goes on"):
        played(name, out=tmp_path, concurrency=4)
    assert model.answered == 19 and model.at_once == 0
    model.before = lambda _number: 0
    assert played(name, out=tmp_path) == expected
    assert model.answered == paid_for(expected)


def test_more_games_of_an_async_function_pay_only_for_the_new_ones(model, tmp_path):
    played(ASYNC, 4, out=tmp_path)
    assert paid_for(played(ASYNC, 8, out=tmp_path)) == model.calls


def test_a_folders_replies_serve_no_other_seed_and_no_live_agent(model, tmp_path):
    model.before = fails_from(10, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        played(PLAIN, out=tmp_path)
    model.calls, model.before = 0, lambda _number: 0
    assert paid_for(played(PLAIN, out=tmp_path, seed=1)) == model.calls
    for _ in range(2):
        model.calls = 0
        with pytest.warns(UserWarning, match="never reused"):
            assert paid_for(played(ludarium.TextAgent(brief_game(), ask), out=tmp_path, seed=1)) == model.calls


def test_half_a_line_is_asked_again_and_a_damaged_one_is_named(model, tmp_path):
    expected = played(PLAIN, 2, out=tmp_path)
    path = next(tmp_path.glob("replies/*"))
    whole = path.read_bytes()
    path.write_bytes(whole[:-30])
    (tmp_path / "games.sqlite").unlink()
    model.calls = 0
    assert (played(PLAIN, 2, out=tmp_path), model.calls, path.read_bytes()) == (expected, 1, whole)
    path.write_bytes(whole.replace(b'"attempt": 0', b'"attempt": "0"', 1))
    (tmp_path / "games.sqlite").unlink()
    with pytest.raises(ValueError, match=r"jsonl, line 1, is damaged: attempt"):
        played(PLAIN, 2, out=tmp_path)


def test_a_disk_that_takes_no_reply_stops_the_calls_and_blames_no_agent(model, tmp_path):
    (tmp_path / "replies").touch()
    with pytest.raises(OSError, match="replies"):
        tournament(brief_game(), [PLAIN, "random", "heuristic"], games=20, out=tmp_path, concurrency=2)
    assert model.calls <= 4


@pytest.mark.slow
def test_a_kill_loses_only_the_calls_under_way(tmp_path):
    command = [sys.executable, "-c", "from ludarium_training.cli import main; main()", "eval", "alea", "--games", "8"]
    command += ["text:text.stand_ins:is_killed", "--concurrency", "4", "--out", tmp_path / "out", "--json"]
    env, tests = os.environ | {"CALLS": str(tmp_path / "calls")}, Path(stand_ins.__file__).parents[1]
    assert subprocess.run(command, cwd=tests, env=env | {"KILLED_AT": "150"}).returncode == 9
    done = subprocess.run(command, cwd=tests, env=env | {"KILLED_AT": "0"}, capture_output=True, check=True)
    total = next(iter(json.loads(done.stdout)["agents"].values()))["replies"]["total"]
    assert 150 < total <= (tmp_path / "calls").stat().st_size < total + 4


def test_a_failing_model_is_withdrawn_without_its_key_and_another_loses_no_reply(model, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "a1b2c3d4e5f6g7")
    with pytest.warns(UserWarning, match=r"Incorrect key: \[key\]"):
        result = tournament(brief_game(), [ASYNC, "text:text.stand_ins:has_a_wrong_key", "random"], 4, out=tmp_path)
    assert result.payoffs == tournament(brief_game(), [ASYNC, "random"], 4).payoffs
    assert not any(b"a1b2c3" in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_many_random_moves_are_in_a_results_first_line():
    game = brief_game()
    for function, is_flagged in ((lambda _prompt: "?", True), (first_move, False)):
        agent = ludarium.TextAgent(game, function)
        for result in (evaluate(game, agent, "random", 2), tournament(game, [agent, "random"], 2)):
            assert ("100% of TextAgent's moves were made at random" in str(result).splitlines()[0]) == is_flagged


@either
def test_a_stored_games_replay_has_its_prompts_and_replies(name, tmp_path, capsys):
    played(name, 2, out=tmp_path)
    result, exchanges = played(name, 4, out=tmp_path), 0
    for number, stored in enumerate(stored_games(tmp_path)):
        assert main(["replay", str(tmp_path), "--number", str(number), "--save", str(tmp_path / "game.json")]) == 0
        replay = Replay.load(tmp_path / "game.json")
        states, seat = list(replay.states()), stored.seats.index(name)
        for one in replay.exchanges:
            assert one.seat == states[one.step].seat == seat and states[one.step].describe(seat) in one.prompt
            assert one.reply == some_reply(one.prompt)
            assert one.refusal or one.reply.endswith(replay.actions[one.step])
        exchanges += len(replay.exchanges)
    assert exchanges == paid_for(result)

    assert main(["replay", str(tmp_path / "game.json"), "--prompts"]) == 0
    out = capsys.readouterr().out
    assert out.count("## Legal moves") == len(replay.exchanges) and out.count("# Alea Iacta Est") == 1
    assert main(["replay", str(tmp_path / "game.json"), "--prompts", "--seat", str(1 - seat)]) == 1
    assert "## Legal moves" not in capsys.readouterr().out
