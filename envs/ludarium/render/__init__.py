"""Pictures and replays, and the parts that a game's own picture is drawn with. `docs/watching.md` shows them in use."""

from ludarium.render import palette, pieces
from ludarium.render.lettering import Point, width_of
from ludarium.render.painter import Painter
from ludarium.render.pictures import Picture
from ludarium.render.replays import Replay
from ludarium.render.scene import GAP, WIDTH, Panel, Scene
from ludarium.render.story import Story

__all__ = [
    "GAP",
    "WIDTH",
    "Painter",
    "Panel",
    "Picture",
    "Point",
    "Replay",
    "Scene",
    "Story",
    "palette",
    "pieces",
    "width_of",
]
