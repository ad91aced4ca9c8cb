"""The work of one decision is bounded on any board, and ordinary boards stay far below the bound."""

from functools import cache

import numpy as np
import pytest

import ludarium
from games.cetatea.cetatea_components import random_components
from games.cetatea.cetatea_scene import Scene, cetatea, changed
from ludarium.agents.bots import frozen_constants
from ludarium.core.game import engine_of, positions_of
from ludarium.core.jit import entry
from ludarium.core.record import zeros
from ludarium.games.cetatea.analysis.effort import MAX_WORK
from ludarium.games.cetatea.analysis.forecast import foresee, new_forecast
from ludarium.games.cetatea.bot.heuristic import new_ratings, rate_actions
from ludarium.games.cetatea.bot.lookahead import DEPTH
from ludarium.games.cetatea.features.fill import describe_rollout, describe_rollouts
from ludarium.games.cetatea.features.record import Features
from ludarium.games.cetatea.features.rollout import new_planning
from ludarium.games.cetatea.rules.state import Phase

NO_LIMIT = 10**9


def ring_of_stars(size):
    """A march may end anywhere, and nearly everywhere on a treasure."""
    places = list(range(size))
    treasures = {place: place % 30 + 1 for place in places[2:]}
    ring = {"start": 0, "exit": 1, "roads": [[*places, 0]], "stars": places, "treasures": treasures}
    return {"main_cards": list(range(1, 13)), "time_map": ring}


def count_work(states, boxes, actions, constants, limit, features):
    """That of the features, and that of the heuristic."""
    state, box, forecast, ratings = states[0], boxes[0], new_forecast(), new_ratings()
    foresee(state, box, state.seat, forecast)
    of_features = describe_rollouts(state, box, forecast, actions, limit, features)
    if state.phase != Phase.MARCH and state.phase != Phase.TRAP:
        return of_features, 0
    return of_features, rate_actions(state, box, actions, constants[0], state.seat, limit, ratings)


@cache
def compiled_count():
    return entry(count_work)


def work(state, limit, count=count_work):
    actions = np.array(state.legal_actions())
    constants, features = frozen_constants(state.game), zeros(Features, len(actions))
    return np.array(
        count(positions_of(state).records, engine_of(state.game).boxes, actions, constants, limit, features)
    )


def decisions(game, count):
    """Those of random games."""
    rng, state = np.random.default_rng(0), game.new_state(0)
    for number in range(count):
        yield state
        state.step(int(rng.choice(state.legal_actions())))
        if state.is_over:
            state = game.new_state(number)


def test_a_lower_limit_means_less_work_and_no_secret_changes_how_much():
    scene = Scene(traps={0: [4], 1: [1, 2], 2: [6]}, **ring_of_stars(4)).moves((0, 1), (1, 2), (1, 2), (1, 2))
    assert (2 * work(scene.state, 100) < work(scene.state, NO_LIMIT)).all()
    twins = [scene.state.determinize(0, seed) for seed in range(3)]
    assert len({tuple(work(state, 1000)) for state in (scene.state, *twins)}) == 1


def test_on_a_ring_of_64_stars_all_marches_are_described_as_if_nobody_planned_a_later_one():
    scene = Scene(6, **ring_of_stars(64)).moves((0, 1), *[(1, 1), (2, 2)] * 3)
    _, actions, features = scene.state.view().action_features()
    forecast, column = new_forecast(), scene.game.action_feature_names.index("others_then_slow")
    foresee(scene.table, scene.box, 0, forecast)
    for index in (0, -1):
        expected = zeros(Features)[0]
        describe_rollout(scene.table, scene.box, forecast, new_planning(), actions[index], expected)
        assert features[index, column] == pytest.approx(expected.others_then_slow)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 6])
def test_on_a_ring_of_64_stars_the_work_is_bounded(players):
    game = ludarium.game("cetatea", num_players=players, components=changed(**ring_of_stars(64)))
    most = np.max([work(state, MAX_WORK, compiled_count()) for state in decisions(game, 40)], axis=0)
    assert (most > MAX_WORK / DEPTH).all() and (most < 2 * MAX_WORK).all()


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 6])
def test_ordinary_boards_would_not_notice_a_far_lower_limit(players):
    rng, games = np.random.default_rng(players), [(cetatea(players), 2000, MAX_WORK // 50)]
    while len(games) < 30:
        components = random_components(rng, players)
        try:
            game = ludarium.game("cetatea", num_players=players, components=components)
        except ValueError:
            continue
        if len(components["time_map"]["stars"]) <= 8:
            games.append((game, 100, MAX_WORK // 3))
    for game, count, limit in games:
        for state in decisions(game, count):
            assert (work(state, limit, compiled_count()) == work(state, NO_LIMIT, compiled_count())).all()
