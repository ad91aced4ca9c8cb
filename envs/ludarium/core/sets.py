"""What `components=` may mean: the default set, a file, a dict, a name, or a list of sets."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ludarium.core.definition import Definition
from ludarium.core.lots import Lots
from ludarium.core.schema import Source, load
from ludarium.core.wording import listing, shown, unknown

Sources = Source | Sequence[Source]

SERIES = {"train": range(200), "test": range(1_000_000, 1_000_100)}
"""The seeds of the generated sets that have a name."""
MOST_SETS = 2_000
_REFERENCE = ("generated", "version", "hash")


class Sets(NamedTuple):
    checked: list[Any]
    series: str | None = None
    hash: str | None = None
    """What a stored reference says that they hash to."""


def is_name(components: object, others: Iterable[str] = ()) -> bool:
    """Whether this is a name such as "train". A file of that name comes first, but a folder does not."""
    names = [*SERIES, "mini", *others]
    return (
        isinstance(components, str)
        and components in names
        and (os.path.isdir(components) or not os.path.exists(components))
    )


def reference(definition: Definition[Any, Any, Any], series: str, digest: str | None = None) -> dict[str, Any]:
    """How a stored file names generated sets. As `components=`, this never means a path. Any hash is checked."""
    return dict(zip(_REFERENCE, (series, _generator(definition).version, digest), strict=True))


def _generator(definition: Definition[Any, Any, Any]) -> Any:
    if definition.generator is None:
        raise ValueError(f"{definition.id} has no generator of components; give a file, a dict, or a list of those")
    return definition.generator


def generated(definition: Definition[Any, Any, Any], seed: int, variant: Mapping[str, Any], num_players: int) -> Any:
    components = _generator(definition).generate(Lots(seed), num_players)
    return load(definition.schema, components, variant, num_players, f"the components generated from seed {seed}")


def _named(definition: Definition[Any, Any, Any], name: str, num_players: int) -> Source:
    tables = definition.named_components.get(name)
    if not tables:
        raise ValueError(f"{definition.id} has no components named {name!r}, and there is no file of that name")
    if num_players not in tables:
        counts = listing(list(map(str, tables)))
        raise ValueError(f"{definition.id} has components named {name!r} for {counts} players, not for {num_players}")
    return tables[num_players]


def _series(
    definition: Definition[Any, Any, Any], stored: Mapping[str, Any], variant: Mapping[str, Any], num_players: int
) -> Sets:
    series, version, digest = (stored[key] for key in _REFERENCE)
    if series not in list(SERIES):
        raise ValueError(unknown("series of generated components", series, SERIES))
    if version != (own := _generator(definition).version):
        raise ValueError(f"these components need version {shown(version)} of {definition.id}'s generator, not {own}")
    return Sets([generated(definition, seed, variant, num_players) for seed in SERIES[series]], series, digest)


def resolve(
    definition: Definition[Any, Any, Any], components: Sources | None, variant: Mapping[str, Any], num_players: int
) -> Sets:
    """The checked sets, each with the variant's changes on top."""
    if isinstance(components, str) and is_name(components, definition.named_components):
        is_series = components in SERIES and components not in definition.named_components
        components = reference(definition, components) if is_series else _named(definition, components, num_players)
    if isinstance(components, Mapping) and set(components) == set(_REFERENCE):
        return _series(definition, components, variant, num_players)
    if isinstance(components, str | bytes) or not isinstance(components, Sequence):
        source = definition.components if components is None else components
        return Sets([load(definition.schema, source, variant, num_players)])
    if not 1 <= len(components) <= MOST_SETS:
        raise ValueError(f"a list of components must have 1 to {MOST_SETS:,} sets, not {len(components):,}")
    numbered = enumerate(components)
    return Sets([load(definition.schema, one, variant, num_players, f"components[{index}]") for index, one in numbered])
