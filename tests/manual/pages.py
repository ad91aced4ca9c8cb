"""The pages of the manual, and their blocks of code, links and anchors."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(
    {
        path.relative_to(ROOT).as_posix()
        for pattern in ("README.md", "[a-z]*/README.md", "docs/**/*.md")
        for path in ROOT.glob(pattern)
    }
)
every_page = pytest.mark.parametrize("page", PAGES)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(text_of(page))


def blocks(page):
    """The language, text and first line's number of each block."""
    found = (token for token in _tokens(page) if token.type in ("fence", "code_block"))
    return [(token.info.strip(), token.content, token.map[0] + 2) for token in found]


def links(page):
    """The targets of its links and pictures."""
    parts = (part for token in _tokens(page) for part in token.children or ())
    return [part.attrs.get("href", part.attrs.get("src")) for part in parts if part.type in ("link_open", "image")]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens, seen, found = _tokens(page), Counter(), set()
    for index in (index for index, token in enumerate(tokens) if token.type == "heading_open"):
        words = "".join(part.content for part in tokens[index + 1].children)
        anchor = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
        found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return found
