"""The few shapes that the docs' plots are made of."""

from html import escape

BLUE, ORANGE, GREY, GRID, INK = "#1f64a8", "#c8571b", "#8b8b8b", "#e2e2e2", "#222222"


def text(x, y, words, anchor, fill=INK):
    return f'<text x="{x:.1f}" y="{y + 4.5:g}" text-anchor="{anchor}" fill="{fill}">{escape(words)}</text>'


def line(x1, y1, x2, y2, colour, width=1):
    return f'<line x1="{x1:.1f}" y1="{y1:g}" x2="{x2:.1f}" y2="{y2:g}" stroke="{colour}" stroke-width="{width}"/>'


def picture(width, height, parts):
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
    paper = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([f'{head} font-family="Helvetica, Arial, sans-serif" font-size="13">', paper, *parts, "</svg>\n"])
