"""Writes the stored results into the docs: `python -m benchmarks.baselines.page`."""

import itertools
import string
from pathlib import Path

import numpy as np

from ludarium_training.arena.statistics.pooling import over_seeds

from ..markup import filled, table
from . import learning, plot, results
from .armies import described
from .facts import SLIPS, WORLDS
from .playing import DEFAULT_TABLES, TABLES
from .shipped import V0, V1, info_of

ROOT = Path(__file__).parents[2]
NUMBERS = {"2": "two", "3": "three", "4": "four", "5": "five", "6": "six"}


def title(name):
    game, players = name.split("-")
    return "Aleph" if game == "aleph" else f"{game.title()} for {NUMBERS[players]}"


def fair(name):
    return 1 / int(name.split("-")[1])


def share(result):
    return "{:.1f} ({:.1f} to {:.1f})".format(*(100 * end for end in (result["win_share"], *result["interval"])))


def estimate(pair, percent=True):
    if pair is None:
        return "none"
    value, error = (100 * number if percent else number for number in pair)
    digits = 1 if percent or value >= 3 else 2
    return f"{value:.{digits}f} ± {error:.{digits}f}"


def in_order(data):
    return [(name, data[name]) for name in TABLES if name in data]


def agents(data):
    rows = []
    for name, result in in_order(data):
        info = info_of(name, V0)
        against = "yes" if "heuristic" in info.trained_against else "no"
        rows.append([f"`{name}`", f"{info.steps / 1e6:.1f}", f"{info.cpu_seconds / 60:.0f}", against])
        rows[-1] += [share(result), f"{100 * fair(name):.1f}"]
    header = ["table", "million steps", "CPU-minutes", "trained against the heuristic", "win share, %", "fair share, %"]
    return table(header, rows)


def agents_v1(data):
    rows = []
    for name, result in in_order(data):
        info = info_of(name, V1)
        rows.append([f"`{name}`", f"{info.steps / 1e6:.0f}", f"{info.cpu_seconds / 60:.0f}"])
        rows[-1] += [*map(share, result["against"].values()), f"{100 * fair(name):.1f}"]
    against = ["against `heuristic`, %", "against `pretrained-v0`, %"]
    return table(["table", "million steps", "CPU-minutes", *against, "fair share, %"], rows)


def habits(result):
    columns = result["agents"]
    rows = [
        [cells[0][0], *(estimate(pair, label.endswith("%")) for label, pair in cells)]
        for cells in zip(*columns.values(), strict=True)
    ]
    return table(["", *(f"`{name}`" for name in columns)], rows)


def armies(result):
    favourite = result["favourite"]

    def named(army):
        return "random" if army == "random" else "the favourite" if army == favourite["army"] else described(army)

    rows = [
        [*(cell for army, leader in duel["sides"] for cell in (named(army), f"`{leader}`")), share(duel)]
        for duel in result["duels"]
    ]
    first = f"Its favourite army is {described(favourite['army'])}, in {estimate(favourite['share'])}% of its musters."
    return f"{first}\n\n{table(['army', 'led by', 'against the army', 'led by', 'win share, %'], rows)}"


def payoffs(result):
    musters, armies = result["musters"], result["armies"]
    cells, total = [[""] * len(armies) for _ in armies], sum(musters.values())
    for duel in result["duels"]:
        one, other = duel["sides"]
        cells[one][other], cells[other][one] = f"{100 * duel['win_share']:.0f}", f"{100 * (1 - duel['win_share']):.0f}"
    letters = string.ascii_uppercase[: len(armies)]
    rows = []
    for letter, entry, row in zip(letters, armies, cells, strict=True):
        chosen = 100 * musters.get(" ".join(entry["army"]), 0) / total
        rows.append([letter, described(entry["army"]), f"{chosen:.1f}", *row, share(entry["against_mix"])])
    reach = max(abs(end - duel["win_share"]) for duel in result["duels"] for end in duel["interval"])
    first = f"It mustered {len(musters)} different armies in {total:,} games."
    first += f" Each cell under a letter is good to {100 * reach:.1f} points or better."
    return f"{first}\n\n{table(['', 'army', 'musters, %', *letters, 'against its own mix'], rows)}"


def sizes(data):
    rows = []
    for name, facts in in_order(data):
        length, choices, secrets = facts["length"], facts["choices"], facts["secrets"]
        rows.append([title(name), "{:.0f} ({:.0f} to {:.0f})".format(length["mean"], *length["range"])])
        rows[-1] += [f"{choices['mean']:.1f}", choices["most"], f"{100 * choices['forced']:.0f}"]
        rows[-1] += [f"{100 * secrets['with_secrets'][0]:.0f}", f"{secrets['median_worlds']:.0f}"]
    header = ["table", "decisions", "choices", "most choices", "forced, %", "with secrets, %", f"worlds in {WORLDS}"]
    return table(header, rows)


