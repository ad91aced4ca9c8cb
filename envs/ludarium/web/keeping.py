"""The file of `play --save`. It is written after every move, so no way of stopping the program loses a game."""

import itertools
import os
import tempfile
from pathlib import Path

from ludarium.render import Replay


def check_writable(path: str | os.PathLike[str]) -> None:
    """It tries, and leaves nothing behind. A folder that is missing will be made."""
    try:
        place = Path(path).expanduser().resolve()
        if place.is_dir():
            raise ValueError(f"{path} is a folder; name a file")
        tempfile.TemporaryFile(dir=next(filter(Path.exists, place.parents))).close()
    except OSError as error:
        raise ValueError(f"{path} cannot be written: {error.strerror}") from None


class Keeper:
    """The file holds the latest game. The earlier ones move beside it, under numbers that no file has yet."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        check_writable(path)
        self.path = Path(path).expanduser().absolute()  # an agent may change the working folder
        self.earlier: list[Path] = []
        self.error: OSError | None = None
        """Why the last write failed, if it did. The next one makes up for it."""
        self.latest: Replay | None = None
        self._waiting: list[Replay] = []

    def keep(self, replay: Replay) -> None:
        if self.latest and self.latest.seed != replay.seed:
            self._waiting.append(self.latest)
        self.latest = replay
        try:
            while self._waiting:
                names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in itertools.count(1))
                self._waiting[0].save(path := next(name for name in names if not name.exists()))
                self.earlier.append(path)
                del self._waiting[0]
            replay.save(self.path)
            self.error = None
        except OSError as error:
            self.error = error
