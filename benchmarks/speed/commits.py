"""Another commit's Ludarium, to measure beside the checkout's in the same Python environment."""

import io
import os
import subprocess
import tarfile

from ludarium.core.files import replacing

from .worker import ROOT, WorkerError

RELEASE = "55d4332"
"""Version 0.1.0."""


def _git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True)
    if done.returncode:
        raise WorkerError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def short_hash(commit):
    return _git("rev-parse", "--short=7", "--verify", "--end-of-options", f"{commit}^{{commit}}").decode().strip()


def variables_for(commit):
    """The environment in which `import ludarium` gives this commit's. Its files, and what they compile, are kept."""
    folder = ROOT / ".bench" / short_hash(commit)
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with replacing(folder) as draft, tarfile.open(fileobj=io.BytesIO(_git("archive", folder.name))) as files:
            files.extractall(draft, filter="data")
    return {"PYTHONPATH": os.pathsep.join(str(folder / part) for part in ("envs", "training"))}
