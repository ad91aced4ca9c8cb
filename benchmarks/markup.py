"""The JSON in which scripts keep their figures, and the Markdown in which they write them into the docs."""

import json
import re


def compact(data):
    """Numbers are kept to five digits, and each innermost list or object stands on one line."""
    rounded = json.loads(json.dumps(data), parse_float=lambda text: float(f"{float(text):.5g}"))
    text = json.dumps(rounded, indent=1)
    return re.sub(r"[\[{][^\[\]{}]*[\]}]", lambda found: re.sub(r"\n *", " ", found[0]), text) + "\n"


def table(header, rows):
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in [header, ["---"] * len(header), *rows])


def filled(page, sections):
    """The page's text, with each section between its `<!-- NAME:begin -->` and `<!-- NAME:end -->`."""

    def section(found):
        name = found[1]
        return f"<!-- {name}:begin -->\n\n{sections[name]}\n\n<!-- {name}:end -->" if name in sections else found[0]

    return re.sub(r"<!-- (\w+):begin -->.*?<!-- \1:end -->", section, page.read_text(encoding="utf-8"), flags=re.DOTALL)
