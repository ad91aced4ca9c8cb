"""The clauses that `State`, `Batch` and the AEC environment play one game."""

import contextlib
import io
import warnings

import numpy as np

from ludarium.adapters.aec import AecEnv
from ludarium.conformance.sample import Sample, require
from ludarium.core.batch import Batch


def batch(sample: Sample) -> int:
    """The same deals and actions give the same seats, observations, masks, action features and results."""
    playthroughs, cases = sample.playthroughs, 0
    games = Batch(sample.game, len(playthroughs), seed=0)
    step = games.reset(deals=[playthrough.deal for playthrough in playthroughs])
    for decision in range(max(len(playthrough.states) for playthrough in playthroughs)):
        actions, seat = np.zeros(len(playthroughs), np.int64), decision % len(sample.seats)
        by_seat, legal, points = games.observe(seat), games.view().action_features(), games.points()
        require(np.array_equal(games.view().legal()[:2], legal[:2]), "legal() and action_features() list other actions")
        require(np.array_equal(games.view().observation, step.observation), "the batch's view and its step differ")
        for row, playthrough in enumerate(playthroughs):
            if decision >= len(playthrough.states):
                continue
            state, cases = sample.look_at(playthrough, decision), cases + 1
            require((step.seat[row], step.done[row]) == (state.seat, state.is_over), "the batch's seat differs")
            require(np.array_equal(step.action_mask[row], state.action_mask()), "the batch's mask differs")
            require(np.array_equal(by_seat[row], state.observe(seat)), f"the batch's observe({seat}) differs")
            if state.is_over:
                result = step.scores[row].tolist(), step.rewards[row].tolist()
                require(result == (state.scores, state.rewards), "the batch's result differs")
                require(points[row].tolist() == state.scores, "the batch's points() differ from its scores")
                continue
            view, actions[row] = state.view(), playthrough.actions[decision]
            require(np.array_equal(step.observation[row], view.observation[0]), "the batch's observation differs")
            same = np.array_equal(legal.features[legal.row == row], view.action_features().features)
            require(same, "the batch's action features differ")
        step = games.step(actions)
    return cases


def aec(sample: Sample) -> int:
    """The AEC environment shows what the state does, and pays every agent once, at the end."""
    env, cases = AecEnv(sample.game, render_mode="ansi"), 0
    for playthrough in sample.playthroughs:
        env.reset(seed=playthrough.deal)
        for decision, action in enumerate(playthrough.actions):
            state, cases = sample.look_at(playthrough, decision), cases + 1
            seen, *rest = env.last()
            require(env.agent_selection == f"player_{state.seat}", "the env selects another agent")
            require(rest == [0, False, False, {}], f"before the end, last() gives {rest}")
            require(np.array_equal(seen["observation"], state.observe(state.seat)), "the env's observation differs")
            require(np.array_equal(seen["action_mask"], state.action_mask()), "the env's mask differs")
            env.step(action)
        end, paid = sample.look_at(playthrough, len(playthrough.actions)), {}
        require(env.render() == end.describe(), "the env's text differs")
        require(np.array_equal(env.state(), np.concatenate([end.observe(s) for s in sample.seats])), "state() differs")
        for name in env.agent_iter(len(sample.seats) + 1):
            require(name not in paid, f"{name} is selected twice after the end")
            paid[name] = env.last()[1:]
            env.step(None)
        due = {f"player_{s}": (end.rewards[s], True, False, {"score": end.scores[s]}) for s in sample.seats}
        require(paid == due and not env.agents, f"at the end, last() gives {paid}, where {due} is due")
    return cases


def pettingzoo(sample: Sample) -> int:
    """PettingZoo's own `api_test` and `seed_test` pass."""
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")  # they advise against dict observations, which masks need
        from pettingzoo.test import api_test, seed_test

        env = AecEnv(sample.game, render_mode="ansi")
        for number, name in enumerate(env.possible_agents):
            env.action_space(name).seed(number)
        api_test(env, num_cycles=len(sample.playthroughs[0].actions))
        seed_test(lambda: AecEnv(sample.game), num_cycles=25)
    return 2
