"""Ways to look into a search. As a script, it searches games on random components where indexes are checked."""

import sys

import numpy as np

import ludarium
from contract.contract_tables import random_game
from ludarium.conformance.sample import Sample
from ludarium.conformance.twins import find_twins
from ludarium.core.jit import CHECKED


def deliberation(agent, state):
    """The choice, and the candidates' results: those show a leak that happens not to change the choice."""
    return agent.act(state.view()).item(), agent._buffers[0].race.sums.tobytes()


def twin_decisions(game, games):
    """Pairs that the deciding seat cannot tell apart: by their secrets, and by their future dice."""
    sample = Sample(game, games, seed=0)
    sample.play()
    pairs = [(twin.fork.truth, twin.state) for twin in find_twins(sample) if twin.seat == twin.state.seat]
    for number, state in enumerate(sample.positions(6)):
        pairs += [(state, state.copy(seed=number)), (state, state.determinize(state.seat, number))]
    return pairs


def search_some_decisions(game, searches):
    """Spread over a game of random moves. Returns the number of playouts."""
    agent, random, states = (
        ludarium.agent("search:2", game, 0),
        ludarium.agent("random", game, 0),
        [game.new_state(0)],
    )
    while not states[-1].is_over:
        states.append(states[-1].copy())
        states[-1].step(random.act(states[-1].view())[0])
    for index in np.linspace(0, len(states) - 2, searches).astype(int):
        assert agent.act(states[index].view()).item() in states[index].legal_actions()
    race = agent._buffers[0].race
    assert np.isfinite(race.sums).all() and np.isfinite(race.gaps).all()
    return agent.playouts


if __name__ == "__main__":
    assert CHECKED
    rng = np.random.default_rng(0)
    print(sum(search_some_decisions(random_game(sys.argv[1], rng), 5) for _ in range(3)))
