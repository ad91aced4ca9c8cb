"""A game's definition with its options applied: all that its positions share."""

import hashlib
import json
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core import enum_index  # noqa: F401  (it registers itself with Numba)
from ludarium.core.base import Reward
from ludarium.core.definition import Definition, Narrator
from ludarium.core.layout import lay_out
from ludarium.core.loops import loops_for
from ludarium.core.record import zeros
from ludarium.core.registry import find_definition
from ludarium.core.sets import Sources, reference, resolve
from ludarium.core.wording import shown, unknown

OPTIONS = ("num_players", "variant", "components", "reward")
REWARDS = tuple(kind.name.lower() for kind in Reward)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


def checked_players(definition: Definition[Any, Any, Any], num_players: int | None) -> int:
    if num_players is None:
        return definition.default_players
    if not isinstance(num_players, int | np.integer) or num_players not in definition.players:
        counts = ", ".join(map(str, definition.players))
        raise ValueError(f"{definition.id} is not for {shown(num_players)} players; the choices are {counts}")
    return int(num_players)


class Engine:
    """What lies behind a `Game`: its checked sets of components, a box for each, and its loops. It never changes."""

    def __init__(
        self,
        name: str | Definition[Any, Any, Any],
        num_players: int | None,
        variant: str | None,
        components: Sources | None,
        reward: str,
    ) -> None:
        definition = name if isinstance(name, Definition) else find_definition(name)
        num_players = checked_players(definition, num_players)
        if variant is not None and variant not in list(definition.variants):
            raise ValueError(unknown(f"variant of {definition.id},", variant, definition.variants))
        if reward not in REWARDS:
            raise ValueError(unknown("reward", reward, REWARDS))
        self.name = name
        """As it was given, so that another process finds the same definition."""
        self.definition = definition
        self.num_players, self.variant, self.reward = num_players, variant, reward
        self._custom = components is not None

        changes = {} if variant is None else definition.variants[variant]
        self.sets, self.series, stored_hash = resolve(definition, components, changes, num_players)
        if stored_hash is not None and stored_hash != self.components_hash:
            raise ValueError(f"the sets {self.series!r} of {self} are not those with the hash {shown(stored_hash)}")
        self.boxes = zeros(definition.rules.box, len(self.sets))
        self.action_layout, self.layout, self.shapes = self._unpack(0)
        for index in range(1, len(self.sets)):
            self._check_alike(index, *self._unpack(index))
        self.num_actions = max(span.stop for span in self.action_layout.values())
        self.observation_size = max(span.stop for span in self.layout.values())
        self.action_feature_names = tuple(definition.features.record.MEANINGS) if definition.features else ()
        self._narrators: dict[int, Narrator[Any, Any, Any]] = {}
        self.loops = loops_for(definition.title, definition.rules, definition.features, definition.bot)

    def _unpack(self, index: int) -> tuple[dict[str, slice], dict[str, slice], dict[str, tuple[int, ...]]]:
        definition, box = self.definition, self.boxes[index]
        box.num_players, box.margin_scale = self.num_players, definition.margin_scale
        box.reward = REWARDS.index(self.reward)
        definition.unpack(self.sets[index], box)
        blocks = definition.observation(box)
        shapes = {name: block.axes for name, block in blocks.items()}
        return lay_out(box.actions, definition.actions(box)), lay_out(box.layout, blocks), shapes

    def _check_alike(self, index: int, actions: dict[str, slice], _: object, shapes: dict[str, Any]) -> None:
        for what, own, first in (("observation", shapes, self.shapes), ("action", actions, self.action_layout)):
            if differing := [name for name in first if own[name] != first[name]]:
                raise ValueError(
                    f"components[{index}] has another layout than components[0]: the {what} block {differing[0]!r} "
                    "has another size, so one network could not play both"
                )

    @property
    def components(self) -> Any:
        if len(self.sets) > 1:
            raise ValueError(f"this game has {len(self.sets)} sets of components; state.components is the one in play")
        return self.sets[0]

    @property
    def narrator(self) -> Narrator[Any, Any, Any]:
        """Of a game with one set."""
        return self.definition.narrator(self.components, self.boxes[0])

    def narrator_of(self, position: Any) -> Narrator[Any, Any, Any]:
        if (number := position["box_number"]) not in self._narrators:
            self._narrators[number] = self.definition.narrator(self.sets[number], self.boxes[number])
        return self._narrators[number]

    def options(self) -> dict[str, Any]:
        components: Any = None
        if self.series:
            components = reference(self.definition, self.series, self.components_hash)
        elif self._custom:
            components = [one.model_dump() for one in self.sets] if len(self.sets) > 1 else self.sets[0].model_dump()
        return dict(zip(OPTIONS, (self.num_players, self.variant, components, self.reward), strict=True))

    @cached_property
    def set_hashes(self) -> list[str]:
        return [_digest(one.model_dump()) for one in self.sets]

    @cached_property
    def set_keys(self) -> NDArray[np.uint64]:
        return np.array([int(digest, 16) for digest in self.set_hashes], np.uint64)

    @cached_property
    def components_hash(self) -> str:
        return _digest(self.set_hashes) if len(self.sets) > 1 else self.set_hashes[0]

    @cached_property
    def layout_hash(self) -> str:
        actions = [(name, span.stop) for name, span in self.action_layout.items()]
        return _digest([self.definition.id, self.num_players, self.shapes, actions, self.action_feature_names])

    @cached_property
    def faces(self) -> NDArray[np.int64]:
        """For each kind of event, the values that keys ignore, as bits. Higher kinds have none."""
        faces = self.definition.faces
        masks = [sum(1 << "abc".index(v) for v in faces.get(kind, "")) for kind in range(max(faces, default=-1) + 1)]
        return np.array(masks, np.int64)

    @cached_property
    def contexts(self) -> NDArray[np.float32]:
        """[sets, size]. A game without a context has no columns."""
        describe, rows = self.definition.context, []
        for index, (components, box) in enumerate(zip(self.sets, self.boxes, strict=True)):
            blocks = describe(components, box).values() if describe else ()
            rows.append(np.concatenate([[], *map(np.ravel, blocks)]))
            if len(rows[index]) != len(rows[0]):
                raise ValueError(f"components[{index}] has a context of another size than components[0]")
        return np.array(rows, np.float32)

    def checked_seat(self, seat: int) -> int:
        if not isinstance(seat, int | np.integer) or not 0 <= seat < self.num_players:
            raise ValueError(f"a seat is a whole number from 0 to {self.num_players - 1}, not {shown(seat)}")
        return int(seat)

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.name, *self.options().values())

    def __deepcopy__(self, _memo: object) -> "Engine":
        return self

    def __repr__(self) -> str:
        sets = f", {len(self.sets)} sets of components" if len(self.sets) > 1 else ""
        return f"<Game {self.definition.id} for {self.num_players}{f', {self.variant}' if self.variant else ''}{sets}>"
