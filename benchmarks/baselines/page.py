"""Writes the stored results into the docs: `python -m benchmarks.baselines.page`."""

import itertools
import string
from pathlib import Path

from ..markup import filled, table
from . import extras, learning, methods, results, tuning
from .armies import described
from .cells import estimate, fair, in_order, share, title
from .facts import SLIPS, WORLDS
from .playing import DEFAULT_TABLES, TABLES
from .shipped import V0, info_of, lineage

ROOT = Path(__file__).parents[2]
CURVES = results.PUBLISHED / "curves.csv"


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
        costs = [(f"{run.steps / 1e6:.0f}", f"{run.cpu_seconds / 60:.0f}") for run in lineage(name)]
        rows.append([f"`{name}`", *map(" + ".join, zip(*costs, strict=True))])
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
    last = f"Made to muster six warriors against the heuristic, its win share in {result['warriors']['games']:,} games"
    last += f" is {share(result['warriors'])}."
    return f"{first}\n\n{table(['', 'army', 'musters, %', *letters, 'against its own mix'], rows)}\n\n{last}"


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


SECTIONS = {
    "facts": (sizes, seats, luck),
    "tuning": (methods.tuned,),
    "learning": (methods.finals,),
    "extras": (methods.additions,),
    "protocol": (protocol,),
}
OTHER_PARTS = ("strength", "strength-v1", "exploiter", "exploiter-v1", "habits", "armies", "armies-v1")


def current(folder=results.PUBLISHED):
    """Path -> the text that it should hold. A table of training runs is shown only once all of them are there."""
    stored = {part: results.read(folder, part) for part in (*SECTIONS, *OTHER_PARTS)}
    for part, jobs in {"tuning": tuning.JOBS, "learning": learning.JOBS, "extras": extras.JOBS}.items():
        if not stored[part].keys() >= set(jobs):
            stored[part] = {}
    made = {make.__name__: make(stored[part]) for part, makers in SECTIONS.items() if stored[part] for make in makers}
    made["exploiters"] = exploiters(stored["exploiter"], stored["exploiter-v1"])
    shipped = {"agents": agents(stored["strength"]), "agents-v1": agents_v1(stored["strength-v1"])}
    pages, files = {"docs/benchmark.md": made, "checkpoints/README.md": shipped}, {}
    if learned := stored["learning"]:
        files = {ROOT / "docs/images/baselines.svg": methods.plot(learned), CURVES: methods.curves(learned)}
    if learned and set(DEFAULT_TABLES) <= stored["strength"].keys() & stored["strength-v1"].keys():
        pages["README.md"] = {"strength": methods.headline(learned, stored["strength"], stored["strength-v1"])}
    for name, result in stored["habits"].items():
        pages[f"docs/games/{name.split('-')[0]}.md"] = {"habits": habits(result)}
    for result in stored["armies"].values():
        pages.setdefault("docs/games/aleph.md", {})["armies"] = armies(result)
    for result in stored["armies-v1"].values():
        pages.setdefault("docs/games/aleph.md", {})["payoffs"] = payoffs(result)
    return files | {ROOT / page: filled(ROOT / page, sections) for page, sections in pages.items()}


def publish():
    for path, text in current().items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    publish()
