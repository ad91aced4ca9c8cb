"""The colours that all pictures share. None of them is ever the only sign of anything."""

__all__ = [
    "BRICK",
    "BRONZE",
    "GOLD",
    "INK",
    "MUTED",
    "PANEL",
    "PAPER",
    "RULE",
    "SAND",
    "SEATS",
    "STONE",
    "WHITE",
    "blend",
    "tint",
]

PAPER = "#f3ede0"
PANEL = "#fffcf5"
WHITE = "#ffffff"
INK = "#29241f"
MUTED = "#6b6255"
RULE = "#d8cdb7"
SAND = "#efe5cf"
STONE = "#cdbd9c"
BRICK = "#b5654a"
GOLD = "#eab839"
BRONZE = "#8a6414"
SEATS = ("#1d6aa3", "#c04a26", "#27795a", "#7a4b9e", "#94690f", "#3d4650", "#b04073", "#147a83")


def blend(colour: str, other: str, share: float) -> str:
    """`colour`, moved this share of the way to `other`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()


def tint(colour: str, share: float = 0.85) -> str:
    return blend(colour, PANEL, share)
