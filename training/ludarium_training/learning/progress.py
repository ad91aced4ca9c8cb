"""`progress.csv`, which a spreadsheet may hold open, or save again in its own way, during a run or between two."""

import contextlib
import csv
import io
import itertools
import json
import re
import warnings
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from ludarium.agents.lookup import split_label
from ludarium_training.checkpoints import checkpoints_of, read_info
from ludarium_training.files import write_atomically
from ludarium_training.learning.config import THOUSANDS, EvalConfig

CSV_FILE, PENDING_FILE = "progress.csv", "progress.pending.csv"
COLUMNS = (
    "steps",
    "time/cpu_seconds",
    "time/samples_per_second",
    "eval/win_share",
    "eval/low",
    "eval/high",
    "eval/mean_score",
    "rollout/length",
    "rollout/score",
    "rollout/draws",
    "train/learning_rate",
    "train/entropy_weight",
    "train/entropy_loss",
    "train/policy_gradient_loss",
    "train/value_loss",
    "train/approx_kl",
    "train/clip_fraction",
    "train/explained_variance",
)
"""Every run has these. Others follow them as they are first logged."""
_LETTERS = r"-a-z0-9_./:=@"
_FURTHER = rf"(?:train|eval)/[{_LETTERS}]*"
_CELLS = r"(,[-+.\w]*)"

Row = dict[str, str]


def column_name(name: str) -> str:
    """In letters that survive a spreadsheet."""
    return re.sub(f"[^{_LETTERS}]", "_", name.lower())


def evaluation_columns(opponents: list[str]) -> list[str]:
    """For each of a run's opponents, how the names of its columns begin."""
    return ["eval/", *(f"eval/{column_name(split_label(name)[0])}/" for name in opponents[1:])]


def _columns_of(rows: list[Row]) -> list[str]:
    names = dict.fromkeys(name for row in rows for name in row)
    return [*COLUMNS, *(name for name in names if name not in COLUMNS and re.fullmatch(_FURTHER, name))]


def _is_untouched(text: str) -> bool:
    """Whether it is as we write it, though a kill may have cut its last line short."""
    cells = text.partition("\n")[0].count(",")
    header = rf"{','.join(COLUMNS)}(,{_FURTHER})*\r?\n"
    return bool(re.fullmatch(rf"{header}([0-9]+{_CELLS}{{{cells}}}\r?\n)*[0-9]*{_CELLS}*\r?", text))


def _text_of(rows: list[Row], columns: list[str] | None = None) -> str:
    """A whole file or, given the columns of one, rows to append to it."""
    text = io.StringIO()
    writer = csv.DictWriter(text, columns or _columns_of(rows), extrasaction="ignore")
    if columns is None:
        writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _rows_in(text: str) -> list[Row]:
    """The header's line tells the delimiter."""
    header = re.search(r'(?im)^.*?(?:([,;\t])[" ]*steps\b|\bsteps[" ]*([,;\t]))', text.replace("\r", "\n"))
    if header is None:
        return []
    lines = text[header.start() :].splitlines()
    names, *records = csv.reader(lines, delimiter=header[1] or header[2], skipinitialspace=True)
    if records and len(records[-1]) < len(names) and not text.endswith("\n"):
        records.pop()  # cut short by a kill
    cells = (zip(names, record, strict=False) for record in records)
    return [{name.strip().lower(): _plain_number(cell.strip()) for name, cell in row} for row in cells]


def _plain_number(cell: str) -> str:
    """With a decimal point, and without marks between thousands. Alone, the mark in 1,234 is read as a decimal one."""
    if re.fullmatch(r"-?[0-9]{1,3}([.,])[0-9]{3}(\1[0-9]{3})+", cell):
        return re.sub("[.,]", "", cell)
    return re.sub(r"['\s](?=[0-9]{3})|[.,](?=[0-9]{3}[.,])", "", cell).replace(",", ".")


