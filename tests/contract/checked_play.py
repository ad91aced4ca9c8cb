"""Plays games in a process where indexes are checked. `test_checked.py` runs it."""

import json
import sys

import numpy as np

import ludarium
from contract.contract_tables import random_game
from ludarium.core.jit import CHECKED


def trace(game, deal, actions, every):
    """All that the kernels give along a game. The costly ones are asked at every so many decisions."""
    state, bot, numbers = game.new_state(deal, record=True), ludarium.agent("heuristic", game, seed=0), []
    for decision, action in enumerate(actions):
        numbers += [state.seat, *state.legal_actions()]
        if decision % every == 0:
            seat, view = decision // every % game.num_players, state.view()
            guess = state.determinize(seat, decision)
            numbers += [*state.observe(seat), *view.action_features().features.ravel(), *guess.observe(state.seat)]
            assert bot.act(view).item() in state.legal_actions()
        state.step(action)
    numbers += [value for entry in state._positions.log(0) for value in entry]
    return [float(number) for number in (*numbers, *state.observe(0), *state.scores, *state.rewards)]


def play_to_the_end(game, games):
    """At random and by the heuristic, calling every entry point. Returns the number of decisions."""
    batch, rng = ludarium.batch(game, games), np.random.default_rng(0)
    random, heuristic = (ludarium.agent(name, game, seed=0) for name in ("random", "heuristic"))
    step, turn, decisions = batch.reset(deals=range(games)), 0, 0
    while step.active.any():
        assert turn < 100_000 and step.action_mask.any(axis=1)[step.active].all()
        view, actions = batch.view(), random.act(batch.view())
        guided = rng.random(games) < np.linspace(0, 1, games)
        actions[guided] = heuristic.act(batch.view(guided))
        for values in (view.observation, view.action_features().features, batch.observe(turn % game.num_players)):
            assert (abs(values) <= 10_000).all()
        if turn % 16 == 0:
            for guess in view.determinize(turn):
                guess.is_over or guess.step(guess.legal_actions()[-1])
        decisions, turn = decisions + int(step.active.sum()), turn + 1
        step = batch.step(actions)
    return decisions


def play_random_components(name, files):
    rng = np.random.default_rng(1)
    return [play_to_the_end(random_game(name, rng), 3) for _ in range(files)]


if __name__ == "__main__":
    assert CHECKED
    job = json.load(sys.stdin)
    if "files" in job:
        json.dump(play_random_components(**job), sys.stdout)
    else:
        traces = [trace(ludarium.game(job["name"], **options), *rest) for options, *rest in job["games"]]
        json.dump(traces, sys.stdout)
