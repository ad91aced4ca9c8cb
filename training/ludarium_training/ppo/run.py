"""The training loop."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch

import ludarium
import ludarium_training
from ludarium.core.stream import derive
from ludarium_training.checkpoints import PRETRAINED, checkpoints_of, find_checkpoint, read_info, shipped_checkpoint
from ludarium_training.files import new_folder
from ludarium_training.ppo import storage
from ludarium_training.ppo.agent import NetworkAgent
from ludarium_training.ppo.algorithm import SelfPlayPPO
from ludarium_training.ppo.config import Config, validated
from ludarium_training.ppo.folder import claimed, stored_config
from ludarium_training.ppo.logs import Logs
from ludarium_training.ppo.network import Network

CHECKPOINTS_BY_DEFAULT = 20


def train(*overrides: str | Mapping[str, Any]) -> Path:
    """Trains one agent, and returns its run's folder.

    Give overrides as on the command line, `train("game=alea", "total_steps=2e6")`, or one whole config as a dict.
    """
    if len(overrides) == 1 and isinstance(overrides[0], Mapping):
        config = validated(overrides[0])
    else:
        from ludarium_training.ppo.compose import compose_jobs

        (job,) = compose_jobs([str(override) for override in overrides])
        config = validated(job)
    if config.resume and config.out is None:
        raise ValueError("resume=true needs out=FOLDER, the run to go on with")
    with _borrowed_torch(config):
        return _train(config)


@contextlib.contextmanager
def _borrowed_torch(config: Config) -> Iterator[None]:
    """Leaves torch's generators and number of threads as the caller had them."""
    if config.device != "auto":
        try:
            torch.zeros(1, device=config.device)
        except (RuntimeError, AssertionError) as error:
            problem = str(error).splitlines()[0]
            raise ValueError(f"device={config.device} cannot be used ({problem}); try auto, cpu or cuda") from None
    threads = torch.get_num_threads()
    torch.set_num_threads(config.threads)
    torch.set_flush_denormal(True)  # the moments of unused weights decay to numbers on which a CPU is very slow
    try:
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
            torch.manual_seed(derive(config.seed, "weights"))
            yield
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)


def settled(config: Config, game: ludarium.Game) -> Config:
    """The config as it is stored. It holds the components themselves, so that their file may change or go.

    A run that began from `init` goes on with that agent's network, not with the one that its config named.
    """
    changes: dict[str, Any] = {"game": config.game.model_copy(update=game.options)}
    if config.resume and config.init and (stored := stored_config(Path(str(config.out)).expanduser())):
        changes |= {"network": stored.network, "action_features": stored.action_features}
    return config.model_copy(update=changes)


def _first_network(config: Config, game: ludarium.Game) -> tuple[Config, Network, list[str]]:
    """With `init`, that agent's network replaces the config's. Also returns whom it has trained against."""
    if config.init is None or (config.resume and checkpoints_of(Path(str(config.out)).expanduser())):
        return config, storage.build_network(config.network, game, config.action_features), []
    folder = shipped_checkpoint(game) if config.init == PRETRAINED else find_checkpoint(Path(config.init).expanduser())
    network, info = storage.load_network(folder, game, trust=config.trust), read_info(folder)
    inherited = {"network": info.network, "action_features": info.action_features}
    return config.model_copy(update=inherited), network, info.trained_against


def _evaluation(model: SelfPlayPPO) -> dict[str, float]:
    config = model.config
    if not config.eval.games:
        return {}
    seed = derive(config.seed, "evaluation in training", model.updates)
    against = ludarium.agent(config.eval.against, model.game, derive(seed, "opponent"), trust=config.trust)
    result = ludarium_training.evaluate(model.game, NetworkAgent(model.network, seed), against, config.eval.games, seed)
    low, high = result.interval
    return {
        "eval/win_share": result.win_share,
        "eval/low": low,
        "eval/high": high,
        "eval/mean_score": result.mean_score,
    }


@contextlib.contextmanager
def _offering_resume(run: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, OSError) as error:
        error.add_note(f'\nTo go on from the last checkpoint: ludarium train "out={run}" resume=true')
        raise


def _train(config: Config) -> Path:
    began, game = time.process_time(), config.game.make()
    config, network, opponents = _first_network(settled(config, game), game)
    model = SelfPlayPPO(game, network, config)
    if config.eval.games:
        ludarium.agent(config.eval.against, game, 0, trust=config.trust)  # fails now, not at the first checkpoint
    run = new_folder(game.id) if config.out is None else Path(config.out).expanduser()
    every = config.checkpoint_every or -(-config.total_steps // CHECKPOINTS_BY_DEFAULT)

    with claimed(run, config) as latest:
        if latest is not None:
            info = storage.restore(model, latest)
            began, opponents = began - info.cpu_seconds, info.trained_against
        opponents = sorted({*opponents, *(one.agent for one in config.opponents.fixed)})
        logs = Logs(run, model.num_timesteps, config.total_steps, bar=config.progress)
        with _offering_resume(run), contextlib.closing(logs):
            while (before := model.num_timesteps) < config.total_steps:
                started = time.perf_counter()
                values = model.update()
                steps = model.num_timesteps
                values["time/samples_per_second"] = (steps - before) / (time.perf_counter() - started)
                due = steps // every > before // every or steps >= config.total_steps
                if due:
                    values |= _evaluation(model)
                logs.write(steps, {**values, "time/cpu_seconds": time.process_time() - began})
                if due:
                    storage.save(model, run, time.process_time() - began, opponents)
                    model.renew_opponents()
    return run
