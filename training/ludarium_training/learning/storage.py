"""Writes a run's checkpoints, and resumes from one. Nothing here is a pickle."""

import contextlib
import hashlib
import shutil
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt

import ludarium
from ludarium.core.formats import read_stored
from ludarium_training import checkpoints
from ludarium_training.checkpoints import CheckpointInfo
from ludarium_training.files import replacing, write_durably
from ludarium_training.learning.folder import INTERIM_FILE
from ludarium_training.learning.trainer import Trainer
from ludarium_training.networks.base import Network
from ludarium_training.networks.loading import Tensors, load_weights, read_tensors, read_weights, serialized
from ludarium_training.networks.saving import checkpoint_files

RESUME_FORMAT, RESUME_VERSION = "ludarium-resume", 1
RESUME_INFO, RESUME_TENSORS = "resume.json", "resume.safetensors"
_INTERIM = b"A callback stopped the run here. If it is resumed, it goes on from the checkpoint before this one.\n"


class ResumeInfo(BaseModel):
    """The contents of `resume.json`."""

    format: str = RESUME_FORMAT
    version: int = RESUME_VERSION
    updates: PositiveInt
    sha256: str


def save(trainer: Trainer, run: Path, state: Tensors | None, **facts: Any) -> Path:
    """Adds a checkpoint to a run. Only the latest keeps the `state` to resume from. Without any, it is interim."""
    config = trainer.config
    settings = config.model_dump(mode="json", exclude={"out", "resume", "progress"})
    facts |= {"steps": trainer.steps, "seed": config.seed, "config": settings}
    files = checkpoint_files(trainer.playing, trainer.game, config.network, **facts)
    if state is None:
        files[INTERIM_FILE] = _INTERIM
    else:
        files[RESUME_TENSORS] = serialized(state)
        resume = ResumeInfo(updates=trainer.updates, sha256=hashlib.sha256(files[RESUME_TENSORS]).hexdigest())
        files[RESUME_INFO] = resume.model_dump_json().encode()
    folder = run / checkpoints.RUN_FOLDER / checkpoints.folder_name(trainer.steps)
    earlier = checkpoints.checkpoints_of(run)
    with replacing(folder) as draft:
        draft.mkdir(parents=True)
        for name, data in files.items():
            write_durably(draft / name, data)
        for other in earlier:
            if other >= folder and (other / INTERIM_FILE).exists():  # it would be taken for the latest
                shutil.rmtree(other)
    for path in (other / name for other in earlier for name in (RESUME_INFO, RESUME_TENSORS)):
        if state is not None and path.parent != folder:
            with contextlib.suppress(OSError):  # it is gone already, or held open on Windows
                path.unlink()
    return folder


def restore_weights(network: Network, game: ludarium.Game, folder: Path) -> CheckpointInfo:
    info = checkpoints.read_info(folder)
    checkpoints.check_fits(info, game, folder)
    if folder.name != checkpoints.folder_name(info.steps):
        raise ValueError(f"{folder / checkpoints.INFO_FILE} is damaged: steps: differs from the folder's name")
    load_weights(network, read_weights(folder, info), folder)
    return info


def restore(trainer: Trainer, folder: Path, steps: int) -> Tensors:
    """Puts a new trainer, which has this checkpoint's weights, where its run stood. Returns all workers' state."""
    if not (folder / RESUME_INFO).exists():
        raise ValueError(f"{folder} has no {RESUME_INFO}, so it cannot be resumed; start a new run with init={folder}")
    resume = read_stored(folder / RESUME_INFO, ResumeInfo, RESUME_FORMAT, RESUME_VERSION)
    tensors = read_tensors(folder / RESUME_TENSORS, resume.sha256)
    try:
        trainer.resume(tensors, steps, resume.updates)
    except ValueError as error:
        raise ValueError(f"{folder / RESUME_TENSORS} is damaged: {error}") from None
    return tensors
