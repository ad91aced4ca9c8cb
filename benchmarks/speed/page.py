"""Fills in the speeds in docs/speed.md and the README, and draws the plot: `python -m benchmarks.speed.page`."""

import itertools
from statistics import median

from ..markup import filled, table
from . import plot, results
from .parts import ROLLOUTS, UNIT
from .worker import ROOT

README, PAGE, PLOT = ROOT / "README.md", ROOT / "docs/speed.md", ROOT / "docs/images/speed.svg"
BATCH = "batch of 1,024"
PATHS = {
    "random": "random play",
    "features": "`action_features()`",
    "heuristic": "the heuristic in every seat",
    "vector": "the default vector env",
}
BUSY = 0.2  # cores


def number(value):
    """To two or three digits."""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 99.95 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def spread(values, unit=""):
    return f"{number(median(values))}{unit} ({number(min(values))} to {number(max(values))})"


def ratios(ours, theirs, factor=1):
    """Each within one repeat."""
    return [factor * one / other for one, other in zip(ours, theirs, strict=True)]


def compared(data):
    """(library, game, path, facts, rates): our batch and AEC loop, the yardstick, and each peer's fastest path."""
    rows = []
    for (library, game), group in itertools.groupby(data, lambda key: key.split("/")[:2]):
        keys = [key for key in group if "rates" in data[key] and key != ROLLOUTS]
        facts = next((data[key] for key in keys if data[key].get("length")), {})
        if library == "Ludarium":
            keys, game = [f"{library}/{game}/{path}" for path in (BATCH, "AEC")], game.title()
        elif keys:
            best = max(keys, key=lambda key: median(data[key]["rates"]))
            keys = [key for key in keys if key in (best, UNIT)]
        rows += [(library, game, key.split("/")[2], facts or data[key], data[key]["rates"]) for key in keys]
    return rows


def throughput(data):
    rows = []
    for library, game, path, facts, rates in compared(data):
        sizes = facts["observation"], facts["actions"], f"{facts['length']:.0f}" if facts["length"] else "unknown"
        speeds = number(median(rates)), spread(ratios(rates, data[UNIT]["rates"]))
        rows.append((f"{library} {facts['version']}", game, path, *sizes, *speeds))
    header = "library", "game", "path", "observation", "actions", "length", "decisions a second", "x PettingZoo"
    failed = [f"- {key} could not be run: `{row['error']}`" for key, row in data.items() if "error" in row]
    return "\n\n".join(filter(None, [table(header, rows), "\n".join(failed)]))


def our_rates(data):
    games = dict.fromkeys(key.split("/")[1] for key in data if key.startswith("Ludarium/"))
    for game in games:
        yield game.title(), lambda path, game=game: data[f"Ludarium/{game}/{path}"]["rates"]


def headline(data, by_path):
    """For the README: our rates, and each peer's fastest path for two of its games."""
    rows = []
    for game, of in our_rates(data):
        batch, aec = of(BATCH), of("AEC")
        bot, vector = (by_path[game.lower()][path]["checkout"] for path in ("heuristic", "vector"))
        rows.append((game, *(number(median(rates)) for rates in (batch, bot, vector, aec))))
    batched = "random play", "the heuristic in every seat", "your steps against the heuristic, in Gymnasium"
    parts = [table(("game", *batched, "one game at random, in PettingZoo"), rows)]
    fastest = {}
    for library, game, _, _, rates in compared(data):
        if game in ("connect four", "backgammon"):
            peers = fastest.setdefault(game, {})
            peers[library] = max(median(rates), peers.get(library, 0))
    lines = [
        f"- {game}: " + ", ".join(f"{library} {number(rate)}" for library, rate in peers.items())
        for game, peers in fastest.items()
    ]
    return "\n\n".join([*parts, "For scale, other libraries' games in the same measurement:", "\n".join(lines)])


def limit(data):
    rows = []
    for game, of in our_rates(data):
        times = (number(1e9 / median(of(path))) for path in (BATCH, "buffers"))
        rows.append((game, *times, spread(ratios(of(BATCH), of("buffers"), 100), "%")))
    return table(("game", "ns a decision", "ns to write alone", "the batch reaches"), rows)


def vector(data):
    rows = [
        (game, *(spread(ratios(of(f"vector, {mode}"), of(BATCH)), " x") for mode in ("next-step", "same-step")))
        for game, of in our_rates(data)
    ]
    return table(("game", "next-step", "same-step"), rows)


def primitives(data):
    rows = []
    for game, of in data.items():
        steps = [1 / (1 / plain - 1 / choosing) for plain, choosing in zip(of["plain"], of["choosing"], strict=True)]
        costs = (spread(ratios(steps, of[key])) for key in ("exact", "determinized", "scattered"))
        kept = (spread(ratios(of[key], of["plain"], 100), "%") for key in ("memory", "boards"))
        rows.append((game.title(), *costs, *kept, f"{of['seconds']:.1f} s"))
    copies = "exact copies", "determinized", "determinized, into scattered rows"
    return table(("game", *copies, "with events", "with 200 boards", "making those"), rows)


def playouts(data):
    theirs = data[ROLLOUTS].get("rates")
    rows = [
        (game, number(median(of("playouts"))), spread(ratios(of("playouts"), theirs)) if theirs else "not run")
        for game, of in our_rates(data)
    ]
    rows += [("OpenSpiel's backgammon", number(median(theirs)), 1)] if theirs else []
    return table(("game", "decisions a second", "x OpenSpiel"), rows)


