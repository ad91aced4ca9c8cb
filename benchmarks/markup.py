"""The JSON in which scripts keep their figures, and the Markdown in which they write them into the docs."""

import json
import re


def compact(data):
    """Numbers are kept to five digits, and each innermost list or object stands on one line."""
    rounded = json.loads(json.dumps(data), parse_float=lambda text: float(f"{float(text):.5g}"))
    text = json.dumps(rounded, indent=1)
    return re.sub(r"[\[{][^\[\]{}]*[\]}]", lambda found: re.sub(r"\n *", " ", found[0]), text) + "\n"


def table(header, rows):
    lines = ([str(cell).replace("|", r"\|") for cell in line] for line in [header, ["---"] * len(header), *rows])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def filled(page, sections):
    """The page's text, with each section between its `<!-- NAME:begin -->` and `<!-- NAME:end -->`."""
    text = page.read_text(encoding="utf-8")
    for name, section in sections.items():
        begin, end = f"<!-- {name}:begin -->", f"<!-- {name}:end -->"
        if not text.count(begin) == text.count(end) == 1 or text.index(begin) > text.index(end):
            raise ValueError(f"{page} must hold {begin} and then {end}, once")
        text = f"{text.partition(begin)[0]}{begin}\n\n{section}\n\n{end}{text.partition(end)[2]}"
    return text
