"""A run: every check first, then the loop that updates, evaluates, logs and saves."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from omegaconf import DictConfig

import ludarium
from ludarium.agents.lookup import SHIPPED, path_named, split_label
from ludarium.core.stream import derive
from ludarium.core.wording import shown
from ludarium_training import checkpoints
from ludarium_training.checkpoints import CheckpointInfo, checkpoint_at, read_info
from ludarium_training.files import new_folder
from ludarium_training.learning import storage
from ludarium_training.learning.collecting import DivergedError
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.composer import plain
from ludarium_training.learning.config import Config, validated
from ludarium_training.learning.devices import borrowed_torch, seed_torch
from ludarium_training.learning.evaluating import check_evaluation, evaluation
from ludarium_training.learning.folder import RUN_FILE, check_free, claimed, folder_of, latest_checkpoint, stored_config
from ludarium_training.learning.following import SAVE, UPDATE, brief, follow
from ludarium_training.learning.launching import assembled
from ludarium_training.learning.logs import Logs
from ludarium_training.learning.team import Team
from ludarium_training.learning.trainer import Trainer
from ludarium_training.networks.base import Network
from ludarium_training.networks.loading import Tensors, build_network, load_network

CHECKPOINTS_BY_DEFAULT = 20


@dataclass
class Update:
    """What a callback is given after each update, once that has been logged and any checkpoint saved."""

    run: Path
    steps: int
    logged: dict[str, float]
    """The new row of `progress.csv`, by column."""
    checkpoint: Path | None
    """The one that this update saved, if any."""
    network: Network
    """The agent's, for reading only."""
    stopped: bool = False

    def stop(self) -> None:
        """Ends the run after this update, with a checkpoint. It can be resumed."""
        self.stopped = True


Callback = Callable[[Update], object]


def train(*overrides: str | Mapping[str, Any], callbacks: Iterable[Callback] = ()) -> Path:
    """Trains one agent, and returns its run's folder.

    Give overrides as on the command line, `train("game=alea", "total_steps=2e6")`, or one whole config as a dict. Each
    of `callbacks` is called with an `Update` after every update, in this process.
    """
    listed = list(callbacks) if isinstance(callbacks, Iterable) else None
    if listed is None or not all(map(callable, listed)):
        raise ValueError(f"callbacks must be a list of functions that take an update, not {shown(callbacks)}")
    if len(overrides) == 1 and isinstance(overrides[0], Mapping):
        job = overrides[0]
    else:
        (job,) = compose_jobs([str(override) for override in overrides])
    return _train(validated(plain(job) if isinstance(job, DictConfig) else job), listed)


def _train(config: Config, callbacks: Sequence[Callback]) -> Path:
    with assembled(config.workers) as team:
        if team.rank:
            return follow(team)
        with borrowed_torch(config) as device:
            return Run(config, device, team).train(callbacks)


def check(config: Config) -> None:
    """Raises what `train` would before its first update, and writes nothing."""
    with borrowed_torch(config) as device:
        Run(config, device, Team())


def settled(config: Config, game: ludarium.Game) -> Config:
    """The config as it is stored. It holds the components themselves, so that their file may change or go."""
    return config.model_copy(update={"game": config.game.model_copy(update=game.options)})


def _inheriting(config: Config, network: dict[str, Any], action_features: bool, context: bool) -> Config:
    """With `init`, that agent's network replaces the config's."""
    if action_features and not config.action_features:
        raise ValueError(f"init={config.init} reads action features, so action_features=false cannot be obeyed")
    if config.context and not context:
        raise ValueError(f"init={config.init} reads no context, so context=true cannot be obeyed")
    return config.model_copy(update={"network": network, "action_features": action_features, "context": context})


def _source(name: str) -> Path | str | None:
    """What `checkpoint_at` takes, if an agent's name is that of a checkpoint."""
    return path_named(name) or (name if name in SHIPPED else None)


def _lineage(config: Config, game: ludarium.Game, before: CheckpointInfo | None) -> dict[str, list[str] | None]:
    """The opponents and sets of components that the agent has met: in this run, and `before` it.

    The benchmark asks whether it met the latest shipped agent. It did under any other name too, and if it began as it.
    """
    sets = {*checkpoints.sets_named(game), *(checkpoints.trained_on(before) if before else ())}
    met, names = before.trained_against if before else [], [one.agent for one in config.opponents.fixed]
    sources = filter(None, (_source(split_label(name)[1]) for name in names))
    networks = [*(read_info(checkpoint_at(source, game)) for source in sources), *([before] if before else [])]
    names += [name for name in SHIPPED[1:] if any(checkpoints.shipped_as(info, game, name) for info in networks)]
    return {"trained_against": None if met is None else sorted({*met, *names}), "trained_on": sorted(sets)}


