"""A run: every check first, then the loop that updates, evaluates, logs and saves."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from omegaconf import DictConfig

import ludarium
from ludarium.core.stream import derive
from ludarium_training.arena import evaluate
from ludarium_training.checkpoints import PRETRAINED, find_checkpoint, read_info, shipped_checkpoint
from ludarium_training.files import new_folder
from ludarium_training.learners.ppo import Ppo
from ludarium_training.learning import storage
from ludarium_training.learning.collecting import DivergedError
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.composer import plain
from ludarium_training.learning.config import Config, validated
from ludarium_training.learning.devices import borrowed_torch, seed_torch
from ludarium_training.learning.folder import RUN_FILE, check_free, claimed, folder_of, latest_checkpoint, stored_config
from ludarium_training.learning.logs import Logs
from ludarium_training.learning.trainer import Trainer
from ludarium_training.networks.agent import NetworkAgent
from ludarium_training.networks.base import Network
from ludarium_training.networks.loading import build_network, load_network

CHECKPOINTS_BY_DEFAULT = 20


def train(*overrides: str | Mapping[str, Any]) -> Path:
    """Trains one agent, and returns its run's folder.

    Give overrides as on the command line, `train("game=alea", "total_steps=2e6")`, or one whole config as a dict.
    """
    if len(overrides) == 1 and isinstance(overrides[0], Mapping):
        job = overrides[0]
    else:
        (job,) = compose_jobs([str(override) for override in overrides])
    return _train(validated(plain(job) if isinstance(job, DictConfig) else job))


def _train(config: Config) -> Path:
    with borrowed_torch(config) as device:
        return Run(config, device).train()


def check(config: Config) -> None:
    """Raises what `train` would before its first update, and writes nothing."""
    with borrowed_torch(config) as device:
        Run(config, device)


def settled(config: Config, game: ludarium.Game) -> Config:
    """The config as it is stored. It holds the components themselves, so that their file may change or go."""
    return config.model_copy(update={"game": config.game.model_copy(update=game.options)})


def _inheriting(config: Config, network: dict[str, Any], action_features: bool) -> Config:
    """With `init`, that agent's network replaces the config's."""
    if action_features and not config.action_features:
        raise ValueError(f"init={config.init} reads action features, so action_features=false cannot be obeyed")
    return config.model_copy(update={"network": network, "action_features": action_features})


class Run:
    """Making one checks the config, and reads what there is to resume from. Only `train` writes."""

    def __init__(self, config: Config, device: torch.device) -> None:
        if config.resume and config.out is None:
            raise ValueError("resume=true needs out=FOLDER, the run to go on with")
        self._began = time.process_time()
        self._cwd = Path.cwd()  # an opponent's code may leave it
        self._folder = folder_of(config)
        self._resumed_from = latest_checkpoint(self._cwd / self._folder) if self._folder else None
        self._trained_against: list[str] = []
        game = config.game.make()
        config = settled(config, game)
        if config.init and (stored := stored_config(self._folder)) and config.resume:
            config = _inheriting(config, stored.network, stored.action_features)
        if self._folder:
            check_free(self._folder, config)
        seed_torch(device, derive(config.seed, "weights"))
        config, network = self._first_network(config, game)
        self.trainer = Trainer(Ppo(game, network.to(device), config), device)
        if self._resumed_from:
            info = storage.restore(self.trainer, self._resumed_from)
            self._began -= info.cpu_seconds
            self._trained_against = info.trained_against
        self._trained_against = sorted({*self._trained_against, *(one.agent for one in config.opponents.fixed)})
        self.trainer.try_network()
        if config.eval.games:
            ludarium.agent(config.eval.against, game, 0, trust=config.trust)

    def _first_network(self, config: Config, game: ludarium.Game) -> tuple[Config, Network]:
        if config.init is None or self._resumed_from:
            try:
                return config, build_network(config.network, game, config.action_features)
            except ValueError as error:
                if self._folder and self._resumed_from:
                    error.add_note(f"(the network in {self._folder / RUN_FILE})")
                raise
        path = Path(config.init).expanduser()
        folder = shipped_checkpoint(game) if config.init == PRETRAINED else find_checkpoint(path)
        network = load_network(folder, game, trust=config.trust)
        info = read_info(folder)
        self._trained_against = info.trained_against
        return _inheriting(config, info.network, info.action_features), network

    def train(self) -> Path:
        trainer = self.trainer
        config = trainer.config
        with contextlib.chdir(self._cwd):
            as_given = self._folder or new_folder(trainer.game.id)
        run = self._cwd / as_given
        with claimed(run, config, self._resumed_from), _explained(run):
            logs = Logs(run, trainer.steps, config.total_steps, bar=config.progress)
            with contextlib.closing(logs):
                while trainer.steps < config.total_steps:
                    self._advance(run, logs)
        return as_given

    def _advance(self, run: Path, logs: Logs) -> None:
        """One update, and a checkpoint if one is due."""
        trainer = self.trainer
        config = trainer.config
        before = trainer.steps
        started = time.perf_counter()
        values = trainer.update()
        values["time/samples_per_second"] = (trainer.steps - before) / (time.perf_counter() - started)
        every = config.checkpoint_every or -(-config.total_steps // CHECKPOINTS_BY_DEFAULT)
        due = trainer.steps // every > before // every or trainer.steps >= config.total_steps
        if due:
            trainer.try_network()
            values |= _evaluation(trainer)
        logs.write(trainer.steps, {**values, "time/cpu_seconds": time.process_time() - self._began})
        if due:
            storage.save(trainer, run, time.process_time() - self._began, self._trained_against)
            trainer.renew_opponents()


def _evaluation(trainer: Trainer) -> dict[str, float]:
    config = trainer.config
    if not config.eval.games:
        return {}
    seed = derive(config.seed, "evaluation in training", trainer.updates)
    against = ludarium.agent(config.eval.against, trainer.game, derive(seed, "opponent"), trust=config.trust)
    result = evaluate(trainer.game, NetworkAgent(trainer.network, seed), against, config.eval.games, seed)
    low, high = result.interval
    return {
        "eval/win_share": result.win_share,
        "eval/low": low,
        "eval/high": high,
        "eval/mean_score": result.mean_score,
    }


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
