"""A tournament as one HTML page, which loads nothing and runs nothing."""

from html import escape

from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports import plots, sheets
from ludarium_training.arena.statistics.results import Payoff, Standings

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 60rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: 0 } h2 { margin: 2.2rem 0 0 } p { margin: .3rem 0 .8rem; color: #555 }
.caution { background: #fff3d6; border-left: 4px solid #d1620a; padding: .6rem .8rem; color: inherit }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #e4e4e4; text-align: left } th { font-weight: 600 }
.r { text-align: right; white-space: nowrap } .record td { overflow-wrap: anywhere; min-width: 5rem }
.heat td, .heat thead th { text-align: center; border: 2px solid #fff; padding: .3rem .45rem }
.heat td { white-space: nowrap } .heat small { display: block; font-size: 11px } .heat tbody th { border: 0 }
.dense { font-size: 12px } .dense td, .dense thead th { padding: .2rem }
svg { width: 100%; max-width: 860px; margin-top: 1rem; font-size: 13px }
svg text { dominant-baseline: middle; fill: #333 } summary { cursor: pointer }
"""
_ABOVE, _BELOW = (70, 140, 210), (232, 134, 50)
MOST_WITH_INTERVALS = 9


def _heading(title: str, note: str) -> str:
    return f"<h2>{escape(title)}</h2>" + (f"<p>{escape(note)}</p>" if note else "")


def _table(sheet: sheets.Sheet, kind: str = "plain") -> str:
    def row(cells: list[str], tag: str) -> str:
        pairs = zip(cells, sheet.align, strict=True)
        return "<tr>" + "".join(f'<{tag} class="{side}">{escape(cell)}</{tag}>' for cell, side in pairs) + "</tr>\n"

    head, body = row(sheet.header, "th"), "".join(row(cells, "td") for cells in sheet.rows)
    return f'<div class="scroll"><table class="{kind}"><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _section(sheet: sheets.Sheet, kind: str = "plain") -> str:
    if not sheet.rows:
        return ""
    table = _table(sheet, kind)
    if len(sheet.rows) > 25 and sheet.title != "Ratings":
        table = f"<details><summary>{len(sheet.rows)} rows</summary>{table}</details>"
    return _heading(sheet.title, sheet.note) + table


def _heat_cell(payoff: Payoff | None, roomy: bool) -> str:
    if payoff is None:
        return '<td style="background:#f1f1f1"></td>'
    share, fair, interval = payoff.win_share, 1 / len(payoff.by_seat), sheets.percent_range(payoff.interval)
    tint, depth = (_ABOVE, (share - fair) / (1 - fair)) if share > fair else (_BELOW, 1 - share / fair)
    colour = ",".join(str(round(255 + (channel - 255) * depth)) for channel in tint)
    tip = escape(printable(f"{payoff.agent} against {payoff.against}: {sheets.share_text(payoff)}"))
    number = f"{100 * share:.{int(roomy)}f}"
    text = number if payoff.interval[0] <= fair <= payoff.interval[1] else f"<b>{number}</b>"
    return f'<td style="background:rgb({colour})" title="{tip}">{text}{f"<small>{interval}</small>" * roomy}</td>'


def _heat_map(result: Standings) -> str:
    cells = {(payoff.agent, payoff.against): payoff for payoff in result.payoffs}
    roomy = len(result.ratings) <= MOST_WITH_INTERVALS
    head, body = "<th></th>", ""
    for rank, label in enumerate(result.ratings, 1):
        name, row = escape(printable(label)), (_heat_cell(cells.get((label, rest)), roomy) for rest in result.ratings)
        head += f'<th title="{name}">{rank}</th>'
        body += f"<tr><th>{rank}.&nbsp;{name}</th>{''.join(row)}</tr>\n"
    note = f"{sheets.payoff_note(result)} Blue is above that, orange below, and bold where the interval leaves it out."
    table = (
        f'<table class="heat{"" if roomy else " dense"}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )
    return f'{_heading("Payoffs", note)}<div class="scroll">{table}</div>'


def _record(result: Standings) -> str:
    setting = result.setting
    versions = ", ".join(f"{name} {version}" for name, version in setting["versions"].items())
    return _heading(
        "Record",
        f"Seed {setting['seed']}. Components {setting['components_hash']}. Every lineup plays the same deals, each in "
        f"every rotation of the seats. Intervals are 95%, from {setting['replicates']:,} replicates of a Bayesian "
        f"bootstrap over deals. Ratings are a Luce model of who wins. Versions: {versions}.",
    )


def page(result: Standings) -> str:
    title = escape(f"Ludarium arena: {sheets.table_text(result.setting)}")
    training = _heading("Rating against training steps", "One line a run, with 95% intervals.")
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style></head><body>",
        f"<h1>Ludarium arena</h1><p>{escape(sheets.headline(result))}. Intervals are 95%.</p>",
        *(f'<p class="caution">{escape(caution)}</p>' for caution in sheets.cautions(result)),
        _heat_map(result),
        _section(sheets.ratings(result)) + plots.ratings_plot(result),
        _section(sheets.methods(result)),
        training + plots.training_plot(result) if result.curves else "",
        *(_section(make(result)) for make in (sheets.mixed, sheets.seats, sheets.differences)),
        _section(sheets.agents(result), "record"),
        _record(result),
        "</body></html>\n",
    ]
    return "\n".join(part for part in parts if part)
