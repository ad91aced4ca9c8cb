"""Follows a page as its reader would: every block in order, in an empty folder, with long work scaled down."""

import contextlib
import io
import json
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import yaml

from ludarium.agents import lookup
from ludarium_training.cli import main
from manual.pages import ROOT, blocks

DATA = {"json": json.loads, "toml": tomllib.loads, "yaml": yaml.safe_load}
PROSE = ("text", "latex", "bibtex")

NOT_RUN = {
    r"pip install ": "it needs a package index; its extras must exist",
    r"export |ludarium .* chat@": "it needs a chat server; tests/text starts its own",
    r"make ": "it installs packages; its target must exist",
    r"python (?!-c )": "a script takes minutes, or rewrites the repository; it must exist",
    r"torchrun ": "it needs other machines; tests/training/test_workers.py starts two nodes on loopback",
    r"ludarium .* --cluster ": "it needs a cluster; tests/arena/test_cluster.py starts its own",
    r"ludarium .*examples\.\w+_ppo:": "it needs what a script trained; tests/ecosystem/test_examples.py does that",
}
"""The commands that no test types. Any other must be `ludarium`, `cd` or `python -c`."""

COSTLY = re.compile(
    r"search:|--gif|^ludarium (benchmark|exploit|compile)\b|^ludarium train .*(cetatea|aleph|workers)"
    r"|\b(benchmark|exploit)\(|ismcts:|CFRPlusSolver"
)
"""Commands and blocks that take long even when scaled down, mostly to compile."""

EARLIER_RUNS = ("runs/a", "runs/b")
"""A page may take these for granted, as runs of Alea for four."""

OWN_MODULES = ("my_module", "my_model")
"""These stand for the page's Python blocks so far."""


def commands(text):
    """The words of each command in a shell block."""
    lines = (line for whole in text.replace("\\\n", " ").splitlines() for line in whole.split(" && "))
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def steps(page):
    """The language, code and line of each block or, in a shell block, of each command."""
    for language, text, line in blocks(page):
        yield from (
            (language, code, line) for code in (map(shlex.join, commands(text)) if language == "sh" else [text])
        )


def is_costly(language, code):
    return language in ("sh", "python") and bool(COSTLY.search(code))


def _check_exists(words):
    if words[0] == "make":
        assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text(encoding="utf-8"), "there is no such target"
    elif words[0] == "pip":
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        extras = {extra for listed in re.findall(r"\[(.*?)\]", " ".join(words)) for extra in listed.split(",")}
        assert extras <= set(project["optional-dependencies"]), "there is no such extra"
    elif words[0] == "python":
        path = ROOT / (words[2].replace(".", "/") if words[1] == "-m" else words[1])
        assert path.exists() or path.with_suffix(".py").exists(), "there is no such script"


def _scale_down(monkeypatch):
    """Arguments are read and checked as they are written. Only then is the work cut short."""
    from ludarium_training.arena import matches
    from ludarium_training.learning import run

    deals_for, simulations_in, train = matches.deals_for, lookup.simulations_in, run._train

    def train_briefly(config, callbacks):
        ppo = config.ppo.model_copy(update={"games": 8, "steps": 16, "minibatch": 64})
        evaluation = config.eval.model_copy(update={"games": 0})
        return train(config.model_copy(update={"total_steps": 1, "ppo": ppo, "eval": evaluation}), callbacks)

    monkeypatch.setattr(matches, "deals_for", lambda games, players: min(2, deals_for(games, players)))
    monkeypatch.setattr(lookup, "simulations_in", lambda name: min(2, simulations_in(name)))
    monkeypatch.setattr(run, "_train", train_briefly)


def _open_page(app, _args):
    assert app.test_client().get("/", follow_redirects=True).status_code == 200


class Reader:
    """Python blocks share their names, until one imports `ludarium` and so starts afresh."""

    def __init__(self, page, folder, monkeypatch):
        self.page, self.output = page, io.StringIO()
        self._monkeypatch, self._module = monkeypatch, ModuleType(OWN_MODULES[0])
        self.names = vars(self._module)
        monkeypatch.chdir(folder)
        monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT)])
        monkeypatch.setattr("ludarium_training.cli.serving.serve", _open_page)
        monkeypatch.setattr("builtins.input", self._one_move)
        monkeypatch.setenv("LUDARIUM_TRACEBACK", "1")
        monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting workers would cost more than these few games
        for name in OWN_MODULES:
            monkeypatch.setitem(sys.modules, name, self._module)
        _scale_down(monkeypatch)

    def follow(self, *, costly):
        self._run_python("import ludarium, ludarium_training")
        for language, code, line in steps(self.page):
            try:
                if costly or not is_costly(language, code):
                    self._take(language, code)
            except (Exception, SystemExit) as error:
                raise AssertionError(f"{self.page}, in the block at line {line}:\n{code}") from error

    def _take(self, language, code):
        if language == "sh":
            self._type(code)
        elif language == "python":
            self._provide(code)
            self._run_python(code)
        elif language in DATA:
            DATA[language](code)
        else:
            assert language in PROSE, f"a block's language is one of sh, python, {', '.join([*DATA, *PROSE])}"

    def _run_python(self, code):
        if re.search(r"^import ludarium$", code, re.MULTILINE):
            for name in [name for name in self.names if not name.startswith("__")]:
                del self.names[name]
        with contextlib.redirect_stdout(self.output):
            exec(code, self.names)

    def _provide(self, code):
        for run in EARLIER_RUNS:
            if re.search(rf"{run}\b", code) and not re.search(rf"out={run}\b", code) and not Path(run).exists():
                assert main(["train", "game=alea", f"seed={EARLIER_RUNS.index(run)}", f"out={run}"]) == 0
        for folder in ("checkpoints", "configs"):
            if re.search(rf"(?<!/)\b{folder}/", code) and not Path(folder).exists():
                shutil.copytree(ROOT / folder, folder)

    def _type(self, command):
        words = shlex.split(command)
        if any(re.match(pattern, command) for pattern in NOT_RUN):
            _check_exists(words)
        elif words[0] == "cd":
            assert (ROOT / words[1]).is_dir(), "there is no such folder"
            self._monkeypatch.syspath_prepend(ROOT / words[1])
        elif words[:2] == ["python", "-c"]:
            self._run_python(words[2])
        else:
            assert words[0] == "ludarium", "no test can type this; give it a rule in NOT_RUN"
            self._provide(command)
            arguments, file = (words[1:-2], words[-1]) if words[-2:-1] == [">"] else (words[1:], None)
            self._moved, before = False, self.output.tell()
            with contextlib.redirect_stdout(self.output):
                assert main(arguments) == 0
            if file:
                Path(file).write_text(self.output.getvalue()[before:], encoding="utf-8")

    def _one_move(self, _prompt):
        """In the terminal, the reader makes the first move that is listed, and leaves."""
        moved, self._moved = self._moved, True
        return "quit" if moved else re.findall(r"Your moves:\n +([^,\n]+)", self.output.getvalue())[-1]
