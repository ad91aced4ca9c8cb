"""`progress.csv` in the hands of a spreadsheet."""

import contextlib
import csv
import errno
import re
from pathlib import Path

import pytest

from ludarium_training.learning.progress import ProgressFile

STEPS = [500, 12_000, 1_230_000]


def add(file, steps):
    file.add({"steps": str(steps), "train/value_loss": "0.25", "train/explained_variance": "-1e-05"})


def steps_in(run):
    with (run / "progress.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {(float(row["train/value_loss"]), float(row["train/explained_variance"])) for row in rows} == {(0.25, -1e-5)}
    return [int(row["steps"]) for row in rows]


def lines(change):
    return lambda text: "\n".join(change(text.splitlines()))


SAVED_AGAIN = {
    "mark": lambda text: "\ufeff" + text,
    "german": lambda text: text.replace(",", ";").replace(".", ",").replace("1230000", "1.230.000"),
    "utf-16 tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "old mac": lambda text: text.replace("\r\n", "\r"),
    "scientific": lambda text: text.replace("1230000", "1.23E+06").replace("500", "500.0").replace("e-05", "E-05"),
    "thousands": lambda text: text.replace("12000", '"12,000"'),
    "capitals, grouped": lambda text: text.upper().replace("1230000", '"1,230,000.00"').replace("12000", "12 000"),
    "quoted": lambda text: re.sub(r"[^,\r\n]+", r'"\g<0>"', text),
    "title": lambda text: "sep=,\r\nMy steps so far\r\n" + text + ",,,\r\nmean,3\r\n",
    "sorted, with no last line end": lines(lambda rows: [rows[0], *rows[:0:-1]]),
    "columns reversed": lines(lambda rows: (",".join(row.split(",")[::-1]) for row in rows)),
    "notes in cp1252": lambda text: text.replace("\r\n", ",café\r\n").encode("cp1252"),
}

AS_OURS = ("mark", "sorted, with no last line end")


@pytest.fixture
def file(tmp_path):
    file = ProgressFile(tmp_path, 0)
    for steps in STEPS:
        add(file, steps)
    return file


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_no_row_is_lost_when_it_is_saved_again(tmp_path, file, way, resumed):
    saved = SAVED_AGAIN[way]((tmp_path / "progress.csv").read_bytes().decode())
    (tmp_path / "progress.csv").write_bytes(saved := saved if isinstance(saved, bytes) else saved.encode())
    with pytest.warns(UserWarning, match="kept as") if way not in AS_OURS else contextlib.nullcontext():
        add(ProgressFile(tmp_path, STEPS[-1]) if resumed else file, 2_000_000)
    assert steps_in(tmp_path) == [*STEPS, 2_000_000]
    assert way in AS_OURS or (tmp_path / "progress.edited-1.csv").read_bytes() == saved


def test_rows_of_lost_work_and_one_that_a_kill_cut_short_are_dropped(tmp_path, file):
    with (tmp_path / "progress.csv").open("a") as opened:
        opened.write("124")
    ProgressFile(tmp_path, STEPS[1])
    assert steps_in(tmp_path) == STEPS[:2]
    assert [path.name for path in tmp_path.iterdir()] == ["progress.csv"]


@pytest.mark.parametrize("outlasts_the_run", [False, True])
def test_rows_wait_while_it_is_held_open(tmp_path, monkeypatch, file, outlasts_the_run):
    def refusing(method):
        def refuse(*arguments, **options):
            if tmp_path / "progress.csv" in arguments:
                raise PermissionError(errno.EACCES, "used by another process")
            return method(*arguments, **options)

        return refuse

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing(Path.open))
        patch.setattr(Path, "replace", refusing(Path.replace))
        with pytest.warns(UserWarning, match="wait in progress.pending.csv"):
            add(file, 2_000_000)
        if outlasts_the_run:
            file.close()
            file = ProgressFile(tmp_path, 2_000_000)
        add(file, 3_000_000)
    file.close()
    assert steps_in(tmp_path) == [*STEPS, 2_000_000, 3_000_000]
    assert [path.name for path in tmp_path.iterdir()] == ["progress.csv"]
