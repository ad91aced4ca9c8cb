"""Tunes a heuristic's constants against itself, with CMA-ES, and writes them to the game's `bot.json`.

    python benchmarks/tune_heuristic.py alea --players 4 --stages 6

Each generation seats its candidates at random tables, so that one game scores several of them, and plays each table
in every rotation on one deal. After each stage, the new constants play one seat against those before it. They are kept
if they win more than the fair share, and tuning stops when a stage gains nothing significant twice running.

The shipped heuristics are frozen: other constants make another benchmark. This is for a new game or a new version.
"""

import argparse
import json
import time

import cma
import numpy as np

import ludarium
from ludarium.agents.bots import HeuristicAgent, frozen_constants
from ludarium.core.game import engine_of
from ludarium.core.stream import derive

BATCH = 512


def as_records(game, vectors):
    return np.ascontiguousarray(vectors, np.float32).reshape(-1).view(engine_of(game).definition.bot.record.DTYPE)


def play(game, vectors, tables, rng, shared=()):
    """Plays each table [tables, seats] of indexes into `vectors` in all rotations: (seatings, win shares, margins)."""
    players = game.num_players
    seatings = np.stack([np.roll(tables, shift, axis=1) for shift in range(players)], axis=1).reshape(-1, players)
    deals = np.repeat(rng.integers(2**63, size=len(tables)), players)
    bot = HeuristicAgent(game, int(rng.integers(2**63)), as_records(game, vectors))
    shares, margins = np.zeros(seatings.shape), np.zeros(seatings.shape)
    batch = ludarium.batch(game, BATCH)
    for first in range(0, len(deals), BATCH):
        part = slice(first, first + BATCH)
        count = len(deals[part])
        step = batch.reset(deals=deals[part])
        while len(rows := step.active.nonzero()[0]):
            actions = bot.act_as(batch.view(rows), seatings[first + rows, step.seat[rows]])
            for span in (game.action_layout[kind] for kind in shared):
                mask = step.action_mask[rows, span]
                luck = rng.random((BATCH, mask.shape[1]))[(first + rows) // players % BATCH]
                actions = np.where(mask.any(axis=1), span.start + (luck * mask).argmax(axis=1), actions)
            step = batch.step(actions, rows)
            shares[part] += step.win_shares[:count]
            margins[part] += step.rewards[:count]
    return seatings, shares, margins


def duel(game, new, old, games, rng, shared=()):
    """The win share of `new` against a table of `old`, and its standard error over deals."""
    players = game.num_players
    tables = np.tile([0] + [1] * (players - 1), (games // players, 1))
    seatings, shares, _ = play(game, np.stack([new, old]), tables, rng, shared)
    by_deal = shares[seatings == 0].reshape(-1, players).mean(axis=1)
    return by_deal.mean(), by_deal.std() / np.sqrt(len(by_deal))


def evolve(game, start, args, rng):
    """One stage. Returns the mean of its last few generations."""
    scale = np.maximum(np.abs(start), args.floor)
    options = {"popsize": args.population, "CMA_diagonal": True, "seed": int(rng.integers(1, 2**31)), "verbose": -9}
    strategy, means = cma.CMAEvolutionStrategy(np.zeros(len(start)), args.sigma, options), []
    for _ in range(args.generations):
        steps = strategy.ask()
        seats = np.concatenate([rng.permutation(len(steps)) for _ in range(args.games // len(steps) + 1)])
        tables = seats[: args.games // game.num_players * game.num_players].reshape(-1, game.num_players)
        seatings, shares, margins = play(game, start + scale * np.array(steps), tables, rng, args.shared)
        merit = np.bincount(seatings.ravel(), (shares + args.margin * margins).ravel()) / np.bincount(seatings.ravel())
        strategy.tell(steps, list(-merit))
        means.append(strategy.mean.copy())
    return start + scale * np.mean(means[-max(1, args.generations // 4) :], axis=0)


def save(game, vector, player_counts):
    bot, record = engine_of(game).definition.bot, as_records(game, vector)
    stored = json.loads(bot.constants.read_text(encoding="utf-8"))
    stored.pop("version", None)  # a file that names none has version 1
    values = {name: record[name][0].astype(float).round(4).tolist() for name in bot.record.MEANINGS}
    stored.update({str(players): values for players in player_counts})
    tables = (
        f' "{players}": {{\n' + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in table.items()) + "\n }"
        for players, table in stored.items()
    )
    bot.constants.write_text("{\n" + ",\n".join(tables) + "\n}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--players", type=int)
    parser.add_argument("--also", type=int, nargs="*", default=[], help="other player counts to give the result to")
    parser.add_argument("--stages", type=int, default=10, help="at most")
    parser.add_argument("--generations", type=int, default=12, help="in a stage")
    parser.add_argument("--population", type=int, default=64)
    parser.add_argument("--games", type=int, default=4096, help="in a generation")
    parser.add_argument("--duel", type=int, default=8000, help="games that judge a stage")
    parser.add_argument("--sigma", type=float, default=0.35, help="the first step, relative to each constant")
    parser.add_argument("--floor", type=float, default=0.1, help="smaller constants move as if they were this large")
    parser.add_argument("--margin", type=float, default=2.0, help="the margin reward's weight beside the win share")
    parser.add_argument(
        "--shared", nargs="*", default=[], help="kinds of action that the bot picks at random: alike in all rotations"
    )
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    game = ludarium.game(args.game, num_players=args.players, reward="margin")
    rng = np.random.default_rng(derive(args.seed, "tuning"))
    best, fair, idle = frozen_constants(game).view(np.float32).astype(float), 1 / game.num_players, 0
    for stage in range(1, args.stages + 1):
        candidate = evolve(game, best, args, rng)
        share, error = duel(game, candidate, best, args.duel, rng, args.shared)
        print(
            f"stage {stage}: {share:.3f} +/- {1.96 * error:.3f} (fair {fair:.3f}), {time.process_time():.0f} s",
            flush=True,
        )
        if share > fair:
            best = candidate
            save(game, best, [game.num_players, *args.also])
        idle = 0 if share - 1.96 * error > fair else idle + 1
        if idle == 2:
            break


if __name__ == "__main__":
    main()
