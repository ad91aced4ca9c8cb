"""What the log and the board tell of the steps since a seat's last decision, and of the ending."""

import html
import random
import re

import numpy as np
import pytest

import ludarium
from contract.contract_tables import random_game
from games.alea.alea_scene import Scene as Alea
from games.aleph.aleph_scene import SOL, after, aleph, battle, play, strike
from games.cetatea.cetatea_scene import Scene as Cetatea
from ludarium.games.alea.rules.state import Card
from ludarium.games.alea.show.housing import housing
from ludarium.games.alea.show.text import tiles_of
from ludarium.render.pictures import scene_of
from ludarium.web.messages import Reader
from watched_games import every_game, random_replay, short_replay


def shown(state, seat=0, since=0):
    """The log's new lines, and all the words on the board."""
    message = Reader(state, seat, since).position(state, asking=state.seat == seat)
    board = "".join(panel["svg"] for panel in message["frame"]["panels"])
    words = " ".join(map(html.unescape, re.findall(r">([^<]*)</text>", board)))
    return [line["text"] for line in message["log"][message["fresh"] :]], words


@every_game
def test_a_twin_that_differs_only_in_secrets_is_told_and_drawn_alike(name):
    states = list(short_replay(name).states())[:-1]
    for number, state in enumerate(states[:: 1 + len(states) // 16]):
        seat = number % state.game.num_players
        twin = state.determinize(seat, number)
        for viewer in (seat, None):
            one, other = (Reader(each, viewer, 0).position(each, asking=each.seat == viewer) for each in (state, twin))
            assert one == other


@every_game
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))])
def test_a_game_with_any_components_is_told_from_any_step(name, seed):
    states = list(random_replay(random_game(name, np.random.default_rng(seed)), most=300).states())
    for step in {*range(1, len(states), 1 + len(states) // 12), len(states) - 1}:
        since = len(states[max(0, step - 9)].events(0))
        lines, _ = shown(states[step], 0, since)
        assert all(line and not line[0].islower() for line in lines)


@pytest.mark.parametrize(("name", "players"), [("cetatea", 2), ("cetatea", 3), ("aleph", 2)])
def test_a_small_table_is_told(name, players):
    *states, end = random_replay(ludarium.game(name, num_players=players, components="mini")).states()
    assert all(shown(state, state.seat)[1] for state in states)
    assert scene_of(end, 0).reason in shown(end)[1]


def test_an_outsiders_game_is_told_in_its_own_words_and_grouped():
    *_, end = random_replay(ludarium.game("auction:DEFINITION")).states()
    message = Reader(end, 0, 0).position(end)
    assert [line["text"] for line in message["log"]] == [event.text for event in end.events(0)]
    assert {line["text"][:9] for line in message["log"] if line["style"] == "heading"} == {"The prize"}
    assert f"the highest score, {max(end.scores)}." in message["frame"]["reason"]


def test_a_last_die_in_the_temple_stays_on_the_board():
    scene = Alea().fortuna(3, 3, 3).places(1, "2", "temple 2").places(2, "5", "castrum 5").rolls(0, "46")
    since = len(scene.state.events(0))
    lines, board = shown(scene.play("temple 10").state, 0, since)
    assert lines[0].startswith("You took the lead in the Temple, with 2 dice of sum 10.")
    assert lines[0].endswith("You drew Fortuna worth 3, 3")
    assert "P0 2 dice, sum 10: kept 3 3 P1 1 die, sum 2: kept 3" in board


def test_aleas_round_is_summed_up():
    scene = Alea(2).offer("province", "red 3", "blue 1").places(0, "555", "castrum 5-5-5")
    scene.places(0, "44", "castrum 4-4").rolls(1, "2").play("castrum 2", "province red 3", "province blue 1")
    lines, board = shown(scene.state)
    summary = lines[lines.index("Round 1 is over") + 1 :][:2]
    assert summary == [
        "You got province red 3, province blue 1, 1 token.",
        "P1 got 1 token. Only tokens for 2 in the Castrum.",
    ]
    assert "won 1 token" in board


def test_a_tie_break_is_explained():
    scene = Alea(2).owns(0, tokens=4, patricians=["red man 3"]).owns(1, tokens=5, patricians=["blue man 1"])
    reason = "A tie on 2 points goes to the highest value of patricians without a home: P0 has 3, P1 has 1."
    assert (scene_of(scene.ended(), 1).reason, scene.state.winners) == (reason, [0])


def test_the_board_says_who_lives_where_and_what_a_held_card_does():
    tiles = {"provinces": ["red 4", "red 1", "blue 2"], "patricians": ["red man 3", "red woman 2", "green man 3"]}
    scene = Alea().owns(0, **tiles, cards=["mandate_men"])
    own, others = (shown(scene.state, seat)[1] for seat in (0, 1))
    assert "1 red 3 red man 4 points 4 red 2 red woman 6 points 2 blue empty: 1 3 green man no home" in others
    assert "no home" not in own and "Mandate for men Your men may live in a province of any colour." in own


def test_the_housing_that_is_shown_scores_as_the_rules_do():
    rng, names = random.Random(0), [Alea().state.action_name(action) for action in range(Alea().game.num_actions)]
    provinces, patricians = ([n.partition(" ")[2] for n in names if n.startswith(w)] for w in ("province", "patrician"))
    for _ in range(150):
        cards = [name for name in ("colony", "colony", "mandate_men", "mandate_women") if rng.random() < 0.3]
        scene = Alea().owns(
            0, rng.sample(provinces, rng.randint(0, 7)), rng.sample(patricians, rng.randint(0, 14)), cards
        )
        tiles = tiles_of(scene.table.province_owners, 0), tiles_of(scene.table.patrician_owners, 0)
        homes, homeless = housing(scene.box, *tiles, [Card[name.upper()] for name in cards])
        points = scene.ended().breakdown(0)
        assert sum(home.points for home in homes) == points["provinces"] + points["patricians"]
        assert sum(one.value for one in homeless) == scene.players[0].housing.homeless_value


@pytest.mark.parametrize(
    ("holders", "cards", "tie", "line"),
    [
        (
            {},
            (3, 3),
            "You win",
            "You beat P1 in battle, 3 to 3, as a tie goes to the attacker at a free gate, and took",
        ),
        (
            {4: 2},
            (3, 3),
            "P2 wins",
            "P2 beat you in battle, 3 to 3, as a tie goes to the defender, and defended gate 4",
        ),
        ({4: 2}, (1, 6), "P2 wins", "You beat P2 in battle, 1 to 6, as the lowest card beats the highest, and took"),
    ],
)
def test_a_battle_says_who_wins_a_tie_and_then_who_won_what(holders, cards, tie, line):
    scene = Cetatea(pawns=[3], holders=holders).moves((0, 1), (1, 2)).play("march 1")
    assert f"{tie} a tie." in scene_of(scene.state, 0).hint
    since = len(scene.state.events(0))
    lines, board = shown(scene.play(*(f"card {card}" for card in cards)).state, 0, since)
    assert lines[0] == f"You laid battle card {cards[0]}, face down." and lines[1].startswith(line)
    assert f"{line.split()[0]} {'took' if 'took' in line else 'defended'} gate 4" in board


def test_a_die_duel_says_what_it_was_for():
    scene = Cetatea(pawns=[8], holders={9: 2}).dice(2, 5).moves((0, 1), (1, 2)).play("march 1")
    lines, board = shown(scene.state)
    assert "P2 beat you in a die duel for Roman Castrum (9), 5 to 2. Your pawn went back to square 6." in lines
    assert "P2 kept Roman Castrum (9)" in board


def test_a_traps_victims_show_what_they_carry():
    scene = Cetatea(pawns=[0, 12], traps={0: [1]}, carries={1: [30]}).moves((0, 1), (1, 2)).play("march 1")
    assert re.search("Trap P1 carries 30 .* P1 on 12,", shown(scene.state)[1])


def test_cetateas_round_is_summed_up_with_the_treasure_that_was_not_saved():
    scene = Cetatea(pawns=[1, 28], soldiers=[3]).moves((0, 1), (1, 1)).play("march 4")
    lines, board = shown(scene.state)
    assert lines[lines.index("Round 1 is over") + 1 :][:3] == [
        "You got Obelisk (2). Lost: treasure worth 5, as it was not saved in time.",
        "P1 got 8 for finishing first.",
        "P2 got no gate, objective or treasure.",
    ]
    assert "Treasure lost: you 5" in board


@pytest.mark.parametrize(
    ("rolls", "tag", "words"),
    [
        ((1,), "miss", ", but a roll of 1 misses."),
        ((7, 8), "block", ", which blocked with a roll of 8."),
        ((3, 2, 9), "no harm", ", rolling 3 against 9: no damage."),
        ((7, 5, 4), "-9", ", rolling 7 against 4: 9 damage, 5 life left."),
    ],
)
def test_an_attack_stays_on_the_board_with_its_outcome(rolls, tag, words):
    state = after(*SOL, *SOL[:4], "obstacle a6", "obstacle b6", "obstacle c6", defender=1)
    play(state, *(f"deploy {cell}" for cell in ("e2", "a1", "b1", "c1", "e7", "a8", "b8", "c8")))
    play(state, "move e2 e5", "end")
    since = len(state.events(0))
    lines, board = shown(strike(state, "attack e7 e5", *rolls), 0, since)
    assert lines == [f"P1's commander a attacked your commander A on e5{words}"]
    assert f" {tag} " in board


@pytest.mark.parametrize(
    ("variant", "reason"), [(None, "40 turns and still have figures, so it is a draw"), ("siege", "P1 holds the Aleph")]
)
def test_the_turn_limit_is_explained(variant, reason):
    state = battle("sol: commander a1", "sol: commander h8 1", seat=1, turn=79, game=aleph(variant))
    state.step("end")
    assert reason in scene_of(state, 0).reason and scene_of(state, 0).unit == "Life left"


def test_a_rout_is_explained():
    state = strike(battle("sol: commander a1", "sol: commander a2 1"), "attack a1 a2", 9, 1, 1)
    assert scene_of(state, 1).reason == "All of P1's figures have fallen."
