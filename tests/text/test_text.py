import dataclasses
import json
import re

import pytest

import auction
import ludarium
from ludarium_training import evaluate, tournament
from ludarium_training.cli import main
from watched_games import every_game, first_move, short_game, short_replay, stubborn


def started(name="alea", **options):
    env = ludarium.TextEnv(short_game(name), **options)
    env.reset(seed=0)
    return env


@every_game
def test_a_game_by_sloppy_names_is_the_same_game(name):
    env, replay = started(name), short_replay(name)
    for number, move in enumerate(replay.actions):
        assert move in env.legal_moves() and f"\n{move}\n" in env.prompt(rules=False)
        assert env.step((move.upper(), move.replace(" ", ""), f"  {'  '.join(move)}\n")[number % 3]) == move
    *_, end = replay.states()
    assert (env.is_over, env.scores, env.rewards) == (True, end.scores, end.rewards)
    assert env.replay().to_json() == replay.to_json()
    assert not any(env.illegal_replies)


@pytest.mark.parametrize("form", ["**{}**", "`{}`.", "Move: {}", "My final answer: '{}'", "Hm.\n\n- {}\n```\n"])
def test_a_reply_may_be_dressed_up(form):
    move = (env := started()).legal_moves()[-1]
    assert env.step(form.format(move)) == move


@pytest.mark.parametrize("form", ["", "forum 7", "I will not play {}", "{0} or {0}", "{}\nNo, wait.", None, 3])
def test_an_illegal_reply_is_counted_and_changes_nothing(form):
    before, move = (env := started()).prompt(), env.legal_moves()[-1]
    with pytest.raises(ValueError, match=f"is no legal move; the legal moves are: .*{re.escape(move)}"):
        env.step(form.format(move) if isinstance(form, str) else form)
    assert (env.prompt(), env.illegal_replies) == (before, [1, 0, 0, 0])


def test_names_that_differ_only_in_case_must_be_given_exactly():
    components = ludarium.game("aleph").components
    components["armies"]["Sol"] = components["armies"].pop("luna")
    (env := ludarium.TextEnv("aleph", components=components)).reset(seed=0)
    with pytest.raises(ValueError, match="no legal move"):
        env.step("army SOL")
    assert env.step("army Sol") == "army Sol"


@every_game
def test_the_rules_are_the_whole_rulebook_with_this_tables_components(name):
    rules, letter = started(name).rules, {"alea": "A", "cetatea": "C", "aleph": "L"}[name]
    numbers = [int(number) for number in re.findall(rf"^- \*\*{letter}(\d+)", rules, re.MULTILINE)]
    assert numbers == list(range(1, {"A": 20, "C": 18, "L": 14}[letter]))
    assert not re.search(r"\b[TPH]\b|ludarium\.game|\]\(|## Spaces|## Known traits", rules)
    assert {"alea": "rounds: {4: 2}", "cetatea": "rounds: 1\n", "aleph": "turn_limit: 6\n"}[name] in rules


def test_an_outsiders_rulebook_is_read_as_it_is_up_to_its_components(tmp_path):
    book = "# Auction\n\nBid high (T), as [the table](table.md) says.\n\n```text\nbid 2\n```"
    (path := tmp_path / "rules.md").write_text(f"{book}\n\n## Components\n\nFor developers.\n", encoding="utf-8")
    rules = ludarium.TextEnv(ludarium.Game(dataclasses.replace(auction.DEFINITION, rulebook=path))).rules
    assert rules.startswith(f"{book}\n\n## This table\n") and "developers" not in rules


@every_game
def test_a_prompt_holds_only_what_its_seat_knows_and_an_agent_gets_the_same(name):
    env, twin, prompts = started(name), started(name), []
    agent = ludarium.TextAgent(env.game, lambda prompt: prompts.append(prompt) or first_move(prompt))
    for number, move in enumerate(short_replay(name).actions[:60]):
        seat = number % env.game.num_players
        twin._state = env._state.determinize(seat, number)
        assert twin.view(seat) == env.view(seat)
        prompts.clear()
        assert agent.act(env._state.view()) == env._state.legal_actions()[0]
        assert prompts == [env.prompt()] * (len(env.legal_moves()) > 1)
        env.step(move)


def test_history_is_the_last_events():
    texts = [event.text for event in short_game("alea").new_state(0, record=True).events(0)]
    assert [text in started(history=2).view(0) for text in texts[-3:]] == [False, True, True]
    assert texts[-1] not in started(history=0).view(0)


def test_an_agent_is_corrected_and_then_plays_at_random():
    state = short_game("alea").new_state(0, record=True)
    for ask, attempts, replies in ((stubborn, 2, (2, 1, 0)), (lambda _: "pass", 3, (3, 3, 1))):
        agent = ludarium.TextAgent(state.game, ask, 0, attempts=attempts)
        assert agent.act(state.view())[0] in state.legal_actions()
        assert agent.replies == replies


def test_a_function_enters_the_arena_and_its_illegal_replies_are_reported(tmp_path, capsys):
    command = [
        "eval",
        "alea",
        "llm=text:watched_games:stubborn",
        "--against",
        "random",
        "--players",
        "2",
        "--games",
        "2",
    ]
    command += ["--out", str(tmp_path)]
    assert main([*command, "--json"]) == 0
    agents = json.loads(capsys.readouterr().out)["agents"]
    total, illegal, at_random = agents["llm"]["replies"].values()
    assert (total, at_random) == (2 * illegal, 0) and illegal > 20 and "replies" not in agents["random"]
    assert main(command) == 0
    assert f"llm: {illegal} of {total} replies were illegal" in capsys.readouterr().out, "also from stored games"


def test_a_live_agents_counts_are_of_this_match_alone():
    game, asked = short_game("alea"), []
    agent = ludarium.TextAgent(game, lambda prompt: asked.append(1) or "pass", attempts=1)
    evaluate(game, agent, "random", games=1)
    asked.clear()
    result = tournament(game, {"llm": agent, "random": "random"}, games=1, mixed=0)
    assert result.agents["llm"]["replies"] == dict.fromkeys(("total", "illegal", "random_moves"), len(asked))
    assert f"{len(asked):,} moves were made at random" in str(result)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ludarium.TextEnv("alea").prompt(), r"reset\(\) first"),
        (lambda: ludarium.TextEnv("alea", history=-1), "0 or more"),
        (lambda: ludarium.TextAgent(short_game("alea"), "gpt"), "a function from prompt to reply"),
        (lambda: ludarium.agent("text:watched_games:absent", short_game("alea")), "has no 'absent'"),
    ],
)
def test_a_mistake_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
