"""The action features, the Card Game's equilibrium and the heuristic."""

from collections import Counter

import numpy as np
import pytest

import ludarium
from games.cetatea.cetatea_scene import Scene, cetatea, changed
from ludarium.games.cetatea.analysis.equilibrium import attack_odds, new_card_game, solve
from ludarium.games.cetatea.bot.cards import edge, hand_number
from ludarium.games.cetatea.rules.conflicts import attacker_wins


def choices(scene, count=1):
    agent = ludarium.agent("heuristic", scene.game, 0)
    return Counter(scene.state.action_name(agent.act(scene.state.view())[0]) for _ in range(count))


def choice(scene):
    return next(iter(choices(scene)))


def test_features_follow_a_march_through_the_known_moves():
    features = Scene(soldiers=[3], carries={0: [30]}).moves((0, 1), (0, 2)).features()
    assert [name for name, values in features.items() if values["saved"]] == ["march 4"]
    assert [8 * features["march 4"][name] for name in ("found", "load", "saved", "points")] == [5, 35, 35, 0]
    assert 8 * features["march 13"]["gathered"] == 35  # by way of 3, to 4
    assert features["march 2"]["own_moves"] == 1 / 2


def test_features_leave_out_moves_after_the_rounds_end():
    features = Scene(pawns=[0, 28], soldiers=[3], carries={0: [30]}).moves((0, 1), (1, 1), (0, 2)).features()
    assert not any(values["saved"] or values["haul"] or values["moves_left"] for values in features.values())


def test_features_show_threats_and_fights():
    scene = Scene(soldiers=[3, 15, 2], carries={0: [19], 2: [8]}, traps={1: [2, 4, 6]})
    features = scene.moves((0, 1), (1, 2)).features()
    assert [name for name, values in features.items() if values["exposed"]] == [
        "march 2",
        "march 9",
        "march 13",
        "march 24",
    ]
    assert features["march 2"]["odds"] == pytest.approx(1 / 3)
    assert (8 * features["march 2"]["rival_load"], 8 * features["march 2"]["load"]) == (10, 30)
    assert features["march 13"]["load_trapped"] == pytest.approx(20 / 8 * 3 / 12)


def test_the_rollout_lets_an_opponent_save_what_is_not_taken_from_it():
    scene = Scene(soldiers=[15, 16], carries={1: [30]}, hands={0: [5], 1: [2]}).moves((0, 1), (1, 1))
    features = scene.features()
    assert [8 * features["march 14"][name] for name in ("then_points", "others_then_points")] == [0, 30 / 2]
    assert [8 * features["march 16"][name] for name in ("then_points", "others_then_points")] == [3, 0]
    assert features["march 16"]["then_slow"] > features["march 14"]["then_slow"] > 0


def test_the_rollout_weighs_a_card_game_by_its_odds():
    features = Scene(soldiers=[15, 16]).moves((0, 1)).features()["march 16"]
    assert [8 * features["then_points"], 8 * features["others_then_points"]] == pytest.approx([3 / 3, 3 * 2 / 3 / 2])


def test_the_rollout_of_a_trap_has_the_victim_lose_its_load():
    scene = Scene(soldiers=[0, 16], carries={1: [30]}, traps={0: [1]}).moves((0, 1), (1, 1)).play("march 1")
    saved = {name: 16 * values["others_then_points"] for name, values in scene.features().items()}
    assert list(saved.values()) == [0, 30, 30]  # on seat 1, on seat 2, and passing


def test_features_of_cards():
    features = Scene(holders={4: 1}).moves((0, 4)).play("march 14").features()
    one, *middle, six = (values["mix"] for values in features.values())
    assert [one, sum(middle), six] == pytest.approx([1 / 3] * 3)
    assert max(values["odds"] for values in features.values()) == pytest.approx(1 / 3)
    assert [6 * values["beats"] for values in features.values()] == pytest.approx([1, 1, 2, 3, 4, 4])
    assert (8 * features["card 1"]["points"], features["card 1"]["holder"]) == (15, -1)


@pytest.mark.parametrize("cards", [2, 3, 6, 12])
def test_no_card_gains_against_the_equilibrium(cards):
    box = ludarium.game("cetatea", components=changed(battle_cards=list(range(cards))))._engine.boxes[0]
    rng = np.random.default_rng(cards)
    for trial in range(60):
        game, tie = new_card_game(), bool(trial % 2)
        sides = game.attacker, game.defender
        for side in sides:
            side.hand = rng.integers(1, 1 << cards)
        game.bonus[:] = rng.normal(size=(12, 12)) * rng.choice([0, 0.2, 30])
        solve(box, game, tie)
        wins = np.array([[attacker_wins(box, a, d, tie) for d in range(cards)] for a in range(cards)], float)
        attack, defence = (side.mix[:cards] for side in sides)
        assert game.odds == pytest.approx(attack @ wins @ defence, abs=1e-5)
        matrix = wins + game.bonus[:cards, :cards]
        for side, mix, payoffs in zip(sides, (attack, defence), (matrix @ defence, -attack @ matrix), strict=True):
            held = side.hand >> np.arange(cards) & 1 == 1
            assert mix[held].sum() == pytest.approx(1) and not mix[~held].any()
            assert payoffs[held].max() == pytest.approx(payoffs @ mix, abs=1e-4)


