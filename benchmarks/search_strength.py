"""The strength and the cost of `search:100` and `search:1000`, against the heuristic at a game's default table.

    python benchmarks/search_strength.py alea --games 800

Both play the same deals. Games are stored as they finish, so the same command goes on after an interruption. The
game's entry in `search_strength.json` is then replaced, and the tables of `docs/search.md` are printed.
"""

import argparse
import json
import platform
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from pydantic import BaseModel

import ludarium
from ludarium.core.formats import read_stored
from ludarium.core.stream import derive
from ludarium_training.arena import evaluate, stored_games
from ludarium_training.arena.play.schedule import deal_seeds
from ludarium_training.arena.statistics.pooling import student_quantile
from ludarium_training.files import write_atomically
from markup import table

FORMAT, VERSION = "ludarium-search-strength", 1
RESULTS = Path(__file__).with_suffix(".json")
AGENTS = ("search:100", "search:1000")


class Stored(BaseModel):
    games: dict[str, dict]


def read(path):
    """The entries by game."""
    return read_stored(path, Stored, FORMAT, VERSION).games if path.exists() else {}


def results_by_deal(folder, agent, setting):
    """[deals, 2]: the agent's share of the win and its lead over the others' mean score, over each deal's rotations."""
    results = defaultdict(list)
    for played in stored_games(folder):
        if agent in played.seats:
            seat = played.seats.index(agent)
            lead = played.scores[seat] - np.delete(played.scores, seat).mean()
            results[played.seed].append(((seat in played.winners) / len(played.winners), lead))
    deals = deal_seeds(setting["seed"], range(setting["deals"])).tolist()
    return np.array([np.mean(results[deal], axis=0) for deal in deals])


def with_student_interval(name, values):
    margin = student_quantile(len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values))
    return {name: values.mean(), "interval": [values.mean() - margin, values.mean() + margin]}


def cost(game, name, against, games, seed):
    """CPU time, one decision at a time, beside that of `against` for the same decisions."""
    agent, other = ludarium.agent(name, game, seed), ludarium.agent(against, game, seed)
    for warming in (name, against):
        ludarium.agent(warming, game, seed).act(game.new_state(seed).view())
    seconds, peer_seconds, playouts = [], 0.0, []
    for number in range(games):
        state = game.new_state(derive(seed, "timing", number))
        while not state.is_over:
            view, began = state.view(), time.process_time()
            action = other.act(view)[0]
            if state.seat == number % game.num_players:
                between, before = time.process_time(), agent.playouts
                action = agent.act(view)[0]
                seconds.append(time.process_time() - between)
                playouts.append(agent.playouts - before)
                peer_seconds += between - began
            state.step(action)
    searched = 1000 * np.array(seconds)[np.array(playouts) > 0]
    return {
        "games": games,
        "seconds_a_game": sum(seconds) / games,
        "times_the_opponent": sum(seconds) / peer_seconds,
        "decisions_a_game": len(seconds) / games,
        "searches_a_game": len(searched) / games,
        "playouts_a_search": sum(playouts) / len(searched),
        "ms_a_search": {"mean": searched.mean(), "99%": np.quantile(searched, 0.99), "longest": searched.max()},
    }


def measure(game, args):
    folder, agents, results = Path(args.store) / game.id, {}, []
    for name in AGENTS:
        result = evaluate(
            game, name, args.against, args.games, args.seed, out=folder, workers=args.workers, progress=True
        )
        results.append(results_by_deal(folder, name, result.setting))
        agents[name] = {key: getattr(result, key) for key in ("games", "win_share", "interval", "draws", "mean_score")}
        agents[name]["cost"] = cost(game, name, args.against, args.timed, args.seed)
    shares, leads = (results[1] - results[0]).T
    return {
        "setting": result.setting | {"against": args.against, "machine": platform.machine()},
        "agents": agents,
        "difference": with_student_interval("win_share", shares),
        "lead_difference": with_student_interval("points", leads),
    }


def in_words(result, sign=""):
    """A share in percent, or points, with its interval."""
    value, scale = (result["points"], 1) if "points" in result else (result["win_share"], 100)
    return "{} ({} to {})".format(*(f"{scale * number:{sign}.1f}" for number in (value, *result["interval"])))


def tables(entries):
    strength, costs = [], []
    for name, entry in entries.items():
        players, agents = entry["setting"]["options"]["num_players"], entry["agents"]
        label = f"{name.removesuffix('-v0')}, {players}"
        row = [label, f"{agents[AGENTS[0]]['games']:,}", f"{100 / players:.1f}"]
        row += [in_words(agents[agent]) for agent in AGENTS]
        strength.append([*row, in_words(entry["difference"], "+"), in_words(entry["lead_difference"], "+")])
        for agent in AGENTS:
            spent = agents[agent]["cost"]
            row = [label, f"`{agent}`", f"{spent['searches_a_game']:.0f} of {spent['decisions_a_game']:.0f}"]
            row += [f"{spent['playouts_a_search']:.0f}", *(f"{ms:.1f}" for ms in spent["ms_a_search"].values())]
            costs.append([*row, f"{spent['seconds_a_game']:.2f}", f"{spent['times_the_opponent']:,.0f}"])
    first = ["table", "games each", "fair share", *(f"`{name}`" for name in AGENTS), "difference", "in points of lead"]
    second = ["table", "agent", "decisions searched", "playouts a search", "ms a search", "99% within", "longest"]
    return table(first, strength) + "\n\n" + table([*second, "seconds a game", "x heuristic"], costs)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=400, help="for each of the two agents")
    parser.add_argument("--against", default="heuristic")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timed", type=int, default=12, help="further games, in which each decision is timed")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--store", default="runs/search_strength", help="the folder for the games")
    parser.add_argument("--out", type=Path, default=RESULTS)
    args = parser.parse_args(argv)
    game = ludarium.game(args.game)
    if args.games <= game.num_players or args.timed < 1:
        parser.error("it takes at least two deals, and one timed game")
    read(args.out)  # a wrong file is refused before the games, not after
    entry = measure(game, args)
    entries = dict(sorted((read(args.out) | {game.id: entry}).items()))
    write_atomically(args.out, json.dumps({"format": FORMAT, "version": VERSION, "games": entries}, indent=1) + "\n")
    print(tables(entries))


if __name__ == "__main__":
    main()
