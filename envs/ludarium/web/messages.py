"""What the page is sent. Each message is made for one seat, from what that seat knows."""

from typing import Any

from ludarium.core.game import State, engine_of
from ludarium.render.pictures import scene_of
from ludarium.render.svg import clickable
from ludarium.web.sitting import Sitting

Message = dict[str, Any]

MOST_FRAMES = 40
"""Of the others' steps between two decisions, so many are shown one by one. The log has all of them."""


def frame(state: State, seat: int | None, *, asking: bool = False) -> Message:
    scene = scene_of(state, seat)
    return {
        "stage": scene.stage,
        "status": scene.status,
        "hint": scene.hint if asking else "",
        "panels": [{"column": panel.column, "svg": clickable(panel)} for panel in scene.drawn_panels],
        "gestures": [gesture._asdict() for gesture in scene.gestures if asking],
        "told": len(state.events(seat)),
    }


def result(state: State) -> Message | None:
    if not state.is_over:
        return None
    parts = [state.breakdown(seat) for seat in range(state.game.num_players)]
    return {"scores": state.scores, "winners": state.winners, "breakdown": parts}


def position(state: State, seat: int | None, *, asking: bool = False) -> Message:
    return {
        "title": engine_of(state.game).definition.title,
        "seat": seat,
        "frame": frame(state, seat, asking=asking),
        "text": state.describe(seat),
        "log": [event.text for event in state.events(seat)],
        "result": result(state),
    }


def table(sitting: Sitting, *, show_first: bool) -> Message:
    """Lets the others play. `before` has the frames on the way, from the present one on if `show_first`."""
    state, seat = sitting.state, sitting.seat
    passed = [state.copy()] if show_first else []
    passed += [state.copy() for _ in sitting.others()]
    before = [one for one in passed if not one.is_over and one.seat != seat][-MOST_FRAMES:]
    return position(state, seat, asking=sitting.is_asked) | {
        "against": sitting.label,
        "turn": sitting.turn,
        "before": [frame(one, seat) for one in before],
        "moves": [{"action": action, "name": state.action_name(action)} for action in state.legal_actions()],
    }
