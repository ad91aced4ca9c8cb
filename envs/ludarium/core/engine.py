"""A game's definition with its options applied: all that its positions share."""

import hashlib
import json
from typing import Any

import numpy as np

from ludarium.core import enum_index  # noqa: F401  (it registers itself with Numba)
from ludarium.core.base import Reward
from ludarium.core.definition import Definition
from ludarium.core.layout import lay_out
from ludarium.core.loops import loops_for
from ludarium.core.record import zeros
from ludarium.core.registry import find_definition
from ludarium.core.schema import Source, load
from ludarium.core.wording import shown, unknown

OPTIONS = ("num_players", "variant", "components", "reward")
REWARDS = tuple(kind.name.lower() for kind in Reward)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


class Engine:
    """What lies behind a `Game`: its checked components, box, narrator and compiled loops. It never changes."""

    def __init__(
        self,
        name: str | Definition[Any, Any, Any],
        num_players: int | None,
        variant: str | None,
        components: Source | None,
        reward: str,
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
        self.name = name
        """As it was given, so that another process finds the same definition."""
        self.definition = definition
        self.num_players, self.variant, self.reward = int(num_players), variant, reward
        self._custom = components is not None

        source = definition.components if components is None else components
        changes = {} if variant is None else definition.variants[variant]
        self.components = load(definition.schema, source, changes, self.num_players)
        self.boxes = zeros(definition.rules.box)
        box = self.boxes[0]
        box.num_players, box.reward, box.margin_scale = num_players, REWARDS.index(reward), definition.margin_scale
        definition.unpack(self.components, box)

        blocks = definition.observation(box)
        self.action_layout = lay_out(box.actions, definition.actions(box))
        self.layout = lay_out(box.layout, blocks)
        self.shapes = {name: block.axes for name, block in blocks.items()}
        self.num_actions = max(span.stop for span in self.action_layout.values())
        self.observation_size = max(span.stop for span in self.layout.values())
        self.action_feature_names = tuple(definition.features.record.MEANINGS) if definition.features else ()
        self.narrator = definition.narrator(self.components, box)
        self.loops = loops_for(definition.title, definition.rules, definition.features, definition.bot)

    def options(self) -> dict[str, Any]:
        components = self.components.model_dump() if self._custom else None
        return dict(zip(OPTIONS, (self.num_players, self.variant, components, self.reward), strict=True))

    def components_hash(self) -> str:
        return _digest(self.components.model_dump())

    def layout_hash(self) -> str:
        actions = [(name, span.stop) for name, span in self.action_layout.items()]
        return _digest([self.definition.id, self.num_players, self.shapes, actions, self.action_feature_names])

    def checked_seat(self, seat: int) -> int:
        if not isinstance(seat, int | np.integer) or not 0 <= seat < self.num_players:
            raise ValueError(f"a seat is a whole number from 0 to {self.num_players - 1}, not {shown(seat)}")
        return int(seat)

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.name, *self.options().values())

    def __deepcopy__(self, _memo: object) -> "Engine":
        return self

    def __repr__(self) -> str:
        return f"<Game {self.definition.id} for {self.num_players}{f', {self.variant}' if self.variant else ''}>"
