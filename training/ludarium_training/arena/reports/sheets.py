"""A tournament as tables of words and rounded numbers, for the terminal, the page and LaTeX to set."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ludarium.text.agent import Replies
from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.statistics.bootstrap import Interval
from ludarium_training.arena.statistics.results import Difference, Method, Rating, Share, Standings

MANY_RANDOM_MOVES = 0.05
"""The share of a text agent's decisions from which a result's first line says so."""


class Sheet(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]
    align: str
    """For each column, "l" or "r"."""


def percent_range(interval: Interval) -> str:
    return f"{100 * interval[0]:.1f} to {100 * interval[1]:.1f}"


def share_text(share: Share) -> str:
    return f"{100 * share.win_share:.1f} ({percent_range(share.interval)})"


def elo(value: float) -> str:
    return f"{round(value):+d}" if round(value) else "0"


def elo_range(result: Rating | Difference | Method) -> str:
    low, high = map(elo, result.interval)
    sides = {"above": f"{low} or more", "below": f"{high} or less", "both": "any"}
    return sides[result.unbounded] if result.unbounded else f"{low} to {high}"


def training(about: Mapping[str, Any]) -> str:
    """What a reader must know to judge an agent's result. For one that says nothing of its training, nothing."""
    if about["track"] is None and about["trained_against"] is None:
        return ""
    met = "not trained against heuristic"
    if about["trained_against"] is None:
        met = "opponents in training unknown"
    elif about["trained_against_heuristic"]:
        met = "trained against heuristic"
    elif set(about["trained_against"]) - {"random"}:
        met = "trained against other agents"  # which may be the heuristic in all but name
    return f"{about['track'] or 'unknown track'}, {met}" + (", greedy" if about["greedy"] else "")


def table_text(setting: Mapping[str, Any]) -> str:
    options = setting["options"]
    variant = f", variant {options['variant']}" if options["variant"] else ""
    components = f", components {setting['components_hash']}" if options["components"] else ""
    if isinstance(options["components"], Mapping) and "generated" in options["components"]:
        components += f" ({options['components']['generated']})"
    return f"{setting['game']} for {options['num_players']}{variant}{components}"


def headline(result: Standings) -> str:
    setting = result.setting
    games = f"{result.games:,} games on {setting['deals']:,} shared deals, seed {setting['seed']}"
    return f"{table_text(setting)}: {games}{at_random(result.agents)}"


def at_random(agents: Mapping[str, Mapping[str, Any]], against: str = "") -> str:
    """For a result's first line, in brackets: the text agents whose score is in good part that of random moves."""
    said, where = [], against and f" against {printable(against)}"
    for label, about in agents.items():
        total, illegal, random_moves = Replies(**about.get("replies", {}))
        if random_moves and (share := random_moves / max(1, total - illegal + random_moves)) >= MANY_RANDOM_MOVES:
            said.append(f"{share:.0%} of {printable(label)}'s moves were made at random{where}")
    return f" ({'; '.join(said)})" if said else ""


def cycle_warnings(result: Standings) -> list[str]:
    chains = (" beats ".join(map(printable, [*cycle, cycle[0]])) for cycle in result.cycles)
    return [f"The results have a cycle, which no rating can express: {chain}. Read the payoffs." for chain in chains]


def replies(agents: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """For each agent that was asked in text, a line on its replies, and one on its tokens if they are known."""
    counts = "{illegal:,} of {total:,} replies were illegal, and {random_moves:,} moves were made at random for it"
    tokens = "{prompt:,} prompt tokens ({cached:,} of them cached) and {completion:,} completion tokens"
    return [
        f"{printable(label)}: {line.format(**about[key])}"
        for label, about in agents.items()
        for key, line in (("replies", counts), ("tokens", tokens))
        if key in about
    ]


def cautions(result: Standings) -> list[str]:
    withdrawn = [printable(f"Withdrawn: {label} {cause}") for label, cause in result.failures.items()]
    return withdrawn + replies(result.agents) + cycle_warnings(result)


def _ranges(numbers: list[int]) -> str:
    """[2, 3, 4, 7] is "2-4, 7"."""
    starts, stops = [n for n in numbers if n - 1 not in numbers], [n for n in numbers if n + 1 not in numbers]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, stops, strict=True))


def ratings(result: Standings) -> Sheet:
    ranks = {label: rank for rank, label in enumerate(result.ratings, 1)}
    rows = []
    for label, rating in result.ratings.items():
        beaten = [ranks[gap.lower] for gap in result.differences if gap.higher == label and gap.significant]
        interval = "fixed" if label == result.anchor else elo_range(rating)
        cells = [printable(label), elo(rating.rating), interval, _ranges(beaten), training(result.agents[label])]
        rows.append([str(ranks[label]), *cells])
    width = 6 if any(row[-1] for row in rows) else 5
    zero = "the mean" if result.anchor is None else printable(result.anchor)
    note = f"Elo scale, with {zero} at 0. 'Above' lists those rated significantly lower (5%, all pairs together)."
    header = ["#", "agent", "rating", "95% interval", "above", "training"]
    return Sheet("Ratings", note, header[:width], [row[:width] for row in rows], "rlrrll"[:width])


