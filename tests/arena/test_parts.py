"""The arena's imports run one way."""

import ast
from pathlib import Path

import ludarium_training.arena

FOLDER = Path(ludarium_training.arena.__file__).parent
PARTS = ("play", "statistics", "reports", "matches", "")
"""Each may import those before it. The last is the package itself."""
MODULES = {
    ".".join(("arena", *path.relative_to(FOLDER).with_suffix("").parts)).removesuffix(".__init__"): path
    for path in FOLDER.rglob("*.py")
}


def imported_by(module):
    """Wherever the import stands: in a function, or under `TYPE_CHECKING`."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                name = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").removeprefix("ludarium_training.")
                yield from [found for found in (name, name.rpartition(".")[0]) if found in MODULES][:1]


def rank(module):
    return PARTS.index(f"{module}.".split(".")[1])


def test_no_part_imports_a_later_one():
    imports = {(one, other) for one in MODULES for other in imported_by(one)}
    assert ("arena.statistics.luce", "arena.play.tally") in imports
    assert [(one, other) for one, other in imports if rank(other) > rank(one)] == []
