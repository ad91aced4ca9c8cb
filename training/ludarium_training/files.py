"""Packaged data, and writes that a kill or a full disk cannot leave half done."""

import contextlib
import itertools
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

PARTIAL = ".partial"


def data_folder(name: str) -> Path:
    """`configs` or `checkpoints`: the repository's in an editable install, and otherwise the wheel's."""
    package = Path(__file__).resolve().parent
    packaged = package / "_data" / name
    return packaged if packaged.is_dir() else package.parent.parent / name


def write_durably(path: Path, data: bytes) -> None:
    """Returns once the bytes are on the disk."""
    try:
        with path.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a hidden name to build a file or a new folder under. It becomes `path` only if the block succeeds."""
    draft = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")
    try:
        yield draft
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes | str) -> None:
    """Afterwards the file is either whole or as it was. Text is written as UTF-8."""
    with replacing(path) as draft:
        write_durably(draft, data.encode() if isinstance(data, str) else data)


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
