import json
import random
from pathlib import Path

import numpy as np
import pytest

import arena_players
import ludarium
from ludarium_training import evaluate, tournament
from ludarium_training.arena import AgentError, stored_games
from ludarium_training.cli import main

FIRST = "first=arena_players:First"


def test_an_evaluation_is_the_count_of_its_games_played_again_one_by_one(tmp_path):
    game = ludarium.game("alea", num_players=3)
    result = evaluate(game, "one=random", "random", games=52, seed=5, out=tmp_path)
    shares, scores, seats_by_deal = np.zeros(3), [], {}
    for played in stored_games(tmp_path):
        state, seat = game.new_state(played.seed), played.seats.index("one")
        for action in played.actions:
            state.step(action)
        assert (list(state.scores), list(state.winners)) == (played.scores, played.winners)
        shares[seat] += (seat in state.winners) / len(state.winners)
        scores.append(state.scores[seat])
        seats_by_deal.setdefault(played.seed, []).append(seat)
    assert result.games == len(scores) == result.wins + result.draws + result.losses == 54
    assert [sorted(seats) for seats in seats_by_deal.values()] == [[0, 1, 2]] * 18
    assert (result.win_share, result.mean_score) == pytest.approx((shares.sum() / 54, np.mean(scores)))
    assert [share.win_share for share in result.by_seat] == pytest.approx(shares / 18)
    assert result.interval[0] < result.win_share < result.interval[1]


def test_each_agent_moves_for_its_own_seat(duel, tmp_path):
    evaluate(duel, FIRST, "random", games=4, out=tmp_path)
    for played in stored_games(tmp_path):
        state, lowest = duel.new_state(played.seed), {"first": set(), "random": set()}
        for action in played.actions:
            lowest[played.seats[state.seat]].add(action == min(state.legal_actions()))
            state.step(action)
        assert lowest == {"first": {True}, "random": {True, False}}


def test_an_agent_without_chance_gets_exactly_its_share_against_itself():
    assert evaluate("alea", FIRST, FIRST, games=40).win_share == pytest.approx(0.25)


def test_one_seed_gives_the_same_games_and_another_does_not(duel):
    first, again, other = (evaluate(duel, "random", "random", 40, seed) for seed in (1, 1, 2))
    assert first == again
    assert first.mean_score != other.mean_score


def test_the_global_generators_are_left_alone(duel):
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    evaluate(duel, ludarium.agent("heuristic", duel, 0), "random", games=4)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


def test_no_two_seats_of_an_agent_with_a_memory_share_an_episode():
    seats = {}

    class Remembers(arena_players.Plain):
        def before(self, view):
            for episode, seat in zip(view.episode.tolist(), view.seat.tolist(), strict=True):
                assert seats.setdefault(episode, seat) == seat

    game = ludarium.game("alea")
    result = evaluate(game, "random", Remembers(game, 0), games=68)
    assert len(seats) == 3 * result.games