def _rows_up_to(text: str, steps: int) -> list[Row]:
    """Later rows describe work that was lost. A spreadsheet may have written 123456 as 123.456 or as 1.23E+05."""
    kept = []
    for row in _rows_in(text):
        written = row.get("steps", "").upper()
        if re.fullmatch(THOUSANDS, written):
            written = written.replace(".", "")
        if re.fullmatch(r"[0-9]{1,15}(\.[0-9]*)?(E\+?[0-9]{1,2})?", written):
            number = Decimal(written)
            rounding = Decimal("0.5").scaleb(int(number.as_tuple().exponent))
            if number - rounding <= steps:
                kept.append(row | {"steps": str(min(int(number), steps))})
    return sorted(kept, key=lambda row: int(row["steps"]))


def _read(path: Path) -> tuple[bytes, str]:
    data = path.read_bytes() if path.exists() else b""
    return data, data.decode(json.detect_encoding(data), errors="replace")


def evaluations(run: Path, steps: int) -> dict[str, list[tuple[int, float, float, float]]]:
    """By opponent, the steps, win share and its interval of each evaluation up to `steps`.

    A resumed run may change its opponents, so those of a row are read from the next checkpoint's config.
    """
    rows, curves = _rows_up_to(_read(run / CSV_FILE)[1], steps), defaultdict(list)
    for folder in checkpoints_of(run):
        with contextlib.suppress(ValueError, KeyError):  # a checkpoint that is damaged, or from a loop of the user's
            info = read_info(folder)
            opponents = EvalConfig.model_validate(info.config["eval"]).opponents
            while rows and int(rows[0]["steps"]) <= info.steps:
                row = rows.pop(0)
                for name, prefix in zip(opponents, evaluation_columns(opponents), strict=True):
                    if all(cells := [row.get(prefix + key, "") for key in ("win_share", "low", "high")]):
                        share, low, high = map(float, cells)
                        curves[split_label(name)[0]].append((int(row["steps"]), share, low, high))
    return dict(curves)


class ProgressFile:
    """Rows are appended while the file is as we left it. Otherwise it is written anew, with none of its rows lost.

    While it cannot be written, new rows wait in `PENDING_FILE`, which outlasts the run.
    """

    def __init__(self, run: Path, steps: int) -> None:
        self._path = run / CSV_FILE
        self._pending = run / PENDING_FILE
        self._new_rows = _rows_up_to(_read(self._pending)[1], steps)
        self._old_rows_until = int(self._new_rows[0]["steps"]) - 1 if self._new_rows else steps
        self._columns = list(COLUMNS)
        self._as_left: tuple[int, int] | None = None
        self._write()

    def add(self, row: Row) -> None:
        self._new_rows.append(row)
        if not row.keys() <= set(self._columns):
            self._as_left = None  # it needs a new header
        self._write()

    def close(self) -> None:
        if self._pending.exists():
            self._write()

    def _stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def _write(self) -> None:
        try:
            if self._path.exists() and self._stamp() == self._as_left:
                with self._path.open("a", encoding="utf-8", newline="") as file:
                    file.write(_text_of(self._new_rows[-1:], self._columns))
            else:
                self._rewrite()
            self._as_left = self._stamp()
        except OSError as error:
            self._as_left = None
            if not self._pending.exists():
                problem = f"{self._path} cannot be written ({error.strerror})"
                warnings.warn(f"{problem}, so its new rows wait in {PENDING_FILE}", stacklevel=2)
            write_atomically(self._pending, _text_of(self._new_rows))

    def _rewrite(self) -> None:
        data, text = _read(self._path)
        if text and not _is_untouched(text):
            copies = (self._path.with_name(f"progress.edited-{number}.csv") for number in itertools.count(1))
            copy = next(path for path in copies if not path.exists() or path.read_bytes() == data)
            write_atomically(copy, data)
            warnings.warn(f"{self._path} was saved by another program; that version is kept as {copy}", stacklevel=2)
        rows = _rows_up_to(text, self._old_rows_until) + self._new_rows
        write_atomically(self._path, _text_of(rows))
        self._columns = _columns_of(rows)
        self._pending.unlink(missing_ok=True)
