"""Other Python environments, and commands run in them."""

import os
import shutil
import site
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PYTHONS = [line.split()[-1] for line in PYPROJECT["project"]["classifiers"] if "Python :: 3." in line]
"""The versions that the package claims, from the oldest."""


def run(*command, cwd=None, env=None, succeeds=True):
    """The finished process. `env` adds to this one's environment, less whatever could lead to the repository's code."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "NUMBA_CACHE_DIR")}
    variables = inherited | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"} | {k: str(v) for k, v in (env or {}).items()}
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", errors="replace")
    assert succeeds is None or (done.returncode == 0) == succeeds, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def home_at(folder):
    return {"HOME": folder, "USERPROFILE": folder, "XDG_CACHE_HOME": folder, "LOCALAPPDATA": folder}


def program(environment, name="python"):
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def new_environment(folder, interpreter=sys.executable):
    run(interpreter, "-m", "venv", "--clear", folder)
    return folder


def install(environment, *arguments):
    run(program(environment), "-m", "pip", "install", "--quiet", "--no-compile", *arguments)


def example_python(library):
    """The Python of `.venv-LIBRARY`, which is made once. It sees this environment's packages behind its own.

    So it shares torch and Ludarium, while pip, which changes nothing outside an environment, can pin others over them.
    """
    environment, requirements = ROOT / f".venv-{library}", ROOT / "examples" / f"requirements-{library}.txt"
    stamp, wanted = environment / "made-from.txt", f"{sys.prefix}\n{sys.version}\n{requirements.read_text('utf-8')}"
    if not stamp.exists() or stamp.read_text("utf-8") != wanted:
        python = program(new_environment(environment))
        packages = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").stdout.strip()
        lines = [f"import site; site.addsitedir({folder!a})\n" for folder in site.getsitepackages()]
        Path(packages, "parent.pth").write_text("".join(lines), "utf-8")
        install(environment, "-r", requirements)
        stamp.write_text(wanted, "utf-8")
    return program(environment)


def _interpreters(version):
    """Commands that may start this version. The last ones install it, so they are tried only if no other does."""
    yield from ([sys.executable], [f"python{version}"], ["py", f"-{version}"])
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from ([path] for path in sorted(pyenv.glob(f"versions/{version}.*/bin/python")))
    folder = ROOT / f".venv-python{version}"
    made = [folder / ("python.exe" if os.name == "nt" else "bin/python")]
    yield made
    for conda in filter(shutil.which, ("micromamba", "mamba", "conda")):
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(shutil.which(conda), "create", "--yes", "--prefix", folder, *channel, f"python={version}", succeeds=None)
        yield made
    yield ["uv", "run", "--no-project", "--python", version, "python"]


def python_of(version):
    """An interpreter of this version, such as "3.12". The test is skipped if there is none, and none can be had."""
    probe = "import sys, ensurepip; print('%d.%d' % sys.version_info[:2], sys.executable)"
    for command in _interpreters(version):
        if shutil.which(command[0]):
            found, _, path = run(*command, "-c", probe, succeeds=None).stdout.strip().partition(" ")
            if found == version:
                return path
    return pytest.skip(f"Python {version} is not on the path or in pyenv, and neither conda nor uv could install it")
