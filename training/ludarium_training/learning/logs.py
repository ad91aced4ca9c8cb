"""A run's progress: the bar, `progress.csv` and TensorBoard."""

from pathlib import Path

from torch.utils.tensorboard.writer import SummaryWriter
from tqdm import tqdm

from ludarium_training.learning.progress import ProgressFile

TENSORBOARD_FOLDER = "tensorboard"


class Logs:
    def __init__(self, run: Path, steps: int, total_steps: int, *, bar: bool) -> None:
        self._file = ProgressFile(run, steps)
        self._total = total_steps
        self._board = SummaryWriter(str(run / TENSORBOARD_FOLDER), purge_step=steps + 1)
        self._bar = tqdm(
            initial=steps, total=total_steps, unit=" steps", unit_scale=True, disable=not bar, smoothing=0.1
        )

    def write(self, steps: int, values: dict[str, float]) -> None:
        self._file.add({"steps": str(steps), **{name: f"{value:.6g}" for name, value in values.items()}})
        for name, value in values.items():
            self._board.add_scalar(name, value, steps)
        if "eval/win_share" in values:
            self._board.flush()
            self._bar.set_postfix_str(f"wins {values['eval/win_share']:.1%}", refresh=False)
        self._bar.update(min(steps, self._total) - self._bar.n)

    def close(self) -> None:
        self._bar.close()
        self._board.close()
        self._file.close()
