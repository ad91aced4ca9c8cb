"""`ludarium eval`."""

import argparse
import dataclasses
import json

import ludarium
from ludarium_training.arena import evaluate


def run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="ludarium eval")
    parser.add_argument("game")
    parser.add_argument("agent")
    parser.add_argument("--against", default="heuristic")
    parser.add_argument("--players", type=int)
    parser.add_argument("--variant")
    parser.add_argument("--components")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    for flag in ("--greedy", "--trust", "--json"):
        parser.add_argument(flag, action="store_true")
    args = parser.parse_args(argv)
    game = ludarium.game(args.game, num_players=args.players, variant=args.variant, components=args.components)
    result = evaluate(game, args.agent, args.against, args.games, args.seed, greedy=args.greedy, trust=args.trust)
    print(json.dumps(dataclasses.asdict(result)) if args.json else result)
    return 0
