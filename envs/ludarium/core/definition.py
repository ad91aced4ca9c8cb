"""What a game supplies to the engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from numpy.typing import ArrayLike

from ludarium.core.base import Position, Setup
from ludarium.core.layout import Block
from ludarium.core.lots import Lots
from ludarium.core.record import Array, Record
from ludarium.core.schema import Components
from ludarium.core.stream import Stream

S = TypeVar("S", bound=Position)
B = TypeVar("B", bound=Setup)
C = TypeVar("C", bound=Components)


@dataclass(frozen=True)
class Rules(Generic[S, B]):
    """A game's kernels, over its two records. Masks and observations arrive filled with zeros."""

    position: type[S]
    box: type[B]
    start: Callable[[S, B], None]
    """Sets up a blank position, as far as the first decision."""
    legal: Callable[[S, B, Array[bool]], None]
    """Marks the choices of `state.seat`. There is always at least one."""
    apply: Callable[[S, B, int], None]
    """Plays a legal action, and all that follows up to the next decision; or sets `state.seat` to `OVER`."""
    observe: Callable[[S, B, int, Array[float]], None]
    """Writes what one seat knows. It is called for any seat, at any time, the end included."""
    resample: Callable[[S, B, int, Stream], None]
    """Draws again all that one seat cannot know, in a way that depends on nothing that it cannot know."""
    score: Callable[[S, B, int], int]
    """A seat's points, were the game to end now."""
    standing: Callable[[S, B, int], int]
    """At the end, a number that orders the seats as the rulebook picks winners. The highest share the win."""


@dataclass(frozen=True)
class ActionFeatures(Generic[S, B]):
    """Numbers for each legal action that the deciding seat could work out for itself."""

    record: type[Record]
    """One action's features: only `Annotated[float, "meaning"]` fields."""
    fill: Callable[[S, B, Array[int], Any], None]
    """Given the legal actions in rising order, fills an array of as many blank records."""


@dataclass(frozen=True)
class Bot(Generic[S, B]):
    """The game's `heuristic`. It reads the true position, so it must use only what its seat knows."""

    record: type[Record]
    """Its constants: only `float` fields, and arrays of them."""
    constants: Path
    """A JSON file: number of players -> constant -> value."""
    choose: Callable[[S, B, Array[int], Any, Stream], int]
    """Picks one of the legal actions, given its constants and a stream of its own. It leaves the position alone."""
    draws: Callable[[S, B, Array[int], Any], int] | None = None
    """How many numbers `choose` takes from its stream here. With this, a batch's threads share the bot's work."""


@dataclass(frozen=True)
class Guide(Generic[S, B]):
    """What `search:N` knows of a game besides its rules and its heuristic, whose constants these kernels get too.

    They are only ever given determinizations, so they may read all of a position.
    """

    rate: Callable[[S, B, Array[int], Any, int, Stream, Array[float]], float]
    """Given the legal actions and the heuristic's choice, writes how much worse than that it takes others to be, by
    action number. One that it leaves alone is not tried. Returns the temperature: the lead that multiplies the odds
    by e."""
    play: Callable[[S, B, Array[int], Any, Stream], int]
    """Chooses in playouts, as `Bot.choose` does in games."""
    stage: Callable[[S, B], int]
    """A number that never falls, such as the round. The evaluation is asked only where it has just risen."""
    traits: type[Record]
    """What the evaluation knows of one seat: only `float` fields, and at most 64."""
    measure: Callable[[S, B, Any, Any], float]
    """Fills an array of blank traits, by seat. Returns the temperature, which the evaluation divides strengths by."""
    weights: Path
    """The evaluation's JSON file."""
    situation: Callable[[S, B], int] | None = None
    """Within one search, `play` is asked once for all positions with the same number here, unless that is 0."""
    horizon: int = 1
    """By how much `stage` rises in a playout."""
    width: int = 6
    """At most how many actions are tried."""
    spread: float = 1.0
    """How far off `rate` tends to be, in its own units."""
    final_spread: float = 0.0
    """The same for the evaluation. If above 0, the best two actions, when close, are played out twice as far."""


@dataclass(frozen=True)
class Generator:
    """Other components, with the layout of the default ones. What a seed gives never changes within a version."""

    version: int
    generate: Callable[[Lots, int], dict[str, Any]]
    """Given seeded lots and the number of players, gives components as a file would hold them."""


class Narrator(ABC, Generic[S, B, C]):
    """A game in words. This is plain Python."""

    EVENTS: ClassVar[type[IntEnum]]
    """The kinds of event that the rules emit."""

    def __init__(self, components: C, box: B) -> None:
        self.components = components
        self.box = box

    @abstractmethod
    def action_name(self, state: S, action: int) -> str:
        """A name for any action number. It is unique among the legal ones, and tells the deciding seat no secret."""

    @abstractmethod
    def event_text(self, kind: int, seat: int, a: int, b: int, c: int) -> str:
        """One emitted event as a sentence."""

    @abstractmethod
    def describe(self, state: S, seat: int | None) -> str:
        """The position as that seat knows it or, for `None`, only what every seat knows."""

    @abstractmethod
    def breakdown(self, state: S, seat: int) -> dict[str, int]:
        """At the end, where a seat's points came from. The values sum to its score."""


@dataclass(frozen=True)
class Definition(Generic[S, B, C]):
    """Everything about one version of one game."""

    id: str
    """Such as "alea-v0"."""
    title: str
    players: tuple[int, ...]
    default_players: int
    schema: type[C]
    components: Path
    """The default components file."""
    unpack: Callable[[C, B], None]
    """Copies checked components into a blank box whose `num_players` is set."""
    actions: Callable[[B], Mapping[str, Block]]
    """The block for each span of `box.actions`."""
    observation: Callable[[B], Mapping[str, Block]]
    """The block for each span of `box.layout`."""
    rules: Rules[S, B]
    narrator: type[Narrator[S, B, C]]
    margin_scale: float
    """The lead in points that the `margin` reward counts as 1."""
    variants: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For each variant, the keys of the components that it overrides. Mappings are merged key by key."""
    features: ActionFeatures[S, B] | None = None
    bot: Bot[S, B] | None = None
    guide: Guide[S, B] | None = None
    """It needs a `bot`. Without one, search plays every game out to its end."""
    picture: str | None = None
    """The "module:attribute" of its `ludarium.render.Painter`, imported when first needed. By default, its text."""
    rulebook: Path | None = None
    """A Markdown file, for the page and the text environment. They leave out all from a chapter "Components" on."""
    named_components: Mapping[str, Mapping[int, Path]] = field(default_factory=dict)
    """Other components files, such as "mini", by their name and the number of players."""
    generator: Generator | None = None
    """It makes the sets "train" and "test"."""
    context: Callable[[C, B], Mapping[str, ArrayLike]] | None = None
    """One set of components as named blocks of numbers, for a network. Sets with one layout give the same shapes."""
    faces: Mapping[int, str] = field(default_factory=dict)
    """For a kind of event, those of its values, such as "bc", that only show how dice fell, where other events tell
    what came of it. Information keys ignore them, so throws with the same effect are one outcome."""
    player_rules: Callable[[C, int], str] | None = None
    """Given the components and the number of players, the rules in Markdown, for a player. By default, the rulebook."""
