"""`search:N` on the example game, which has neither a heuristic nor a guide unless a test gives it one."""

import copy
import dataclasses
import json
import pickle

import numpy as np
import pytest

import auction
import ludarium
from auction import rules
from ludarium.agents import simulation
from ludarium.authoring import Bot, Guide, Record
from ludarium.core.game import engine_of
from ludarium_training import evaluate
from ludarium_training.arena.play.entrants import enter
from ludarium_training.cli import main
from search.search_probes import deliberation, twin_decisions

NAME = "auction:DEFINITION"
GAME = ludarium.game(NAME)


@pytest.mark.parametrize("name", ["search", "search:", "search:0", "search:-5", "search:1.5", "search:1e3", "search:٣"])
def test_a_wrong_number_of_simulations_is_explained(name):
    with pytest.raises(ValueError, match="whole number of simulations"):
        ludarium.agent(name, GAME)


def test_it_refuses_another_table():
    with pytest.raises(ValueError, match="cannot play"):
        ludarium.agent("search:10", GAME).act(ludarium.game(NAME, num_players=4).new_state(0).view())


@pytest.mark.parametrize("players", auction.DEFINITION.players)
def test_it_beats_random_players(players):
    result = evaluate(ludarium.game(NAME, num_players=players), "search:300", "random", games=1500, workers=1)
    assert result.interval[0] > 1 / players + 0.05


def test_it_enters_the_arena_by_name(capsys):
    assert (
        main(
            [
                "arena",
                NAME,
                "deep=search:300",
                "search:1",
                "--players",
                "2",
                "--games",
                "1000",
                "--workers",
                "1",
                "--json",
            ]
        )
        == 0
    )
    ratings = json.loads(capsys.readouterr().out)["ratings"]
    assert ratings["deep"]["interval"][0] > ratings["search:1"]["interval"][1]


@pytest.mark.parametrize("simulations", [1, 2, 7, 100, 1000])
def test_it_keeps_to_its_budget_and_spends_nothing_on_a_forced_move(simulations):
    state, agent, spent = GAME.new_state(0), ludarium.agent(f"search:{simulations}", GAME, 0), []
    while not state.is_over:
        before, forced = agent.playouts, len(state.legal_actions()) == 1
        state.step(agent.act(state.view())[0])
        spent.append(agent.playouts - before)
        assert spent[-1] <= (0 if forced else simulations)
    assert max(spent) >= simulations // 2


def games_in_rows(deals, seed):
    batch, agent = ludarium.batch(GAME, len(deals)), ludarium.agent("search:60", GAME, seed)
    step, chosen = batch.reset(deals=deals), []
    while step.active.any():
        chosen.append(agent.act(batch.view()))
        step = batch.step(chosen[-1])
    return np.array(chosen).T.tolist()


def test_a_game_depends_on_the_seed_and_its_row_and_not_on_the_games_beside_it():
    games = games_in_rows([5, 6, 7, 7], seed=0)
    assert games_in_rows([1, 6], seed=0)[1] == games[1] != games_in_rows([1, 6], seed=1)[1]
    assert games[2] != games[3]

    batch, agent, chosen = ludarium.batch(GAME, 4), ludarium.agent("search:60", GAME, 0), []
    batch.reset(deals=[5, 6, 7, 7])
    for _ in games[2]:
        agent.act(batch.view([0]))
        chosen.append(agent.act(batch.view([2])).item())
        batch.step(chosen[-1:], [2])
    assert chosen == games[2]


def test_a_copy_of_the_agent_goes_on_alike():
    state, agent = GAME.new_state(0), ludarium.agent("search:60", GAME, 0)
    state.step(agent.act(state.view())[0])
    agents = [copy.deepcopy(agent), pickle.loads(pickle.dumps(agent)), agent]
    assert len({deliberation(one, state) for one in agents}) == 1


def told_apart(game):
    return [
        deliberation(ludarium.agent("search:40", game, 0), one)
        != deliberation(ludarium.agent("search:40", game, 0), other)
        for one, other in twin_decisions(game, games=1)
    ]


def test_it_thinks_alike_whatever_the_secrets_and_the_dice_to_come():
    assert len(differences := told_apart(GAME)) > 10 and not any(differences)


@pytest.fixture
def changed(monkeypatch):
    """Makes a game with other parts, whose search runs as plain Python."""
    monkeypatch.setattr(simulation, "entry", lambda function, _purpose: function)

    def game(resample=rules.resample, **parts):
        made = ludarium.Game(dataclasses.replace(auction.DEFINITION, **parts))
        kernels = dataclasses.replace(auction.DEFINITION.rules, resample=resample)
        engine_of(made).definition = dataclasses.replace(engine_of(made).definition, title="Changed", rules=kernels)
        return made

    return game


def test_a_search_that_saw_a_secret_would_be_found(changed):
    assert any(told_apart(changed(resample=lambda *_: None)))


