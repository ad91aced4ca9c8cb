"""What the protocol for language models costs, and what asking its games at once saves. `costs` needs `tokenizers`.

python benchmarks/language_models.py costs
python benchmarks/language_models.py speed
"""

import argparse
import asyncio
import random
import time
import zlib

import numpy as np

import ludarium
from ludarium_training import evaluate

GAMES = ("alea", "cetatea", "aleph")
OPPONENTS = ("random", "heuristic")
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
LATENCY = 0.1


def questions(name, player, opponent, games):
    """The rules, and each prompt without them that a model would get if it chose as `player` does."""
    env, asked = ludarium.TextEnv(name), []
    own, other = (ludarium.agent(one, env.game, seed) for seed, one in enumerate((player, opponent)))
    for seed in range(games):
        env.reset(seed)
        state, seat = env.game.new_state(seed), seed % env.game.num_players
        while not state.is_over:
            if state.seat == seat and len(state.legal_actions()) > 1:
                asked.append(env.prompt(rules=False))
            move = state.action_name((own if state.seat == seat else other).act(state.view())[0])
            state.step(env.step(move))
    return env.rules, asked


def costs(games):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(TOKENIZER).compile()
    print("| game | against | calls a game | tokens a call | of them rules | tokens in all | interval's width |")
    for name in GAMES:
        for opponent in OPPONENTS:
            rules, asked = questions(name, "heuristic", opponent, games)
            fixed, *sizes = (len(encoding.ids) for encoding in tokenizer.encode_batch([rules, *asked]))
            low, high = evaluate(name, "heuristic", opponent, games).interval
            size, calls = fixed + np.mean(sizes), len(asked) / games
            cells = f"{calls:.0f} | {size:,.0f} | {fixed:,} | {size * len(asked) / 1e6:.1f} million"
            print(f"| {name} | {opponent} | {cells} | {100 * (high - low):.0f} |")
        calls = len(questions(name, "random", "random", games // 6)[1]) / (games // 6)
        print(f"  random moves against random take {calls:.0f} calls a game")


def any_move(prompt):
    moves = prompt.partition("## Legal moves\n\n")[2].partition("\n\n")[0].splitlines()
    return random.Random(zlib.crc32(prompt.encode())).choice(moves)


async def slow_async(prompt):
    await asyncio.sleep(LATENCY)
    return any_move(prompt)


def slow_plain(prompt):
    time.sleep(LATENCY)
    return any_move(prompt)


def times_as_fast(name, function, games):
    """As in series, where the calls alone take `LATENCY` each."""
    began = time.perf_counter()
    result = evaluate(name, f"text:__main__:{function}", games=games, concurrency=32)
    return result.agents[result.agent]["replies"]["total"] * LATENCY / (time.perf_counter() - began)


def speed(games):
    print("| times as fast as one call at a time | `async` | plain, with `--concurrency 32` |\n| --- | --- | --- |")
    for name in GAMES:
        evaluate(name, "text:__main__:any_move", games=1)  # compiles
        gains = (f"{times_as_fast(name, function, games):.1f}" for function in ("slow_async", "slow_plain"))
        print(f"| {name.title()} | {' | '.join(gains)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["costs", "speed"])
    parser.add_argument("--games", type=int, help="by default 60 for costs, and 30 for speed")
    args = parser.parse_args()
    if args.what == "costs":
        costs(args.games or 60)
    else:
        speed(args.games or 30)
