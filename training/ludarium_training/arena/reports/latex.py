"""A tournament as LaTeX tables, which need no package."""

import re

from ludarium_training.arena.reports import sheets
from ludarium_training.arena.statistics.results import Standings

_ESCAPES = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "-": "-{}",  # or two would become a dash
    "[": "{[}",  # these two, at the start of a row, would be read as arguments of the line break before it
    "*": "{*}",
}


def escaped(text: str) -> str:
    return "".join(_ESCAPES.get(character, character) for character in text)


def _cell(text: str, side: str) -> str:
    """The right-aligned columns hold our own numbers, whose hyphens are minus signs."""
    return escaped(text) if side == "l" else re.sub(r"-\{\}(?=\d)", "$-$", escaped(text))


def latex_row(cells: list[str], align: str) -> str:
    return " & ".join(map(_cell, cells, align)) + r" \\"


def _table(sheet: sheets.Sheet, headline: str) -> str:
    header, *rows = (latex_row(row, sheet.align) for row in [sheet.header, *sheet.rows])
    body = [rf"\begin{{tabular}}{{{sheet.align}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    caption = escaped(f"{sheet.title}. {sheet.note} {headline}.")
    return "\n".join([r"\begin{table}", r"\centering\small", *body, rf"\caption{{{caption}}}", r"\end{table}", ""])


def latex(result: Standings) -> str:
    shown = [make(result) for make in (sheets.ratings, sheets.methods, sheets.method_differences)]
    shown.append(sheets.payoffs(result, intervals=len(result.ratings) <= 3))
    headline = " ".join([*(f"{caution.rstrip('.')}." for caution in sheets.cautions(result)), sheets.headline(result)])
    return "\n".join(_table(sheet, headline) for sheet in shown if sheet.rows)