class Run:
    """The leader's. Making one checks the config, and reads what there is to resume from. Only `train` writes."""

    def __init__(self, config: Config, device: torch.device, team: Team) -> None:
        if config.resume and config.out is None:
            raise ValueError("resume=true needs out=FOLDER, the run to go on with")
        self._began = time.process_time()
        self._cwd = Path.cwd()  # an opponent's code may leave it
        self._folder = folder_of(config)
        self._resumed_from = latest_checkpoint(self._cwd / self._folder) if self._folder else None
        game = config.game.make()
        config = settled(config, game)
        if config.init and (stored := stored_config(self._folder)) and config.resume:
            config = _inheriting(config, stored.network, stored.action_features, stored.context)
        if self._folder:
            check_free(self._folder, config)
        seed_torch(device, derive(config.seed, "weights"))
        config, network, before = self._first_network(config, game)
        self._lineage = _lineage(config, game, before)
        self.trainer = Trainer(game, network, config, device, team)
        state: Tensors = {}
        if self._resumed_from and before:
            state = storage.restore(self.trainer, self._resumed_from, before.steps)
            self._began -= before.cpu_seconds
        self.trainer.try_network()
        check_evaluation(self.trainer)
        brief(self.trainer, state)

    def _first_network(self, config: Config, game: ludarium.Game) -> tuple[Config, Network, CheckpointInfo | None]:
        """With the checkpoint that its weights are from, if any."""
        if config.init is not None and not self._resumed_from:
            folder = checkpoint_at(_source(config.init) or Path(config.init).expanduser(), game)
            network, info = load_network(folder, game, trust=config.trust), read_info(folder)
            return _inheriting(config, info.network, info.action_features, network.reads_context), network, info
        try:
            network = build_network(config.network, game, config.action_features, config.context)
        except ValueError as error:
            if self._folder and self._resumed_from:
                error.add_note(f"(the network in {self._folder / RUN_FILE})")
            raise
        saved = self._resumed_from
        return config, network, storage.restore_weights(network, game, saved) if saved else None

    def train(self, callbacks: Sequence[Callback]) -> Path:
        trainer = self.trainer
        config = trainer.config
        with contextlib.chdir(self._cwd):
            as_given = self._folder or new_folder(trainer.game.id)
        run = self._cwd / as_given
        with claimed(run, config, self._resumed_from), _explained(run):
            logs = Logs(run, trainer.steps, config.total_steps, bar=config.progress)
            with contextlib.closing(logs):
                while trainer.steps < config.total_steps:
                    update = self._advance(run, logs)
                    for callback in callbacks:
                        callback(update)
                    if update.stopped:
                        self._stop(update)
                        break
        trainer.team.announce([str(as_given)])
        return as_given

    def _advance(self, run: Path, logs: Logs) -> Update:
        """One update, and a checkpoint if one is due."""
        trainer = self.trainer
        config = trainer.config
        before = trainer.steps
        started = time.perf_counter()
        trainer.team.announce(UPDATE)
        values = trainer.update()
        values["time/samples_per_second"] = (trainer.steps - before) / (time.perf_counter() - started)
        every = config.checkpoint_every or -(-config.total_steps // CHECKPOINTS_BY_DEFAULT)
        due = trainer.steps // every > before // every or trainer.steps >= config.total_steps
        if due:
            trainer.try_network()
            values |= evaluation(trainer)
        values["time/cpu_seconds"] = self._cpu_seconds()
        logs.write(trainer.steps, values)
        return Update(run, trainer.steps, values, self._save(run) if due else None, trainer.playing)

    def _stop(self, update: Update) -> None:
        """Fixed opponents can be resumed only where an unbroken run renews them, so with those it is interim."""
        trainer = self.trainer
        latest = latest_checkpoint(update.run)
        if trainer.steps and (latest is None or latest.name != checkpoints.folder_name(trainer.steps)):
            trainer.try_network()
            self._save(update.run, resumable=not trainer.league.has_fixed)

    def _save(self, run: Path, *, resumable: bool = True) -> Path:
        trainer, state = self.trainer, None
        if resumable:
            trainer.team.announce(SAVE)
            state = trainer.checkpoint()
        return storage.save(trainer, run, state, cpu_seconds=round(self._cpu_seconds(), 1), **self._lineage)

    def _cpu_seconds(self) -> float:
        return time.process_time() - self._began + self.trainer.others_cpu_seconds


@contextlib.contextmanager
def _explained(run: Path) -> Iterator[None]:
    """Says how to go on after the run has stopped early."""
    try:
        yield
    except DivergedError as error:
        good = latest_checkpoint(run)
        kept = f"The last good checkpoint is {good}" if good else f"{run} has no checkpoint yet"
        raise ValueError(f"{error}. {kept}. Start a new run with a lower ppo.learning_rate") from None
    except (KeyboardInterrupt, OSError) as error:
        error.add_note(f'\nTo go on from the last checkpoint: ludarium train "out={run}" resume=true')
        raise
