import json
import re

import pytest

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


def test_by_default_history_starts_at_the_seats_last_decision():
    env, whole, told = started(), started(history=40), [0] * 4
    for move in short_replay("alea").actions:
        seat, events = env.seat, [event.text for event in env._state.events(env.seat)]
        for one, expected in ((env, events[told[seat] :][-40:]), (whole, events[-40:])):
            assert one.view(seat).partition("last\n\n")[2].partition("\n\n")[0].splitlines() == expected
            one.step(move)
        told[seat] = len(events)


@every_game
def test_one_seat_plays_among_opponents_for_a_reward_at_the_end(name):
    def episode(**options):
        env, chats = started(name, opponents="random", **options), []
        while not env.is_over:
            assert (env.seat, env.reward) == (env.own_seat, 0)
            chats.append(env.messages())
            assert "\n".join(message["content"] for message in chats[-1]) == env.prompt()
            env.step(env.legal_moves()[0])
        assert all(chat[0] == {"role": "system", "content": env.rules} and chat[1]["role"] == "user" for chat in chats)
        *_, end = env.replay().states()
        assert env.reward == end.rewards[env.own_seat]
        return env.own_seat, chats

    seat, chats = episode(seat=1)
    assert seat == 1 and chats == episode(seat=1)[1]


def test_by_default_the_seat_is_drawn_and_the_heuristic_is_the_opponent():
    env, seats = ludarium.TextEnv("alea", opponents=["random", "heuristic", "random"]), set()
    for seed in range(20):
        env.reset(seed)
        seats.add(env.seat)
    assert seats == {0, 1, 2, 3}
    assert started(seat=3).prompt() == started(seat=3, opponents="heuristic").prompt()


def test_a_failed_opponents_decision_is_not_handed_over():
    env = started(opponents="arena_players:Illegal:masked", seat=0)
    with pytest.raises(ValueError, match="chose an illegal action"):
        env.step(env.legal_moves()[0])
    for call in (env.prompt, env.messages, env.legal_moves, lambda: env.step("forum 1")):
        with pytest.raises(ValueError, match="an opponent has failed"):
            call()


def test_an_env_takes_a_parser():
    env = started(parse=lambda reply, moves: moves[int(reply)])
    assert env.legal_moves()[2] == env.step("2")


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
        (lambda: ludarium.TextEnv("alea", seat=4), "from 0 to 3"),
        (lambda: ludarium.TextEnv("alea", parse="json"), "parse must be a function"),
        (lambda: started().reward, "read env.rewards"),
        (lambda: ludarium.TextAgent(short_game("alea"), "gpt"), "a function from prompt to reply"),
        (lambda: ludarium.agent("text:watched_games:absent", short_game("alea")), "has no 'absent'"),
    ],
)
def test_a_mistake_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