def seats(data):
    most = max(len(facts["seats"]) for facts in data.values())
    rows = [
        [title(name), *map(estimate, facts["seats"]), *[""] * (most - len(facts["seats"]))]
        for name, facts in in_order(data)
    ]
    return table(["table", *(f"seat {seat}" for seat in range(most))], rows)


def luck(data):
    rows = [
        [title(name), f"{100 * fair(name):.1f}", estimate(facts["same_winner"]), *map(share, facts["slipping"])]
        for name, facts in in_order(data)
    ]
    return table(["table", "fair share", "same winner", *(f"{slip:.0%} random" for slip in SLIPS)], rows)


def runs_of(data, name, track):
    return [data[f"{name}.{track}.{seed}"] for seed in learning.SEEDS]


def pooled(evaluations):
    shares, intervals = ([one[key] for one in evaluations] for key in ("win_share", "interval"))
    mean, interval = over_seeds(shares, intervals, limits=(0, 1))
    return {"win_share": mean, "interval": interval}


def finals(data):
    rows = []
    for name in DEFAULT_TABLES:
        for track in learning.TRACKS:
            runs = runs_of(data, name, track)
            rows.append([title(name), f"`{track}`", f"{np.mean([run['cpu_seconds'] for run in runs]) / 60:.1f}"])
            rows[-1] += [share(pooled([run["against"][other] for run in runs])) for other in learning.OPPONENTS]
            rows[-1].append(", ".join(f"{100 * run['against']['heuristic']['win_share']:.1f}" for run in runs))
    opponents = [f"against `{other}`" for other in learning.OPPONENTS]
    return table(["table", "track", "CPU-minutes", *opponents, "each seed"], rows)


def headline(learned, strength):
    """For the README: the assisted baselines and the shipped agents, at the default tables."""
    rows = []
    for name in DEFAULT_TABLES:
        baseline = pooled([run["against"]["heuristic"] for run in runs_of(learned, name, "assisted")])
        rows.append([title(name), f"{100 * fair(name):.1f}", share(baseline), share(strength[name])])
    steps = np.mean([run["steps"] for run in learned.values()])
    trained = f"`ludarium train` for {steps / 1e6:.0f} million steps, mean of {len(learning.SEEDS)} seeds"
    return table(["game", "fair share", trained, "the shipped agent, `pretrained`"], rows)


def curves(data):
    def tracks(name):
        return {track: [run["curve"] for run in runs_of(data, name, track)] for track in learning.TRACKS}

    return plot.draw([(title(name), fair(name), tracks(name)) for name in DEFAULT_TABLES])


def exploiters(*versions):
    rows = []
    for name, (version, data) in itertools.product(TABLES, enumerate(versions)):
        if result := data.get(name):
            rows.append([title(name), f"v{version}", f"{100 * fair(name):.1f}", share(result)])
            rows[-1] += [f"{100 * result['lower_bound']:.1f}", share(result["control"]) if version else "not run"]
    return table(["table", "agent", "fair share", "the exploiter", "lower bound", "the control"], rows)


def protocol(data):
    opponents = next(iter(data.values()))["against"]
    rows = [
        [title(name), *map(share, result["against"].values()), f"{result['seconds'] / 60:.1f} on {result['cores']}"]
        for name, result in in_order(data)
    ]
    return table(["table", *(f"`{name}`" for name in opponents), "minutes, on cores"], rows)


SECTIONS = {"facts": (sizes, seats, luck), "learning": (finals,), "protocol": (protocol,)}
OTHER_PARTS = ("strength", "strength-v1", "exploiter", "exploiter-v1", "habits", "armies", "armies-v1")


def current(folder=results.PUBLISHED):
    """Path -> the text that it should hold. The baselines are shown only once all their runs are there."""
    stored = {part: results.read(folder, part) for part in (*SECTIONS, *OTHER_PARTS)}
    if set(stored["learning"]) != set(learning.JOBS):
        stored["learning"] = {}
    made = {make.__name__: make(stored[part]) for part, makers in SECTIONS.items() if stored[part] for make in makers}
    made["exploiters"] = exploiters(stored["exploiter"], stored["exploiter-v1"])
    shipped = {"agents": agents(stored["strength"]), "agents-v1": agents_v1(stored["strength-v1"])}
    pages = {"docs/benchmark.md": made, "checkpoints/README.md": shipped}
    if stored["learning"] and set(DEFAULT_TABLES) <= set(stored["strength"]):
        pages["README.md"] = {"strength": headline(stored["learning"], stored["strength"])}
    for name, result in stored["habits"].items():
        pages[f"docs/games/{name.split('-')[0]}.md"] = {"habits": habits(result)}
    for result in stored["armies"].values():
        pages.setdefault("docs/games/aleph.md", {})["armies"] = armies(result)
    for result in stored["armies-v1"].values():
        pages.setdefault("docs/games/aleph.md", {})["payoffs"] = payoffs(result)
    files = {ROOT / page: filled(ROOT / page, sections) for page, sections in pages.items()}
    return files | ({ROOT / "docs/images/baselines.svg": curves(stored["learning"])} if stored["learning"] else {})


def publish():
    for path, text in current().items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    publish()
