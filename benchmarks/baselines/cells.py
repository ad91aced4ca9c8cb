"""How the pages name a table, and write a figure."""

from ludarium_training.arena.statistics.pooling import over_seeds

from .playing import TABLES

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


def pooled(evaluations):
    shares, intervals = ([one[key] for one in evaluations] for key in ("win_share", "interval"))
    mean, interval = over_seeds(shares, intervals, limits=(0, 1))
    return {"win_share": mean, "interval": interval}
