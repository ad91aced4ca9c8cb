"""The stored results: one file for each job, so that jobs can run side by side."""

from pathlib import Path

from pydantic import BaseModel

from ludarium.core.formats import read_stored
from ludarium_training.files import write_atomically

from ..markup import compact

FORMAT, VERSION = "ludarium-baselines", 1
PUBLISHED = Path(__file__).with_name("results")


class Stored(BaseModel):
    data: dict


def read(folder, part):
    """The part's results, by the names of their jobs."""
    paths = sorted(folder.glob(f"{part}/*.json"))
    return {path.stem: read_stored(path, Stored, FORMAT, VERSION).data for path in paths}


def write(folder, part, job, data):
    (folder / part).mkdir(parents=True, exist_ok=True)
    write_atomically(folder / part / f"{job}.json", compact({"format": FORMAT, "version": VERSION, "data": data}))
