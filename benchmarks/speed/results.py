"""The file of results, and the machine that they came from."""

import datetime
import json
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from ..markup import compact

FORMAT, VERSION = "ludarium-speed", 2
PUBLISHED = Path(__file__).with_name("results.json")


def machine():
    names = re.findall(r"^model name\s*: (.*)", cpus := Path("/proc/cpuinfo").read_text(encoding="utf-8"), re.MULTILINE)
    return {
        "processor": names[0] if names else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "virtual": " hypervisor" in cpus,
        "python": platform.python_version(),
        **{package: version(package) for package in ("numba", "torch")},
        "date": datetime.date.today().isoformat(),
    }


def others_cpu_seconds():
    """The CPU time that the machine has spent on anything but this process and its ended children."""
    user, nice, system = map(int, Path("/proc/stat").read_text(encoding="utf-8").split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def read(path):
    """Part -> its `machine`, `plan`, `data`, `seconds` and `others_load`, the cores that other work kept busy."""
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
    except json.JSONDecodeError:
        stored = None
    if not isinstance(stored, dict) or (stored.get("format"), stored.get("version")) != (FORMAT, VERSION):
        raise ValueError(f"{path} is not in the format {FORMAT}, version {VERSION}")
    return stored["parts"]


def write(path, parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(compact({"format": FORMAT, "version": VERSION, "parts": parts}), encoding="utf-8", newline="\n")