class Constants(Record):
    unused: float


class Traits(Record):
    points: float


def lowest_card(_state, _box, actions, _constants, _stream):
    return actions[0]


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.json").write_text('{"3": {"unused": 0}}', encoding="utf-8")
    return Bot(Constants, tmp_path / "bot.json", lowest_card)


@pytest.fixture
def guide(tmp_path):
    def rate(_state, _box, actions, _constants, _own, _stream, gaps):
        gaps[actions[1]] = 0.1
        return 2.0

    def measure(state, box, _constants, traits):
        assert state.round == 1
        for seat in range(box.num_players):
            traits[seat].points = rules.score(state, box, seat)
        return 2.0

    (tmp_path / "weights.json").write_text('{"version": 1, "linear": {"points": 1}}', encoding="utf-8")
    return Guide(rate, lowest_card, lambda state, _box: state.round, Traits, measure, tmp_path / "weights.json")


def first_choice(game, simulations):
    state = game.new_state(0)
    return state.action_name(ludarium.agent(f"search:{simulations}", game, 0).act(state.view())[0])


def test_with_a_heuristic_alone_it_starts_from_its_choice_and_improves_on_it(changed, bot):
    """The others always lay their lowest cards, which cancel. Any card but the 1 takes the prize."""
    game = changed(bot=bot)
    assert first_choice(game, 1) == "bid 1" != first_choice(game, 100)


def test_a_guide_limits_the_candidates_and_its_evaluation_decides(changed, bot, guide):
    game = changed(bot=bot, guide=guide)
    assert first_choice(game, 100) == "bid 2"
    guide.weights.write_text('{"version": 1, "linear": {"points": -1}}', encoding="utf-8")
    assert first_choice(game, 100) == "bid 1"


def test_a_final_looks_twice_as_far_and_keeps_to_the_budget(changed, bot, guide):
    def play(state, _box, actions, _constants, _stream):
        return actions[-1] if state.round else actions[0]

    def measure(state, _box, _constants, traits):
        """After one round, having laid the 2 looks a little worse. After two, far better."""
        traits[0].points = state.players[0].spent[2] * (-0.1 if state.round == 1 else 0)
        traits[0].points += 3 * (state.round == 2 and state.players[0].won.sum() > 0)
        return 2.0

    guide = dataclasses.replace(guide, measure=measure, play=play)
    assert first_choice(changed(bot=bot, guide=guide), 200) == "bid 1"
    game = changed(bot=bot, guide=dataclasses.replace(guide, final_spread=1))
    assert first_choice(game, 200) == "bid 2"
    for simulations in (30, 100, 110, 200):
        agent = ludarium.agent(f"search:{simulations}", game, 0)
        agent.act(game.new_state(0).view())
        assert agent.playouts <= simulations


def test_a_situation_is_played_once_and_never_illegally(changed, bot, guide):
    asked = []

    def play(state, _box, actions, _constants, _stream):
        asked.append(state.seat)
        return actions[0]

    game = changed(bot=bot, guide=dataclasses.replace(guide, play=play, situation=lambda state, _box: state.seat))
    first_choice(game, 100)
    assert asked == [1, 2]

    asked.clear()
    game = changed(bot=bot, guide=dataclasses.replace(guide, play=play, situation=lambda *_: 7))
    state = game.new_state(0)
    state._positions.records[0].players[2].spent[1] = True
    ludarium.agent("search:2", game, 0).act(state.view())
    assert asked == [1, 2]  # seat 2 cannot lay the 1 that seat 1 did


def test_an_arena_does_not_credit_stored_games_to_other_weights(changed, bot, guide):
    game = changed(bot=bot, guide=guide)
    before = enter("search:10", game, greedy=False, trust=False).id
    guide.weights.write_text('{"version": 1}', encoding="utf-8")
    assert enter("search:10", game, greedy=False, trust=False).id != before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "Expecting"),
        ("[]", "must hold a mapping"),
        ("{}", "version: must be"),
        ('{"version": 2}', "version 2"),
        ('{"version": 1, "linear": {"point": 1}}', "did you mean 'points'"),
        ('{"version": 1, "linear": {"points": NaN}}', "linear.points"),
        ('{"version": 1, "biases": [1, 2]}', "biases"),
    ],
)
def test_a_wrong_file_of_weights_is_explained(changed, bot, guide, text, message):
    guide.weights.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        ludarium.agent("search:10", changed(bot=bot, guide=guide))


def test_a_wrong_guide_is_explained(changed, bot, guide):
    class Whole(Record):
        points: int

    for parts, message in (
        ({"guide": guide}, "needs a heuristic"),
        ({"bot": bot, "guide": dataclasses.replace(guide, width=0)}, "above 0"),
        ({"bot": bot, "guide": dataclasses.replace(guide, traits=Whole)}, "only float fields"),
    ):
        with pytest.raises(ValueError, match=message):
            ludarium.agent("search:10", changed(**parts))
