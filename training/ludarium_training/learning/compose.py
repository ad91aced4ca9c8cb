"""From overrides to the configs of one run or of a sweep."""

import itertools
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ludarium_training.learning.composer import Composer, composer
from ludarium_training.learning.config import Config, validated
from ludarium_training.learning.folder import check_unchanged, folder_of, stored_config
from ludarium_training.learning.overrides import alternatives, choosing_game, key_of
from ludarium_training.networks.loading import OUR_NETWORKS

Job = dict[str, Any]
_OUR_FACTORY = re.compile(r"ludarium\.games\.\w+\.foils:[a-z]\w*")
_OUR_LEARNERS = re.compile(r"ludarium_training\.learners\.\w+\.[A-Z]\w*")
_SET_BY_INIT = ("action_features=true", "context=false")


def _imports(config: Config) -> set[str]:
    """What a config names outside Ludarium: its network, its learner, its game and its opponents."""
    names = {config.game.name, *config.eval.opponents, *(one.agent for one in config.opponents.fixed)}
    names = {name for name in names if ":" in name and not _OUR_FACTORY.fullmatch(name) and not Path(name).exists()}
    for section, ours in ((config.network, OUR_NETWORKS), (config.learner, _OUR_LEARNERS)):
        if not ours.fullmatch(target := str(section.get("_target_"))):
            names.add(target)
    return names


def _copy_key(key: str, source: Job, target: Job) -> None:
    first, _, rest = key.partition(".")
    if rest and isinstance(source.get(first), dict) and isinstance(target.get(first), dict):
        _copy_key(rest, source[first], target[first])
    elif first in source:
        target[first] = source[first]
    else:
        target.pop(first, None)


def _resumed(job: Job, overrides: Sequence[str], files: Composer) -> Job:
    """A run that is resumed keeps its stored config, but for the keys that the command gives."""
    given = validated(job)
    run = folder_of(given)
    if run is None or not given.resume or (stored := stored_config(run)) is None:
        return job
    if "game.name" not in files.keys_given(overrides):  # the run's game decides which of the user's files apply
        overrides = [*choosing_game(stored.game.name, stored.game.name, files.folder), *overrides]
        job = files.compose(overrides)
    merged = stored.model_dump(mode="json")
    for key in files.keys_given(overrides):
        _copy_key(key, job, merged)
    merged |= {"out": given.out, "resume": True, "trust": given.trust}
    config = validated(merged)
    if stored.init and not given.init:  # later, the network of `init` hides a change to the config's
        check_unchanged(run, stored, config.model_copy(update={"game": stored.game}))
    if not given.trust and (names := _imports(config) - _imports(given)):
        raise ValueError(
            f"resuming {run} would import {min(names)}, which runs its code; if you trust it, add trust=true"
        )
    return merged


def _job_name(overrides: Sequence[str]) -> str:
    return re.sub(r"[^\w.,=+-]+", "_", ",".join(overrides).replace("'", ""))[:200] or "job"


def named_jobs(
    arguments: Sequence[str], *, sweep: bool = False, config_dir: Path | None = None, config_name: str = "train"
) -> dict[str, Job]:
    """Each job's config, by a name made of its swept values. In a sweep, that names its folder under `out`."""
    choices = [alternatives(argument, sweep) for argument in arguments]
    jobs = {}
    with composer(config_dir, config_name) as files:
        for overrides in itertools.product(*choices):
            name = _job_name([one for one, options in zip(overrides, choices, strict=True) if len(options) > 1])
            if name in jobs:
                raise ValueError("two jobs of this sweep would share a folder; give each value once")
            job = files.compose(overrides)
            replaced = [one for one in overrides if key_of(one).startswith("network") or one in _SET_BY_INIT]
            if job.get("init") and replaced:
                warnings.warn(f"{replaced[0]} has no effect, as init brings its own network", stacklevel=2)
            if sweep and (root := validated(job).out) is not None:
                job["out"] = str(Path(root, name))
            jobs[name] = _resumed(job, overrides, files)
    return jobs


def compose_jobs(arguments: Sequence[str], **options: Any) -> list[Job]:
    return list(named_jobs(arguments, **options).values())
