"""Writes that a kill or a full disk cannot leave half done."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

PARTIAL = ".partial"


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
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{PARTIAL}")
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
