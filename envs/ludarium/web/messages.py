"""What the page is sent. Each message is made for one seat, from what that seat knows."""

from collections.abc import Container
from typing import Any

from ludarium.core.events import seen_by
from ludarium.core.game import State, engine_of, positions_of
from ludarium.render.pictures import painter_of, scene_of
from ludarium.render.svg import clickable
from ludarium.web.sitting import Sitting

Message = dict[str, Any]

MOST_FRAMES = 40
"""Of the others' steps between two decisions, so many are shown one by one. The log has all of them."""


class Reader:
    """One seat, following one game through states that come in their order."""

    def __init__(self, state: State, seat: int | None, since: int, forced: Container[int] = ()) -> None:
        """Its events are new from number `since` on. Those in `forced` tell of moves that were made for it."""
        self.seat, self._since, self._forced = seat, since, forced
        narrator = engine_of(state.game).narrator_of(positions_of(state).records[0])
        self._story = painter_of(state).STORY(narrator, seat)
        self.lines = self._story.lines
        self.fresh = 0
        """The first line that is new."""
        self._heard = 0

    def follow(self, state: State) -> None:
        for kind, seat, _, a, b, c in seen_by(positions_of(state).log(0), self.seat)[self._heard :]:
            said = len(self.lines)
            self._story.tell(kind, seat, a, b, c)
            if self._heard in self._forced and len(self.lines) > said:
                self.lines[-1].forced = True
            self._heard += 1
            if self._heard == self._since:
                self._story.marks.clear()
                self.fresh = len(self.lines)
        if state.is_over:
            self._story.finish()

    def frame(self, state: State, *, asking: bool = False) -> Message:
        self.follow(state)
        scene = scene_of(state, self.seat, self._story)
        frame = {
            "stage": scene.stage,
            "status": scene.status,
            "hint": scene.hint if asking else "",
            "panels": [{"column": panel.column, "svg": clickable(panel)} for panel in scene.drawn_panels],
            "gestures": [gesture._asdict() for gesture in scene.gestures if asking],
            "notes": {name: note for name, note in scene.notes.items() if asking and isinstance(name, str)},
            "moves": [
                {"action": action, "name": state.action_name(action), "note": scene.notes.get(action, "")}
                for action in (state.legal_actions() if asking else ())
            ],
            "told": len(self.lines),
        }
        return frame | ({"reason": scene.reason, "unit": scene.unit} if state.is_over else {})

    def position(self, state: State, *, asking: bool = False) -> Message:
        frame = self.frame(state, asking=asking)
        return {
            "title": engine_of(state.game).definition.title,
            "seat": self.seat,
            "moves": frame.pop("moves"),
            "frame": frame,
            "text": state.describe(self.seat),
            "log": list(map(vars, self.lines)),
            "fresh": self.fresh,
            "result": _result(state),
        }


def _result(state: State) -> Message | None:
    if not state.is_over:
        return None
    parts = [state.breakdown(seat) for seat in range(state.game.num_players)]
    return {"scores": state.scores, "winners": state.winners, "breakdown": parts}


def table(sitting: Sitting, passed: list[State]) -> Message:
    """`before` has a frame for each of the states that were passed on the way here, if another seat decided in it."""
    reader = Reader(sitting.state, sitting.seat, sitting.since, sitting.forced)
    before = [one for one in passed if not one.is_over and one.seat != sitting.seat][-MOST_FRAMES:]
    more = {"against": sitting.label, "turn": sitting.turn, "before": list(map(reader.frame, before))}
    return reader.position(sitting.state, asking=sitting.is_asked) | more
