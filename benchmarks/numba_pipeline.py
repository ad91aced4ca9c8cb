"""What `core/pipeline.py` buys: `python benchmarks/numba_pipeline.py [GAME ...]`.

Each game is compiled from an empty cache and then played, once with the pipeline and once with stock Numba. Times are
of the processor, not of the clock.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time

import ludarium

SIZE, STEPS = 1024, 200


def measure(name):
    """Seconds to compile a batch, its features and the heuristic; then to play with each."""
    start = time.process_time()
    batch = ludarium.batch(name, SIZE, seed=0)
    random, heuristic = (ludarium.agent(agent, batch.game, seed=0) for agent in ("random", "heuristic"))
    batch.reset()
    batch.step(heuristic.act(batch.view()))
    batch.view().action_features()
    random.act(batch.view())
    seconds = {"compiling": time.process_time() - start}
    for part, work, times in (
        ("random play", lambda: batch.step(random.act(batch.view())), 5 * STEPS),
        ("the heuristic", lambda: batch.step(heuristic.act(batch.view())), STEPS // 2),
        ("features", lambda: batch.view().action_features(), STEPS // 2),
    ):
        start = time.process_time()
        for _ in range(times):
            work()
        seconds[part] = time.process_time() - start
    return seconds


def measured_apart(name, *, stock):
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "LUDARIUM_STOCK_NUMBA": str(int(stock))}
        command = [sys.executable, __file__, name, "--here"]
        return json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["alea", "cetatea", "aleph"])
    parser.add_argument("--here", action="store_true", help="measure in this process, as it is set up")
    arguments = parser.parse_args()
    for name in arguments.games:
        if arguments.here:
            print(json.dumps(measure(name)))
            continue
        own, stock = measured_apart(name, stock=False), measured_apart(name, stock=True)
        for part in own:
            print(f"{name}, {part}: {own[part]:.1f} s; stock Numba takes {stock[part] / own[part]:.2f} times as long")


if __name__ == "__main__":
    main()
