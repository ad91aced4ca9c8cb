"""Aleph's action features say what their descriptions do."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import ludarium
from games.aleph.aleph_scene import LUNA, SOL, after, aleph, battle, choices, other_game, play, strike
from ludarium.games.aleph.analysis.odds import duel


def features(state, name):
    legal = state.view().action_features()
    row = legal.features[[state.action_name(int(action)) for action in legal.action].index(name)]
    return SimpleNamespace(**dict(zip(state.game.action_feature_names, row.tolist(), strict=True)))


def odds(attack, defence, life):
    """The mean damage and the chance to kill, over all 1,000 rolls."""
    damages = [
        min(life, max(0, (strike - parry) * attack // defence)) if strike > 1 and block < 8 else 0
        for strike, block, parry in itertools.product(range(1, 11), repeat=3)
    ]
    return np.mean(damages), damages.count(life) / 1000


@pytest.mark.parametrize("life", [1, 5, 13])
def test_an_attacks_odds_are_exact(life):
    attack = features(battle("sol: knight d4", f"luna: commander d5 {life}"), "attack d4 d5")
    damage, kill = odds(11, 3, life)
    assert (attack.damage * 2, attack.share / 4, attack.kill / 4) == pytest.approx((damage, damage / life, kill))
    assert (attack.target_attack, attack.target_holder, attack.holder, attack.unspent) == (9 / 8, 1, 0, 1)
    assert (attack.life, attack.attack, attack.defence, attack.move, attack.reach) == (1.5, 11 / 8, 1.5, 2, 0.5)


@pytest.mark.parametrize(("attack", "defence"), [(0, 1), (1, 3), (1, 9), (7, 49), (111, 1000), (999, 1000), (1000, 1)])
@pytest.mark.parametrize("life", [1, 3, 1000])
def test_odds_round_damage_down_as_the_rule_does(attack, defence, life):
    assert duel(attack, defence, life) == pytest.approx(odds(attack, defence, life))


def test_a_move_shows_the_attack_that_it_allows():
    state = battle("sol: knight d1, warrior d7, warrior a1", "luna: commander c5, archer e5")
    move, share = features(state, "move d1 d4"), odds(11, 2, 4)[0] / 4
    assert (move.share / 4, move.share_best / 4, move.share_here) == pytest.approx((share, share, 0))
    assert (move.target_attack, move.helpers, move.steps, move.steps_change) == (4 / 8, 1 / 2, 0, -3 / 4)
    assert features(state, "move d1 d3").share == 0
    assert features(state, "end").share_best / 4 == pytest.approx(share + odds(6, 2, 4)[0] / 4)


def test_a_figure_that_has_attacked_is_shown_no_other_attack():
    state = strike(battle("sol: knight d4", "luna: commander d5"), "attack d4 d5", 1)
    move = features(state, "move d4 c4")
    assert (move.unspent, move.share, move.share_here, features(state, "end").share_best) == (0, 0, 0, 0)


def test_a_threat_counts_the_enemies_that_could_strike_the_cell():
    state, threat = battle("sol: knight d1, warrior a1", "sol: commander h8, guardian d6"), 2 * odds(8, 3, 12)[0] / 12
    safe, hunted, watched = (features(state, f"move d1 {cell}") for cell in ("d2", "d3", "d5"))
    assert (safe.threat, safe.hunters, safe.ready, safe.enemy_distance) == (0, 0, 1, 1)
    assert (hunted.threat, hunted.threat_change, hunted.lured, hunted.watched) == pytest.approx([threat] * 3 + [0])
    assert (watched.watched, watched.hunters) == pytest.approx((threat, 0.5))
    engaged = features(battle("sol: knight d1, warrior c5", "sol: commander h8, guardian d6"), "move d1 d3")
    assert (engaged.threat, engaged.lured) == pytest.approx((threat, 0))


def test_steps_go_round_obstacles():
    state = battle("sol: warrior a1", "luna: commander a5", obstacles="a3 b3 c3")
    assert features(state, "move a1 a2").steps * 4 == 7


def test_on_the_largest_board_steps_and_threats_are_the_same_in_every_row():
    """The mage could strike the second cell but for the obstacle."""
    game = other_game(width=16, depth=8)

    def seen_from(row):
        state = battle(f"sol: warrior o{row}", f"luna: mage p{row + 5}", obstacles=f"o{row + 2}", game=game)
        moves = [features(state, f"move o{row} {cell}") for cell in (f"p{row + 1}", f"n{row + 1}", f"m{row}")]
        return [(move.steps * 4, move.hunters * 2, move.enemy_distance * 4) for move in moves]

    assert [seen_from(row) for row in range(1, 12)] == [[(3, 1, 4), (4, 0, 6), (6, 0, 8)]] * 11


def test_a_lone_figures_last_move_is_threatened_exactly_where_the_enemy_can_then_attack_it():
    rng, threatened = np.random.default_rng(0), []
    for army, kinds in aleph().components["armies"].items():
        for kind in list(kinds) * 3:
            cells = rng.permutation([f"{column}{row}" for column in "bcdefg" for row in range(2, 8)])
            state = battle(f"sol: warrior {cells[0]}", f"{army}: {kind} {cells[1]}", obstacles=" ".join(cells[2:8]))
            for cell in sorted(choices(state, f"move {cells[0]}"))[::3]:
                reply = play(state.copy(), f"move {cells[0]} {cell}")
                reply = play(reply, "end") if reply.seat == 0 else reply
                tries = [reply, *(play(reply.copy(), f"move {move}") for move in choices(reply, "move"))]
                attacked = any(one.seat == 1 and choices(one, "attack") for one in tries)
                threatened.append((features(state, f"move {cells[0]} {cell}").hunters > 0, attacked))
    assert all(foreseen for foreseen, attacked in threatened if attacked)
    # The features do not count a figure as blocking the way round itself.
    assert np.mean([foreseen == attacked for foreseen, attacked in threatened]) > 0.95


def test_the_set_up_shows_values_and_cells():
    assert (features(after(), "army luna").life, features(after(), "army luna").cost) == (13 / 8, 20 / 8)
    mage = features(after("army luna"), "recruit mage")
    assert (mage.attack, mage.reach, mage.cost) == (11 / 8, 1, 10 / 8)
    obstacle = features(after(*SOL, *LUNA[:6]), "obstacle d5")
    assert (obstacle.row, obstacle.off_centre) == (3 / 4, 1 / 4)
    deploy = features(after(*SOL, *LUNA, "deploy a1", defender=1), "deploy c2")
    assert (deploy.attack, deploy.friend_distance, deploy.row) == (11 / 8, 3 / 4, 1 / 4)


def test_a_batch_gives_each_row_the_features_of_its_own_state():
    states = [after(), after(*SOL[:2]), battle("sol: knight d4", "luna: commander d5")]
    batch = ludarium.batch(aleph(), 3)
    batch.reset(states=states)
    alone = np.concatenate([state.view().action_features().features for state in states])
    assert np.array_equal(batch.view().action_features().features, alone)
