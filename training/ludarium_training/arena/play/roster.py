"""A tournament's entrants: sweeps and runs opened up, labels made unique, and training seeds grouped by method."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ludarium import Game
from ludarium.agents.lookup import path_named, split_label
from ludarium.core.checks import whole_number
from ludarium.core.wording import shown
from ludarium_training.arena.play.entrants import Entrant, Given, digest, enter, printable, told_apart
from ludarium_training.checkpoints import RUN_FOLDER, CheckpointInfo, checkpoints_of, read_info
from ludarium_training.learning.config import Config

Agents = Iterable[Given] | Mapping[str, Given]

_NOT_THE_METHOD = ("seed", "checkpoint_every", "eval", "trust", "device", "threads", "kernels")
"""The keys in which the configs of one method's runs may differ."""
_LENGTH = "total_steps"


class _Entry(NamedTuple):
    label: str
    given: Given
    method: str | None = None

    @property
    def path(self) -> Path | None:
        return path_named(self.given) if isinstance(self.given, str | os.PathLike) else None


def _labelled(agents: Agents) -> Iterator[_Entry]:
    if isinstance(agents, Mapping):
        yield from (_Entry(str(label), given) for label, given in agents.items())
        return
    if isinstance(agents, str | os.PathLike):
        agents = [agents]
    if not isinstance(agents, Iterable):
        raise ValueError(f"agents must be a list, or a dict by label, not {shown(agents)}")
    for given in agents:
        if isinstance(given, str):
            yield _Entry(*split_label(given))
        else:
            yield _Entry(os.fspath(given) if isinstance(given, os.PathLike) else type(given).__name__, given)


def _kind(entry: _Entry) -> str | None:
    """Entries of one kind can be seeds of one method: checkpoints, or one factory with different arguments."""
    if entry.path:
        return "checkpoint"
    parts = entry.given.split(":", 2) if isinstance(entry.given, str) else ()
    return ":".join(parts[:2]) if len(parts) == 3 else None


def _numbered(entries: Sequence[_Entry]) -> Iterator[_Entry]:
    """A label that several entries share names their method, and they become `label/1`, `label/2` and so on."""
    for entry in entries:
        sharing = [other for other in entries if other.label == entry.label]
        if len(sharing) == 1:
            yield entry
            continue
        kinds, sources = {_kind(other) for other in sharing}, [other.path or other.given for other in sharing]
        if len(kinds) > 1 or None in kinds or len(set(sources)) < len(sources):
            raise ValueError(
                f"two agents are called {printable(entry.label)}; give each its own label, as in LABEL=AGENT. "
                "Only different runs, or one factory with different arguments, share a label, as seeds of one method"
            )
        yield _Entry(f"{entry.label}/{sharing.index(entry) + 1}", entry.given, entry.label)


def _runs(entry: _Entry) -> list[_Entry]:
    """A sweep's folder stands for the runs in it."""
    path = entry.path
    runs = [child for child in sorted(path.glob("*")) if checkpoints_of(child)] if path else []
    if not (path and runs) or checkpoints_of(path):
        return [entry]
    return [entry._replace(label=f"{entry.label.rstrip('/')}/{run.name}", given=run) for run in runs]


def _checkpoints(entry: _Entry, most: int | None) -> list[_Entry]:
    """A run's checkpoints: all, or `most` that are evenly spaced and include the first and the latest."""
    saved = checkpoints_of(entry.path) if entry.path else []
    if most == 1 or not saved:
        return [entry]
    if most is not None and most < len(saved):
        saved = [saved[round(index * (len(saved) - 1) / (most - 1))] for index in range(most)]
    return [entry._replace(label=f"{entry.label.rstrip('/')}@{read_info(path).steps}", given=path) for path in saved]


def _latest_of_its_run(source: object, info: CheckpointInfo) -> CheckpointInfo | None:
    """A run that is resumed may change its config, so its latest checkpoint speaks for all. A lone one has no run."""
    if isinstance(source, Path) and source.parent.name == RUN_FOLDER:
        with contextlib.suppress(ValueError, IndexError):
            if (latest := read_info(checkpoints_of(source.parent.parent)[-1])).seed == info.seed:
                return latest
    return None