def test_an_agent_that_needs_events_gets_them(duel):
    assert evaluate(duel, "arena_players:ReadsEvents", "random", games=2).games == 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Raises", "raised RuntimeError: out of <b>ideas</b> .*arena_players.py, line"),
        ("Exits", "raised SystemExit"),
        ("Cancelled:made", "raised CancelledError"),
        ("Cancelled:acting", "raised CancelledError"),
        ("Unspeakable", "raised Unspeakable"),
        ("cannot_be_made", "raised RuntimeError: no weights"),
        ("Illegal:masked", "played illegally: action .* legal"),
        ("Illegal:negative", "played illegally: action -1"),
        ("Illegal:wrapping", "played illegally: action 65536"),
        ("Illegal:fraction", "returned float64"),
        ("Illegal:none", "returned object"),
        ("Illegal:too many", "returned int64 of shape"),
    ],
)
def test_a_failing_agent_is_named(duel, name, cause):
    with pytest.raises(AgentError, match=f"agent bad {cause}"):
        evaluate(duel, "random", f"bad=arena_players:{name}", games=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": 0}, "games must be a whole number of 1 or more"),
        ({"games": 2.5}, "games must be"),
        ({"seed": -1}, "a seed is"),
        ({"workers": 0}, "workers must be"),
        ({"workers": 1e9}, "workers must be at most 1,024"),
        ({"agents": ["random", "arena_players:Raises"]}, "raised RuntimeError"),
        ({"agents": ["heuristic", "heuristic-v0"]}, "two agents are called heuristic"),
        ({"mixed": -1}, "mixed must be"),
        ({"checkpoints": "some"}, "checkpoints, unless 'all', must be"),
        ({"agents": ["random"]}, "two agents or more"),
        ({"agents": "random"}, "two agents or more"),
        ({"agents": ["random", "random"]}, "two agents are called random"),
        ({"agents": ["a=random", "a=heuristic"]}, "two agents are called a"),
        ({"agents": ["random", "heurstic"]}, "did you mean 'heuristic'"),
        ({"agents": ["random", 7]}, "act.view. method, not 7"),
        ({"agents": ["random", arena_players.First]}, "act.view. method"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(duel, tmp_path, arguments, message):
    with pytest.raises(ValueError, match=message):
        tournament(duel, **{"agents": ["random", "heuristic"], "out": tmp_path / "out", **arguments})
    assert not (tmp_path / "out").exists()


def test_too_many_mixed_lineups_are_refused_before_anything_is_written(tmp_path):
    agents = [f"arena_players:Plain:{number}" for number in range(60)]
    with pytest.raises(ValueError, match="too many mixed lineups"):
        tournament(ludarium.game("alea", num_players=5), agents, mixed=1e9, out=tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_agents_that_change_folder_or_are_cancelled_cost_nobody_a_result(duel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (elsewhere := tmp_path / "far" / "away").mkdir(parents=True)
    (tmp_path / "weights").touch()
    agents = [f"w=arena_players:Wanders:{elsewhere}", "n=arena_players:NeedsFile:weights", "c=arena_players:Cancelled:"]
    assert main(["arena", "alea", *agents, "--players", "2", "--games", "2", "--workers", "1", "--out", "o"]) == 1
    saved = json.loads((tmp_path / "o" / "results.json").read_text(encoding="utf-8"))
    assert (set(saved["ratings"]), set(saved["failures"]), Path.cwd()) == ({"w", "n"}, {"c"}, tmp_path)


@pytest.mark.parametrize("games", [1e9, 1e18])
def test_any_number_of_games_starts_at_once(duel, games, tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_INTERRUPT", "1")
    with pytest.raises(KeyboardInterrupt):
        tournament(duel, ["arena_players:Interrupted", "random"], games, mixed=1e9, workers=1, out=tmp_path)
    assert len(list(stored_games(tmp_path))) == 64


@pytest.fixture(scope="module")
def trio():
    return ludarium.game("alea", num_players=3)


@pytest.fixture(scope="module")
def result(trio):
    return tournament(trio, ["random", FIRST, "heuristic"], games=24, mixed=1)


def test_a_tournament(result):
    assert (next(iter(result.ratings)), result.anchor, result.ratings["heuristic"].rating) == ("heuristic",) * 2 + (0,)
    assert (len(result.payoffs), len(result.mixed), result.games) == (6, 1, 7 * 24)
    assert sum(share.win_share for share in result.mixed[0].shares.values()) == pytest.approx(1)
    assert sum(share.win_share for share in result.seats) == pytest.approx(1)
    assert all(share.win_share > 0.5 for share in result.by_seat["heuristic"])
    assert all(gap.significant for gap in result.differences if gap.higher == "heuristic")
    assert {"rating", "interval"} <= set(json.loads(json.dumps(result.as_dict()))["ratings"]["first"])


def test_a_payoff_is_what_evaluate_gives(trio, result):
    alone, cell = evaluate(trio, "random", FIRST, games=24), result.payoff("random", "first")
    assert vars(cell).items() <= vars(alone).items()


def test_neither_the_order_of_the_agents_nor_their_labels_matter(trio, result):
    other = tournament(trio, {"z": "heuristic", "a": "arena_players:First", "m": "random"}, games=24, mixed=1)
    assert list(other.ratings.values()) == list(result.ratings.values())


def test_without_those_that_fail_the_others_get_their_own_results(trio, result):
    agents = ["a=arena_players:Raises", "random", FIRST, "z=arena_players:Illegal:masked", "heuristic"]
    with pytest.warns(UserWarning, match="withdrawn") as warned:
        other = tournament(trio, agents, games=24, mixed=1)
    assert (set(other.failures), len(warned)) == ({"a", "z"}, 2)
    assert (other.ratings, other.payoffs, other.mixed) == (result.ratings, result.payoffs, result.mixed)
    assert "Withdrawn: a raised RuntimeError" in str(other)


def test_live_agents_and_seeds_of_one_factory(duel):
    agents = [arena_players.First(duel, 0), "m=arena_players:Plain:1", "m=arena_players:Plain:2", "heuristic"]
    result = tournament(duel, agents, games=8)
    assert set(result.ratings) == {"First", "m/1", "m/2", "heuristic"}
    assert result.methods["m"].rating == pytest.approx(
        (result.ratings["m/1"].rating + result.ratings["m/2"].rating) / 2
    )