@pytest.mark.parametrize("cards", [2, 3, 4, 6, 12])
def test_the_odds_of_one_card_game_are_those_of_its_equilibrium(cards):
    box = ludarium.game("cetatea", components=changed(battle_cards=list(range(cards))))._engine.boxes[0]
    hands = np.random.default_rng(cards).integers(1, 1 << cards, (200, 2))
    for attack, defence in np.unique(hands, axis=0).tolist():
        game = new_card_game()
        game.attacker.hand, game.defender.hand = attack, defence
        solve(box, game, False)
        assert attack_odds(box, attack, defence) == pytest.approx(game.odds, abs=1e-6)


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.parametrize("cards", [5, 6, 9, 12])
def test_in_any_set_the_two_highest_cards_have_an_edge_on_two_middling_ones(players, cards):
    box = ludarium.game(
        "cetatea", num_players=players, components=changed(battle_cards=list(range(cards)))
    )._engine.boxes[0]
    high, middling = hand_number(box, 0b11 << cards - 2), hand_number(box, 0b110 << max(0, cards - 6))
    assert edge(box, high, middling) == -edge(box, middling, high) > 0.5 / (players - 1)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "cards"), [(2, 6), (3, 4)])
def test_a_player_who_knows_the_mix_gains_next_to_nothing_in_a_series_of_card_games(players, cards):
    import cetatea_cards

    shares = cetatea_cards.exploit_model(players, cards)
    assert 0.49 < shares["the heuristic's mix"] < 0.52 < 0.57 < shares["uniform cards"]


def test_for_a_high_stake_the_heuristic_mixes_like_rock_paper_scissors():
    scene = Scene(pawns=[0, 0, 20], soldiers=[15, 16], carries={1: [19, 30]}, rounds=1)
    laid = choices(scene.moves((0, 1), (0, 1), (1, 1)).play("march 16"), 600)
    assert 150 < laid["card 1"] < 250 and 150 < laid["card 6"] < 250
    answered = choices(scene.play("card 6"), 600)
    assert 150 < answered["card 1"] < 250 and 150 < answered["card 6"] < 250


def test_for_a_low_stake_the_heuristic_spends_a_weak_card():
    scene = Scene(soldiers=[0, 1], hands={0: [2, 5, 6], 1: [5, 6]}).moves((0, 1)).play("march 1")
    assert choices(scene, 100).most_common(1)[0][0] == "card 2"


def test_the_heuristic_looks_ahead_to_its_own_and_to_others_moves():
    def before_the_end(*moves):
        scene = Scene(pawns=[0, 0, 28], soldiers=[17, 8], carries={0: [30]}, rounds=1)
        return choice(scene.moves((0, 1), *moves, (2, 1)))

    assert before_the_end((0, 1)) == "march 16"
    assert before_the_end((0, 3)) in ("march 7", "march 18")
    assert before_the_end((1, 1), (0, 3)) == "march 18"  # the other soldier reaches 7 with one step
    assert before_the_end((1, 5), (0, 3)) == "march 7"  # and 18 with five


def test_the_heuristic_traps_the_carrier_and_retakes_a_gate_at_the_end():
    scene = Scene(soldiers=[0, 20, 16], carries={2: [30]}, traps={0: [1]}).moves((0, 1)).play("march 1")
    assert choice(scene) == "trap player 2"
    scene = Scene(pawns=[0, 20, 21], holders={4: 1}, seals={1: [4]}, rounds=1).moves((0, 4))
    assert choice(scene.play("march 14", "card 4", "card 3")) == "retake"


@pytest.mark.parametrize(("players", "games", "floor"), [(2, 60, 0.9), (3, 300, 0.9), (6, 120, 0.5)])
def test_the_heuristic_beats_random_players(players, games, floor):
    game = cetatea(players)
    batch, seats, won = ludarium.batch(game, games), np.arange(games) % players, 0
    heuristic, random = ludarium.agent("heuristic", game, 0), ludarium.agent("random", game, 0)
    step = batch.reset(deals=range(games))
    while step.active.any():
        actions, rows = random.act(batch.view()), step.seat == seats
        actions[rows] = heuristic.act(batch.view(rows))
        step = batch.step(actions)
        won += step.win_shares[np.arange(games), seats].sum()
    assert won / games >= floor
