"""What is public stays as it was recorded, and imports run one way."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from manual.pages import PAGES, ROOT, blocks, text_of
from public import surface

LAYERS = ("core", "authoring", "render", "games", "agents", "adapters", "text", "openspiel", "conformance", "web")
"""Each may import those before it. The look-up of agents also knows the text agents, whose names it reads."""


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_public_surface_is_as_recorded():
    recorded, current = (set(text.splitlines()) for text in (surface.RECORD.read_text("utf-8"), surface.current()))
    assert sorted(recorded - current) == [], "programs that were written against a release may rely on these"
    assert sorted(current - recorded) == [], "make these private, or run: python tests/public/surface.py"


def test_the_docs_name_every_public_module():
    assert [name for name in surface.MODULES if f"| `{name}` |" not in text_of("docs/api.md")] == []


def test_the_docs_and_the_examples_import_only_public_names():
    sources = [text for page in PAGES for language, text, _ in blocks(page) if language == "python"]
    sources += [path.read_text(encoding="utf-8") for path in ROOT.glob("examples/**/*.py")]
    public = set(re.findall(r"^[\w.]+", surface.RECORD.read_text("utf-8"), re.MULTILINE))
    assert {name for source in sources for name in imports(source) if name.startswith("ludarium")} - public == set()


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_none_above_it(layer):
    above = [f"ludarium.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]]
    above += ["ludarium_training", "torch", "stable_baselines3", "sb3_contrib", "hydra"]
    files = [*ROOT.glob(f"envs/ludarium/{layer}/**/*.py"), *ROOT.glob(f"envs/ludarium/{layer}.py")]
    found = {name for file in files for name in imports(file.read_text(encoding="utf-8"))}
    found -= {"ludarium.text.agent.TextAgent", "ludarium.text.chat"} if layer == "agents" else set()
    assert found and [name for name in found if name.startswith(tuple(above))] == []


def test_no_imports_run_in_a_circle():
    """Those inside a function, or only for the type checker, count too."""
    files = {
        ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__"): path
        for top in ("envs", "training")
        for path in (ROOT / top).rglob("*.py")
    }
    needs = {
        module: {name if name in files else name.rpartition(".")[0] for name in imports(path.read_text("utf-8"))}
        for module, path in files.items()
    }
    assert "ludarium.core.positions" in needs["ludarium.core.batch"]
    assert set(TopologicalSorter(needs).static_order()) >= set(files)