def _method(config: dict[str, Any]) -> dict[str, Any]:
    """The settings that make a method. Keys that an earlier release lacked get their defaults."""
    with contextlib.suppress(ValueError):
        config = Config.model_validate({"out": None, "resume": False, "progress": False} | config).model_dump()
    return {key: value for key, value in config.items() if key not in (*_NOT_THE_METHOD, _LENGTH)}


def _recipes(entrants: Sequence[Entrant]) -> dict[str, tuple[str, int]]:
    """By a checkpoint's key: what is equal for those that were trained alike but for the seed, and its seed.

    One that was copied out of its run is taken to be of the longest run with its settings and seed. One from a user's
    own loop has none.
    """
    found, longest = {}, defaultdict[tuple[str, int], int](int)
    for entrant in entrants:
        if entrant.info is not None and entrant.info.config:
            latest = _latest_of_its_run(entrant.source, entrant.info)
            info = latest or entrant.info
            settings, length = (
                digest(_method(info.config), info.network, info.components_hash),
                info.config.get(_LENGTH),
            )
            length = length if isinstance(length, int) else 0
            longest[settings, info.seed] = max(longest[settings, info.seed], length)
            found[entrant.key] = settings, info.seed, length if latest else None
    return {
        key: (digest(settings, length or longest[settings, seed]), seed)
        for key, (settings, seed, length) in found.items()
    }


def _with_runs_and_methods(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Groups the runs whose configs differ only in the seed, under what their labels have in common."""
    recipes = _recipes(entrants)
    alike: defaultdict[str, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        if entrant.method is None and entrant.key in recipes:
            alike[recipes[entrant.key][0]].append(entrant)
    methods = {entrant.key: entrant.method for entrant in entrants}
    for group in alike.values():
        if len({recipes[entrant.key] for entrant in group}) > 1:
            name = os.path.commonprefix([entrant.label for entrant in group]) + "*"  # noqa: RUF071
            if name == "*" or name in methods.values():
                name = f"seeds of {group[0].label}"
            methods |= dict.fromkeys((entrant.key for entrant in group), name)
    runs = {key: digest(recipe) for key, recipe in recipes.items()}
    return [replace(entrant, method=methods[entrant.key], run=runs.get(entrant.key)) for entrant in entrants]


def _entered(agents: Agents, game: Game, most: int | None, greedy: bool, trust: bool) -> list[Entrant]:
    runs = [run for entry in _numbered(list(_labelled(agents))) for run in _runs(entry)]
    entries = [entry for run in runs for entry in _checkpoints(run, most)]
    labels = [entry.label for entry in entries]
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise ValueError(f"two agents are called {printable(repeated[0])}; give each its own label, as in LABEL=AGENT")
    entrants = [
        replace(enter(entry.given, game, greedy=greedy, trust=trust, label=entry.label), method=entry.method)
        for entry in entries
    ]
    return _with_runs_and_methods(told_apart(entrants))


def roster(
    agents: Agents, game: Game, checkpoints: int | Literal["all"], *, greedy: bool, trust: bool
) -> list[Entrant]:
    most = None if checkpoints == "all" else whole_number("checkpoints, unless 'all',", checkpoints, 1)
    if len(entrants := _entered(agents, game, most, greedy, trust)) < 2:
        raise ValueError(f"a tournament needs two agents or more, not {len(entrants)}; add one, such as heuristic")
    return entrants


def seeds_of(agent: Given, game: Game, *, greedy: bool, trust: bool) -> list[Entrant]:
    """One agent, or the runs in a sweep's folder, which must differ in their seeds and in nothing else."""
    first, *others = seeds = _entered([agent], game, 1, greedy, trust)
    for index, other in enumerate(others, 1):
        if other.method is None or other.method != first.method or other.run in {one.run for one in seeds[:index]}:
            raise ValueError(
                f"{printable(other.label)} is not another seed of the training of {printable(first.label)}, so they "
                "cannot be pooled; give a folder whose runs differ only in the seed, or one run"
            )
    return seeds
