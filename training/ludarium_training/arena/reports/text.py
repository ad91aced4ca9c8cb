"""Results for a terminal."""

from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports import sheets
from ludarium_training.arena.statistics.results import Match, Standings

MOST_WITH_INTERVALS = 5
"""With more agents, the payoff table with its intervals is wider than a terminal."""


def sheet_text(sheet: sheets.Sheet) -> str:
    table = [sheet.header, *sheet.rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    pads = [str.ljust if side == "l" else str.rjust for side in sheet.align]
    lines = ("  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)) for row in table)
    return "\n".join([f"{sheet.title}. {sheet.note}".rstrip(), *(f"  {line}".rstrip() for line in lines)])


def evaluation_text(result: Match) -> str:
    setting, (low, high) = result.setting, result.score_interval
    interval, fair = sheets.percent_range(result.interval), 100 / len(result.by_seat)
    who = f"{printable(result.agent)} against {printable(result.against)}"
    lines = [
        f"{who}, {sheets.table_text(setting)}{sheets.at_random(result.agents)}",
        f"  win share   {100 * result.win_share:.1f}% (95% interval {interval}; fair is {fair:.1f})",
        f"  mean score  {result.mean_score:.2f} ({low:.2f} to {high:.2f})",
        f"  games       {result.games:,}: {result.wins:,} won, {result.draws:,} shared, {result.losses:,} lost",
        f"  by seat     {', '.join(map(sheets.share_text, result.by_seat))}",
        f"  deals       {setting['deals']:,}, seed {setting['seed']}",
    ]
    for label, about in result.agents.items():
        if training := sheets.training(about):
            steps = "" if about["steps"] is None else f"{about['steps']:,} steps, "
            lines.append(f"  {printable(label)}: {steps}{training}")
    return "\n".join(lines + [f"  {line}" for line in sheets.replies(result.agents)])


def tournament_text(result: Standings) -> str:
    few = len(result.ratings) <= MOST_WITH_INTERVALS
    shown = [make(result) for make in (sheets.ratings, sheets.methods, sheets.method_differences)]
    shown.append(sheets.payoffs(result, intervals=few))
    shown += [*([] if few else [sheets.against_anchor(result)]), sheets.mixed(result), sheets.seats(result)]
    tables = [sheet_text(sheet) for sheet in shown if sheet.rows]
    return "\n\n".join([f"{sheets.headline(result)}. Intervals are 95%.", *tables, *sheets.cautions(result)])


class Evaluation(Match):
    """The result of `evaluate`."""

    def __str__(self) -> str:
        return evaluation_text(self)


class Tournament(Standings):
    """The result of `tournament`."""

    def __str__(self) -> str:
        return tournament_text(self)
