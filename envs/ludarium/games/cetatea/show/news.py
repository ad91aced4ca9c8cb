"""The battles and duels since the viewer's last decision, drawn side by side."""

import textwrap

from ludarium.games.cetatea.rules.state import FACES
from ludarium.games.cetatea.show.emblems import gem_emblem, site_emblem, trap_emblem
from ludarium.games.cetatea.show.story import CetateaStory, Incident
from ludarium.render import WIDTH, Panel
from ludarium.render.palette import BRONZE, GOLD, INK, MUTED, RULE, SEATS, WHITE, tint
from ludarium.render.pieces import badge, card, die, star

MOST_INCIDENTS = 4


def _incident(panel: Panel, x: float, width: float, incident: Incident, who: str) -> None:
    """Its pieces above its outcome. The winner's is on the left, on gold."""
    middle = x + width / 2
    for way, (seat, number) in zip((-1, 1), incident.sides, strict=False):
        centre = middle + 16 * way
        panel.rect(centre - 16, 5, 32, 36, tint(GOLD, 0.35) if way < 0 else None, radius=5)
        badge(panel, middle + 45 * way, 23, seat)
        if incident.piece == "card":
            card(panel, centre - 11.5, 8, 23, 30, number, SEATS[seat])
        else:
            die(panel, centre, 23, 27, number * (number <= FACES), SEATS[seat])
            panel.text(centre, 23, number if number > FACES else "", 17, WHITE, "middle", bold=True)
    if not incident.sides:
        badge(panel, middle - 16, 23, incident.seat, 20)
        match incident.piece:
            case "trap":
                trap_emblem(panel, middle + 18, 23, 12, True)
            case "treasure":
                gem_emblem(panel, middle + 18, 23, 13, "")
            case "seal":
                site_emblem(panel, middle + 18, 23, 11, True, SEATS[incident.seat])
            case _:
                panel.polygon(star(middle + 18, 23, 14), GOLD, BRONZE)
    size = 13 if width > 160 else 11.5
    panel.paragraph(
        middle, 49, textwrap.shorten(f"{who} {incident.outcome}", 60, placeholder="…"), width - 6, size, INK, "middle"
    )


def draw_news(panel: Panel, story: CetateaStory) -> None:
    """If there are too many, the viewer's own come first."""
    panel.frame()
    incidents = [mark for mark in story.marks if isinstance(mark, Incident)]
    is_own = [story.seat in (one.seat, *dict(one.sides)) or one.piece == "finish" for one in incidents]
    shown = sorted(sorted(range(len(incidents)), key=lambda index: is_own[index])[-MOST_INCIDENTS:])
    more = len(incidents) - len(shown)
    width = (WIDTH - 8 - 36 * bool(more)) / max(len(shown), 1)
    panel.paragraph(WIDTH - 22, 28, f"{more} more in log" if more else "", 32, 11.5, MUTED, "middle")
    for place, index in enumerate(shown):
        x, incident = 4 + place * width, incidents[index]
        if place:
            panel.line([(x, 10), (x, panel.height - 10)], RULE)
        _incident(panel, x, width, incident, story.name(incident.seat).capitalize())
    if not shown:
        panel.text(WIDTH / 2, panel.height / 2, "No new battle or die duel", 13, tint(MUTED, 0.2), "middle")
