"""A run's progress: the bar, `progress.csv` and TensorBoard."""

import csv
import io
from pathlib import Path

from torch.utils.tensorboard.writer import SummaryWriter
from tqdm import tqdm

from ludarium_training.files import write_atomically

CSV_FILE, TENSORBOARD_FOLDER = "progress.csv", "tensorboard"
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


def _rows_up_to(path: Path, steps: int) -> list[dict[str, str]]:
    """Rows after the checkpoint that a run resumes from describe work that was lost, and the last may be cut off."""
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    rows = csv.DictReader(io.StringIO(text[: text.rfind("\n") + 1]))
    return [row for row in rows if row.get("steps", "").isdigit() and int(row["steps"]) <= steps]


class Logs:
    def __init__(self, run: Path, steps: int, total_steps: int, *, bar: bool) -> None:
        kept = io.StringIO()
        writer = csv.DictWriter(kept, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(_rows_up_to(run / CSV_FILE, steps) if steps else [])
        write_atomically(run / CSV_FILE, kept.getvalue())
        self._path, self._total = run / CSV_FILE, total_steps
        self._board = SummaryWriter(str(run / TENSORBOARD_FOLDER), purge_step=steps + 1)
        self._bar = tqdm(
            initial=steps, total=total_steps, unit=" steps", unit_scale=True, disable=not bar, smoothing=0.1
        )

    def write(self, steps: int, values: dict[str, float]) -> None:
        values = {name: values[name] for name in COLUMNS if name in values}
        with self._path.open("a", encoding="utf-8", newline="") as file:
            csv.DictWriter(file, COLUMNS).writerow({"steps": steps, **{k: f"{v:.6g}" for k, v in values.items()}})
        for name, value in values.items():
            self._board.add_scalar(name, value, steps)
        if "eval/win_share" in values:
            self._board.flush()
            self._bar.set_postfix_str(f"wins {values['eval/win_share']:.1%}", refresh=False)
        self._bar.update(min(steps, self._total) - self._bar.n)

    def close(self) -> None:
        self._bar.close()
        self._board.close()