def payoff_note(result: Standings) -> str:
    players = result.setting["options"]["num_players"]
    games, fair = result.setting["deals"] * players, 100 / players
    return f"The row's win share (%) with the column in all other seats, over {games:,} games. Fair is {fair:.1f}."


def payoffs(result: Standings, *, intervals: bool) -> Sheet:
    cells = {(payoff.agent, payoff.against): payoff for payoff in result.payoffs}
    rows = []
    for rank, label in enumerate(result.ratings, 1):
        shares = [cells.get((label, other)) for other in result.ratings]
        texts = ["" if s is None else share_text(s) if intervals else f"{100 * s.win_share:.1f}" for s in shares]
        rows.append([str(rank), printable(label), *texts])
    header = ["#", "agent", *(f"v. {rank}" for rank in range(1, len(rows) + 1))]
    return Sheet("Payoffs", payoff_note(result), header, rows, "rl" + "r" * len(rows))


def against_anchor(result: Standings) -> Sheet:
    """The one column of the payoffs that is shown with intervals when the whole table is too wide for them."""
    column = result.anchor or next(iter(result.ratings))
    rows = [[printable(payoff.agent), share_text(payoff)] for payoff in result.payoffs if payoff.against == column]
    return Sheet(f"Against {printable(column)}", "", ["agent", "win share (%)"], rows, "lr")


def mixed(result: Standings) -> Sheet:
    ranks = {label: str(rank) for rank, label in enumerate(result.ratings, 1)}
    players = result.setting["options"]["num_players"]
    rows = [
        [" ".join(ranks[label] for label in one.seats), *(share_text(one.shares[label]) for label in one.seats)]
        for one in result.mixed
    ]
    note = "The agents in each lineup, by number, and what one seat of each won (%), in the same order."
    return Sheet("Mixed lineups", note, ["agents", "win shares"] + [""] * (players - 1), rows, "l" + "r" * players)


def seats(result: Standings) -> Sheet:
    lines = [*result.by_seat.items(), ("(anyone)", result.seats)]
    rows = [[printable(label), *map(share_text, shares)] for label, shares in lines]
    header = ["agent", *(f"seat {seat}" for seat in range(len(result.seats)))]
    return Sheet("By seat", "Win share (%) over all of an agent's games.", header, rows, "l" + "r" * len(result.seats))


def methods(result: Standings) -> Sheet:
    rows = []
    for name, method in result.methods.items():
        share = share_text(method.against_heuristic) if method.against_heuristic else ""
        rows.append([printable(name), str(len(method.agents)), elo(method.rating), elo_range(method), share])
    note = "The mean over training seeds, each with its latest checkpoint in play. Intervals are over seeds."
    return Sheet("Methods", note, ["method", "seeds", "rating", "95% interval", "v. heuristic (%)"], rows, "lrrrr")


def _difference(gap: Difference) -> list[str]:
    p, verdict = "< 0.001" if gap.p_value < 0.001 else f"{gap.p_value:.3f}", "yes" if gap.significant else "no"
    return [printable(gap.higher), printable(gap.lower), elo(gap.difference), elo_range(gap), p, verdict]


_DIFFERENCE = ["higher", "lower", "difference", "95% interval", "p", "significant"]


def differences(result: Standings) -> Sheet:
    note = "Between ratings. Each interval stands alone; p is adjusted for the number of pairs, by Holm's method."
    return Sheet("Differences", note, _DIFFERENCE, list(map(_difference, result.differences)), "llrrrl")


def method_differences(result: Standings) -> Sheet:
    rows = [
        _difference(gap) + ([share_text(gap.against_heuristic)] if gap.against_heuristic else [])
        for gap in result.method_differences
    ]
    header = _DIFFERENCE + ["v. heuristic (points)"] * bool(result.anchor)
    note = "Between mean ratings, by Welch's test over seeds; p is adjusted for the number of pairs."
    return Sheet("Differences between methods", note, header, rows, "llrrrlr"[: len(header)])


def agents(result: Standings) -> Sheet:
    rows = []
    for label, about in result.agents.items():
        steps, seed = ("", "") if about["steps"] is None else (f"{about['steps']:,}", str(about["training_seed"]))
        rows.append([printable(label), printable(about["agent"]), steps, seed, about["weights_sha256"] or ""])
    return Sheet("Agents", "", ["label", "agent", "steps", "training seed", "SHA-256 of the weights"], rows, "llrrl")
