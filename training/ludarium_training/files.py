"""Packaged data, new folders, and the safe writes of `ludarium.core.files`."""

import contextlib
import itertools
import time
from collections.abc import Iterator
from pathlib import Path

from ludarium.core.files import PARTIAL, replacing, write_atomically, write_durably

__all__ = ["PARTIAL", "data_folder", "new_folder", "replacing", "tentative_folder", "write_atomically", "write_durably"]


def data_folder(name: str) -> Path:
    """`configs` or `checkpoints`: the repository's in an editable install, and otherwise the wheel's."""
    package = Path(__file__).resolve().parent
    packaged = package / "_data" / name
    return packaged if packaged.is_dir() else package.parent.parent / name


def new_folder(name: str) -> Path:
    """A folder under `runs/` that no other run has, even one started in the same second."""
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    for number in itertools.count(1):
        path = Path("runs", stem if number == 1 else f"{stem}-{number}")
        path.parent.mkdir(exist_ok=True)
        with contextlib.suppress(FileExistsError):
            path.mkdir()
            break
    return path


@contextlib.contextmanager
def tentative_folder(name: str) -> Iterator[Path]:
    """A `new_folder` that leaves no trace if the block writes nothing into it."""
    had_runs = Path("runs").exists()
    folder = new_folder(name).absolute()
    try:
        yield Path("runs", folder.name)
    finally:
        with contextlib.suppress(OSError):  # one that is not empty stays
            folder.rmdir()
            if not had_runs:
                folder.parent.rmdir()
