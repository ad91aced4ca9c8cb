"""How to install an optional part of Ludarium."""

import os
import re
import shlex
import sys
from importlib import metadata
from importlib.util import find_spec


def _quoted(word: str) -> str:
    if os.name == "nt":  # its shells share only double quotes, and PowerShell takes a quoted command for a string
        return word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"'
    return shlex.quote(word)


def _installer(distribution: metadata.Distribution) -> list[str]:
    """A command that installs into this Python, whichever environment the user's shell has activated."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    if (distribution.read_text("INSTALLER") or "").strip() == "uv":
        return ["uv", "pip", "install", "--python", sys.executable]
    return ["pip", "--python", sys.executable, "install"]


def how_to_install(extra: str) -> str:
    """A sentence that ends in a command.

    The command names the extra's own packages, and not Ludarium. Its wheel or folder may be gone, its URL may hold a
    password or lead to another version, and a package of its name on an index is a stranger's.
    """
    try:
        distribution = metadata.distribution("ludarium")
    except metadata.PackageNotFoundError:
        return f'Ludarium is on the path but not installed, so run this in its clone: pip install ".[{extra}]"'
    marked = (line.partition(";") for line in distribution.requires or ())
    packages = [package.strip() for package, _, marker in marked if re.search(f"extra == .{extra}.", marker)]
    return "Install it with: " + " ".join(map(_quoted, [*_installer(distribution), *packages]))
