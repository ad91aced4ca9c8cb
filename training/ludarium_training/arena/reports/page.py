"""A tournament as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Mapping
from html import escape

from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports import sheets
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
.verdict { font-size: 1.2rem; color: inherit } summary { cursor: pointer; padding: .6rem 0 }
figure { margin: 1rem 0 0 } figure svg { width: 100%; max-width: 34rem; height: auto }
figcaption { font-size: 12px; color: #555 }
@media (max-width: 640px) {
  body { margin-top: .5rem; padding: 0 .7rem } h1 { font-size: 1.5rem }
  .heat tbody th { position: sticky; left: 0; min-width: 6rem; background: #fff; overflow-wrap: anywhere }
  .heat { font-size: 13px } .rows .l:first-child { flex-basis: 100%; font-weight: 600 }
  .rows, .rows tbody { display: block } .rows thead, .rows td:empty { display: none }
  .rows tr { display: flex; flex-wrap: wrap; gap: .1rem 1rem; padding: .5rem 0; border-bottom: 1px solid #ccc }
  .rows td { padding: 0; border: 0; min-width: 0; text-align: left; overflow-wrap: anywhere }
  .rows td::before { content: attr(data-head); display: block; font-size: 12px; color: #555 }
}
"""
_ABOVE, _BELOW = (70, 140, 210), (232, 134, 50)
MOST_WITH_INTERVALS = 9


def _heading(title: str, note: str) -> str:
    return f"<h2>{escape(title)}</h2>" + (f"<p>{escape(note)}</p>" if note else "")


def _table(sheet: sheets.Sheet, kind: str = "plain") -> str:
    """On a phone each row becomes a block, in which every cell has its own heading."""
    columns = list(zip(map(escape, sheet.header), sheet.align, strict=True))

    def row(cells: list[str]) -> str:
        pairs = zip(cells, columns, strict=True)
        return "".join(f'<td class="{side}" data-head="{name}">{escape(cell)}</td>' for cell, (name, side) in pairs)

    head = "".join(f'<th class="{side}">{name}</th>' for name, side in columns)
    body = "".join(f"<tr>{row(cells)}</tr>\n" for cells in sheet.rows)
    table = f'<table class="rows {kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scroll">{table}</div>'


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


def _on_methods(result: Standings) -> str:
    """The verdict ranks checkpoints, which says little of the methods that made them."""
    if len(result.methods) < 2:
        return " That ranks checkpoints; for the luck of training, see Methods." if result.methods else ""
    leads = result.method_differences[: len(result.methods) - 1]
    if close := [gap.lower for gap in leads if not gap.significant]:
        return f" That ranks checkpoints: the seeds do not show that the method {leads[0].higher} beats {close[0]}."
    return f" Over their training seeds, the method {leads[0].higher} is significantly the best."


def _verdict(result: Standings) -> str:
    """Who is best, and how sure that is."""
    best, *others = result.ratings
    leads = {gap.lower: gap for gap in result.differences if gap.higher == best}
    close = [label for label in others if not leads[label].significant]
    gap = leads[(close or others)[0]]
    p = "p < 0.001" if gap.p_value < 0.001 else f"p = {gap.p_value:.3f}"
    lead = f"{sheets.elo(gap.difference)} rating points (95% interval {sheets.elo_range(gap)}; {p})"
    if gap.unbounded:  # then the estimate comes from the prior
        lead = f"open-ended (95% interval {sheets.elo_range(gap)}; {p})"
    if close:
        rivals = close[0] if len(close) == 1 else f"{len(close)} of the others"
        verdict = f"{best} has the highest rating, but these games do not show that it is better than {rivals}."
    elif any(best in cycle for cycle in result.cycles):
        verdict = f"{best} is rated significantly above every other agent, but one of them beats it head to head."
    else:
        verdict = f"{best} is the best of these {len(result.ratings)} agents, and significantly so."
    return printable(f"{verdict} Its lead over {gap.lower} is {lead}.{_on_methods(result)}")


def _figure(svgs: Mapping[str, str], name: str, title: str = "", note: str = "") -> str:
    if name not in svgs:
        return ""
    svg = svgs[name][svgs[name].index("<svg") :]
    caption = f"<figcaption>Saved as report-{name}.pdf and .svg</figcaption>"
    return f"{_heading(title, note) if title else ''}<figure>{svg}{caption}</figure>"


def page(result: Standings, svgs: Mapping[str, str] = {}) -> str:
    """With the plots that `svgs` has, by name."""
    title = escape(f"Ludarium arena: {sheets.table_text(result.setting)}")
    band = "A band is the 95% interval of the mean over seeds, which are the thin lines, or of a single run's games."
    logged = "As each run logged them in training, at its own table. The grey line is the fair share."
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style></head><body>",
        f'<h1>Ludarium arena</h1><p class="verdict">{escape(_verdict(result))}</p>',
        f"<p>{escape(sheets.headline(result))}. Intervals are 95%.</p>",
        *(f'<p class="caution">{escape(caution)}</p>' for caution in sheets.cautions(result)),
        _figure(svgs, "ratings") + _section(sheets.ratings(result)),
        _figure(svgs, "learning", "Learning curves", f"{logged} {band}"),
        _figure(svgs, "checkpoints", "Rating against training steps", band),
        _section(sheets.methods(result)) + _section(sheets.method_differences(result)),
        _heat_map(result),
        *(_section(make(result)) for make in (sheets.mixed, sheets.seats, sheets.differences)),
        _section(sheets.agents(result), "record"),
        _record(result),
        "</body></html>\n",
    ]
    return "\n".join(part for part in parts if part)
