"""What a game is like when the heuristic plays every seat: its length, branching, secrets, seats and luck."""

import numpy as np

import ludarium
from ludarium.core.stream import derive
from ludarium_training import evaluate

from ..shared_deals import Slipping
from .playing import SEED, brief, deals, game_at, play, ratio, state_after

GAMES, WORLDS, SLIPS = 4000, 100, (0.1, 0.5, 1.0)


def worlds(state):
    """How many of `WORLDS` determinizations for the deciding seat differ in what some seat observes."""
    seats = range(state.game.num_players)
    drawn = (state.determinize(state.seat, seed) for seed in range(WORLDS))
    return len({b"".join(world.observe(seat).tobytes() for seat in seats) for world in drawn})


def secrets(game, starts, played, count):
    """At `count` decisions, drawn evenly from those of all the games."""
    rng, lengths = np.random.default_rng(SEED), np.array([len(actions) for actions in played.actions])
    numbers = rng.choice(len(lengths), count, p=lengths / lengths.sum())
    found = [worlds(state_after(game, starts[n], played.actions[n][: rng.integers(lengths[n])])) for n in numbers]
    return {"decisions": count, "with_secrets": ratio(np.array(found) > 1), "median_worlds": np.median(found)}


def same_winner(game, agent, starts, played, count):
    """How often a game ends as it did, if its second half is played again with other dice and draws."""
    halves = [
        state_after(game, starts[number], actions[: len(actions) // 2]).copy(derive(SEED, "again", number))
        for number, actions in enumerate(played.actions[:count])
    ]
    return ratio((play(game, agent, states=halves).shares * played.shares[:count]).sum(axis=1))


def measure(table, _work, games=GAMES):
    game, starts = game_at(table), deals(games)
    heuristic = ludarium.agent("heuristic", game, SEED)
    played = play(game, heuristic, deals=starts)
    lengths = [len(actions) for actions in played.actions]
    return {
        "games": games,
        "length": {"mean": np.mean(lengths), "range": np.quantile(lengths, (0.05, 0.95)).tolist()},
        "choices": {
            "mean": played.choices.mean(),
            "most": int(played.choices.max()),
            "forced": (played.choices == 1).mean(),
        },
        "secrets": secrets(game, starts, played, games // 8),
        "seats": [ratio(shares) for shares in played.shares.T],
        "shared_wins": ratio(played.shares.max(axis=1) < 1),
        "same_winner": same_winner(game, heuristic, starts, played, games // 2),
        "slipping": [brief(evaluate(game, Slipping(game, SEED, slip), games=games // 2, seed=SEED)) for slip in SLIPS],
    }
