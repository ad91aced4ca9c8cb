"""Writes a run's checkpoints, and resumes from one. Nothing here is a pickle."""

import contextlib
import hashlib
from importlib.metadata import version
from pathlib import Path

import safetensors.torch
from pydantic import BaseModel, PositiveInt

import ludarium
from ludarium.core.formats import read_stored
from ludarium_training import checkpoints
from ludarium_training.checkpoints import CheckpointInfo
from ludarium_training.files import replacing, write_durably
from ludarium_training.learning.trainer import Trainer
from ludarium_training.networks.loading import Tensors, load_weights, read_tensors, read_weights

RESUME_FORMAT, RESUME_VERSION = "ludarium-resume", 1
RESUME_INFO, RESUME_TENSORS = "resume.json", "resume.safetensors"
_LIBRARIES = ("numpy", "numba", "torch", "sb3-contrib")


class ResumeInfo(BaseModel):
    """The contents of `resume.json`."""

    format: str = RESUME_FORMAT
    version: int = RESUME_VERSION
    updates: PositiveInt
    sha256: str


def _serialized(tensors: Tensors) -> bytes:
    return safetensors.torch.save({name: one.detach().cpu().clone().contiguous() for name, one in tensors.items()})


def save(trainer: Trainer, run: Path, cpu_seconds: float, trained_against: list[str]) -> None:
    """Adds a checkpoint to a run. Only the latest keeps the state to resume from."""
    game, config = trainer.game, trainer.config
    weights = _serialized(trainer.network.state_dict())
    state = _serialized(trainer.state_dict())
    info = CheckpointInfo(
        game=game.id,
        options=game.options,
        components_hash=game.components_hash,
        layout_hash=game.layout_hash,
        network=config.network,
        action_features=trainer.network.num_features > 0,
        trained_against=trained_against,
        steps=trainer.steps,
        seed=config.seed,
        cpu_seconds=round(cpu_seconds, 1),
        config=config.model_dump(mode="json", exclude={"out", "resume", "progress"}),
        versions={"ludarium": ludarium.__version__, **{name: version(name) for name in _LIBRARIES}},
        weights_sha256=hashlib.sha256(weights).hexdigest(),
    )
    resume = ResumeInfo(updates=trainer.updates, sha256=hashlib.sha256(state).hexdigest())
    earlier = checkpoints.checkpoints_of(run)
    with replacing(run / checkpoints.RUN_FOLDER / checkpoints.folder_name(trainer.steps)) as draft:
        draft.mkdir(parents=True)
        write_durably(draft / checkpoints.WEIGHTS_FILE, weights)
        write_durably(draft / checkpoints.INFO_FILE, info.model_dump_json(indent=1).encode())
        write_durably(draft / RESUME_TENSORS, state)
        write_durably(draft / RESUME_INFO, resume.model_dump_json().encode())
    for path in (folder / name for folder in earlier for name in (RESUME_INFO, RESUME_TENSORS)):
        with contextlib.suppress(OSError):  # it is gone already, or held open on Windows
            path.unlink()


def restore(trainer: Trainer, folder: Path) -> CheckpointInfo:
    """Puts a new trainer where its run stood at this checkpoint."""
    info = checkpoints.read_info(folder)
    checkpoints.check_fits(info, trainer.game, folder)
    if folder.name != checkpoints.folder_name(info.steps):
        raise ValueError(f"{folder / checkpoints.INFO_FILE} is damaged: steps: differs from the folder's name")
    load_weights(trainer.network, read_weights(folder, info), folder)
    if not (folder / RESUME_INFO).exists():
        raise ValueError(f"{folder} has no {RESUME_INFO}, so it cannot be resumed; start a new run with init={folder}")
    resume = read_stored(folder / RESUME_INFO, ResumeInfo, RESUME_FORMAT, RESUME_VERSION)
    tensors = read_tensors(folder / RESUME_TENSORS, resume.sha256)
    try:
        trainer.load_state_dict(tensors)
    except ValueError as error:
        raise ValueError(f"{folder / RESUME_TENSORS} is damaged: {error}") from None
    trainer.steps = info.steps
    trainer.updates = resume.updates
    trainer.renew_opponents()
    return info
