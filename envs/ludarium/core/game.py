"""A game at one table: its rules, its options and its spaces."""

import hashlib
import json
from typing import Any

import numpy as np

from ludarium.core.base import Reward
from ludarium.core.definition import Definition
from ludarium.core.layout import lay_out
from ludarium.core.loops import loops_for
from ludarium.core.record import zeros
from ludarium.core.registry import find_definition
from ludarium.core.schema import Source, load
from ludarium.core.state import State
from ludarium.core.wording import shown, unknown

OPTIONS = ("num_players", "variant", "components", "reward")
REWARDS = tuple(kind.name.lower() for kind in Reward)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


class Game:
    """A game with its options fixed. It never changes, and any number of states and batches may share it.

    Make one with `ludarium.game`.
    """

    id: str
    """The versioned name, such as "alea-v0"."""
    num_players: int
    num_actions: int
    observation_size: int
    variant: str | None
    reward: str
    layout: dict[str, slice]
    """Where each feature lies in an observation."""
    shapes: dict[str, tuple[int, ...]]
    """The shape of each feature of `layout`, which is stored in row-major order."""
    action_layout: dict[str, slice]
    """The action numbers of each kind of action."""
    action_feature_names: tuple[str, ...]
    """The columns of `View.action_features`."""

    def __init__(
        self,
        name: str | Definition[Any, Any, Any],
        *,
        num_players: int | None = None,
        variant: str | None = None,
        components: Source | None = None,
        reward: str = "win",
    ) -> None:
        definition = name if isinstance(name, Definition) else find_definition(name)
        if num_players is None:
            num_players = definition.default_players
        if not isinstance(num_players, int | np.integer) or num_players not in definition.players:
            counts = ", ".join(map(str, definition.players))
            raise ValueError(f"{definition.id} is not for {shown(num_players)} players; the choices are {counts}")
        if variant is not None and variant not in list(definition.variants):
            raise ValueError(unknown(f"variant of {definition.id},", variant, definition.variants))
        if reward not in REWARDS:
            raise ValueError(unknown("reward", reward, REWARDS))
        self.id, self.num_players, self.variant, self.reward = definition.id, int(num_players), variant, reward
        self._name, self._definition, self._custom = name, definition, components is not None

        source = definition.components if components is None else components
        changes = {} if variant is None else definition.variants[variant]
        self._components = load(definition.schema, source, changes, self.num_players)
        self._boxes = zeros(definition.rules.box)
        box = self._boxes[0]
        box.num_players, box.reward, box.margin_scale = num_players, REWARDS.index(reward), definition.margin_scale
        definition.unpack(self._components, box)

        blocks = definition.observation(box)
        self.action_layout = lay_out(box.actions, definition.actions(box))
        self.layout = lay_out(box.layout, blocks)
        self.shapes = {name: block.axes for name, block in blocks.items()}
        self.num_actions = max(span.stop for span in self.action_layout.values())
        self.observation_size = max(span.stop for span in self.layout.values())
        self.action_feature_names = tuple(definition.features.record.MEANINGS) if definition.features else ()
        self._narrator = definition.narrator(self._components, box)
        self._loops = loops_for(definition.title, definition.rules, definition.features, definition.bot)

    @staticmethod
    def _given(game: "str | Game", options: dict[str, Any]) -> "Game":
        """The game that a caller means: a name with options, or a finished `Game` without."""
        if not isinstance(game, Game):
            for key in options:
                if key not in OPTIONS:
                    raise ValueError(unknown("option", key, OPTIONS))
            return Game(game, **options)
        if options:
            raise ValueError(f"{game} already has its options; give a name to set {', '.join(options)}")
        return game

    @property
    def components(self) -> dict[str, Any]:
        """A copy of the components in play, the variant's changes included, to edit and pass as `components=`."""
        components: dict[str, Any] = self._components.model_dump()
        return components

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that make this game again, as plain data. `components` is `None` for the default ones."""
        components = self.components if self._custom else None
        return {
            "num_players": self.num_players,
            "variant": self.variant,
            "components": components,
            "reward": self.reward,
        }

    @property
    def components_hash(self) -> str:
        """Equal for two games with the same components in play."""
        return _digest(self.components)

    @property
    def layout_hash(self) -> str:
        """Equal for two games whose observations, actions and action features are laid out alike."""
        actions = [(name, span.stop) for name, span in self.action_layout.items()]
        return _digest([self.id, self.num_players, self.shapes, actions, self.action_feature_names])

    def new_state(self, seed: int | None = None, *, record: bool = False) -> State:
        """Deals a game. `record=True` keeps its events. With no seed, the operating system gives one."""
        return State._dealt(self, seed, record)

    def _checked_seat(self, seat: int) -> int:
        if not isinstance(seat, int | np.integer) or not 0 <= seat < self.num_players:
            raise ValueError(f"a seat is a whole number from 0 to {self.num_players - 1}, not {shown(seat)}")
        return int(seat)

    def __reduce__(self) -> tuple[Any, ...]:
        return _remake, (self._name, self.options)

    def __deepcopy__(self, _memo: object) -> "Game":
        return self

    def __repr__(self) -> str:
        return f"<Game {self.id} for {self.num_players}{f', {self.variant}' if self.variant else ''}>"


def _remake(name: str | Definition[Any, Any, Any], options: dict[str, Any]) -> Game:
    return Game(name, **options)
