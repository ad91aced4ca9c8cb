"""The batch's speed on one core, as a multiple of PettingZoo's `connect_four_v3` in the same run.

    python benchmarks/batch_speed.py [GAME ...]

Both play uniformly random legal actions, and write an observation and a mask for every decision. Choosing the actions
is included in both. The repeats alternate, so that a change in the machine's load reaches both alike.
"""

import argparse
import platform
import statistics
import time

import numpy as np
import pettingzoo

import ludarium


def aec_decisions(env):
    """Plays one game at each call, and returns its number of decisions."""
    rng = np.random.default_rng(0)
    env.reset(seed=0)

    def play():
        decisions = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(int(legal[int(rng.random() * len(legal))]))
                decisions += 1
        return decisions

    return play


def batch_decisions(name, size=1024):
    batch = ludarium.batch(name, size, seed=0)
    agent = ludarium.agent("random", batch.game, seed=0)
    batch.reset()

    def play():
        batch.step(agent.act(batch.view()))
        return size

    for _ in range(500):  # compiles, and spreads the games over all their phases
        play()
    return play


def rate(play, seconds):
    decisions, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        decisions += play()
    return decisions / elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=["alea", "cetatea", "aleph"])
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.5, help="for one repeat of one measure")
    args = parser.parse_args()

    plays = {"connect_four_v3, AEC": aec_decisions(pettingzoo.make("aec", "classic/connect_four-v3"))}
    for name in args.games:
        plays[f"{name}, batch of 1,024"] = batch_decisions(name)
        plays[f"{name}, AEC"] = aec_decisions(ludarium.env(name))
    rates = np.array([[rate(play, args.seconds) for play in plays.values()] for _ in range(args.repeats)])

    print(f"{platform.platform()}, Python {platform.python_version()}")
    print("| measure | decisions a second | x connect_four_v3, median | lowest to highest |\n| --- | --- | --- | --- |")
    for name, column in zip(plays, rates.T, strict=True):
        ratios = column / rates[:, 0]
        spread = f"{ratios.min():.1f} to {ratios.max():.1f}"
        print(f"| {name} | {statistics.median(column):,.0f} | {statistics.median(ratios):.1f} | {spread} |")


if __name__ == "__main__":
    main()