def paths(data):
    rows = [
        (label, game.title(), number(median(row["checkout"])), spread(ratios(row["checkout"], row["against"]), " x"))
        for path, label in PATHS.items()
        for game, row in ((game, by_path[path]) for game, by_path in data.items())
    ]
    return table(("path", "game", "decisions a second", "beside the other commit"), rows)


def threads(data):
    rows = [
        (
            PATHS[row["path"]],
            row["game"].title(),
            f"{row['size']:,}",
            spread(ratios(row["two"], row["one"]), " x"),
            spread(ratios(row["two"], row["processes"], 100), "%"),
            "yes" if row["identical"] else "NO",
        )
        for row in sorted(data, key=lambda row: list(PATHS).index(row["path"]))
    ]
    return table(("path", "game", "batch", "of one thread", "of two processes", "identical results"), rows)


def scaling(data):
    rows = []
    for game, sizes in data.items():
        (least, first), *_ = sizes.items()
        for size, row in sizes.items():
            added, time = int(size) - int(least), spread([1e9 / rate for rate in row["rates"]])
            each = number((row["process_mb"] - first["process_mb"]) * 1e3 / added) if added else ""
            position = f"{row['position_bytes']:,}"
            rows.append((game.title(), position, f"{int(size):,}", time, number(row["process_mb"]), each))
    return table(("game", "bytes a position", "batch", "ns a decision", "process, MB", "kB for each game added"), rows)


def endurance(data):
    rows = [
        (game.title(), f"{row['decisions']:,}", *(f"{mb:.1f}" for mb in (row["mb"][0], row["mb"][4], row["mb"][-1])))
        for game, row in data.items()
    ]
    return table(("game", "decisions", "MB after a tenth", "after half", "at the end"), rows)


def startup(data):
    columns = ("checkout", "stepped"), ("against", "stepped"), ("warm", "made"), ("warm", "stepped")
    rows = [
        (game.title(), *(spread([run[moment] for run in row[cache]], " s") for cache, moment in columns))
        for game, row in data.items()
    ]
    header = "game", "first step, compiling", "at the other commit", "later: import and make", "later: first step"
    return table(header, rows)


def sample_rates(updates):
    marks = [(update["steps"], update["cpu_seconds"]) for update in updates]
    return [(end[0] - start[0]) / (end[1] - start[1]) for start, end in itertools.pairwise(marks)]


def training(data):
    rows = []
    for game, row in data.items():
        ours, others = sample_rates(row["checkout"]), (sample_rates(row["against"]), row["stock"])
        rows.append((game.title(), spread(ours), *(f"{number(median(ours) / median(other))} x" for other in others)))
    return table(("game", "samples a second", "beside the other commit", "beside stock MaskablePPO"), rows)


def learning(data):
    rows = []
    for game in data["checkout"]:
        rows.append([game.title()])
        for run in (data[side][game] for side in ("checkout", "against")):
            last = run["evaluations"][-1]
            minutes = f"{'' if run['beaten'] else 'not within '}{last['cpu_seconds'] / 60:.1f}"
            rows[-1] += [minutes, f"{last['steps'] / 1e6:.1f} million", f"{last['win_share']:.1%}"]
    columns = "steps", "win share then"
    return table(("game", "CPU-minutes", *columns, "CPU-minutes at the other commit", *columns), rows)


def pool(data):
    updates, rows = data["updates"], []
    for start, end in itertools.pairwise(len(updates) * quarter // 4 for quarter in range(5)):
        memory = [update["mb"] for update in updates[start:end]]
        readings = (f"{value:.0f}" for value in (median(memory), max(memory)))
        rows.append((f"{start + 1} to {end}", f"{updates[end - 1]['steps']:,}", *readings))
    figures = table(("updates", "steps by then", "median MB", "highest MB"), rows)
    return f"```sh\nludarium train {' '.join(data['settings'])}\n```\n\n{figures}"


SECTIONS = {
    "throughput": (throughput, limit, vector, playouts),
    **{
        section.__name__: (section,)
        for section in (paths, primitives, threads, scaling, endurance, startup, training, pool)
    },
    "learning": (learning,),
}


def hardware(parts):
    by_machine = {}
    for name, part in parts.items():
        form = "{processor}, {cores} cores{kind}; Python {python}, Numba {numba}, torch {torch}"
        kind = " of a virtual machine" if part["machine"]["virtual"] else ""
        by_machine.setdefault(form.format(kind=kind, **part["machine"]), []).append(name)
    lines = [
        f"Hardware{'' if len(by_machine) == 1 else ' for ' + ', '.join(names)}: {machine}."
        for machine, names in by_machine.items()
    ]
    others = sorted({part["plan"]["against"] for part in parts.values()})
    lines.append(f"The other commit is `{'`, `'.join(others)}`.")
    if busy := [name for name, part in parts.items() if part["others_load"] > BUSY]:
        lines.append(f"**Other work was running during these parts, which disturbs their times: {', '.join(busy)}.**")
    return "\n\n".join(lines)


def sections(parts):
    made = {section.__name__: section(part["data"]) for name, part in parts.items() for section in SECTIONS[name]}
    return {"hardware": hardware(parts)} | made


def current(parts):
    """Path -> the text that it should hold."""
    files = {PAGE: filled(PAGE, sections(parts))}
    if "throughput" in parts and "paths" in parts:
        files[README] = filled(README, {"speed": headline(parts["throughput"]["data"], parts["paths"]["data"])})
        files[PLOT] = plot.draw(
            [
                (f"{library} {game}, {path}", library == "Ludarium", min(rates), median(rates), max(rates))
                for library, game, path, _, rates in compared(parts["throughput"]["data"])
            ]
        )
    return files


def publish():
    for path, text in current(results.read(results.PUBLISHED)).items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    publish()
