import errno
import json
import subprocess
import sys
import warnings

import pytest

import ludarium
from ludarium.core.registry import game_ids
from ludarium_training import extras
from ludarium_training.arena.play import schedule
from ludarium_training.arena.reports.files import FILES
from ludarium_training.cli import COMMANDS, main

SMALL = ["--players", "2", "--games", "3"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delenv("LUDARIUM_TRACEBACK", raising=False)

    def run(*argv):
        try:
            status = main(argv)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_examples(run, command):
    assert command in run("--help")[1]
    status, out, _ = run(command, "--help")
    assert status == 0 and "examples:" in out and f"  ludarium {command}" in out


def test_version_and_no_command(run):
    assert run("--version")[:2] == (0, f"ludarium {ludarium.__version__}\n")
    assert run()[0] == 2


def test_with_json_standard_output_is_one_object_whatever_an_agent_prints(run):
    status, out, err = run("eval", "alea", "arena_players:Talks", "--against", "random", *SMALL, "--json")
    result = json.loads(out)
    assert (status, result["games"]) == (0, 4) and "thinking" in err
    assert result["interval"][0] <= result["win_share"] <= result["interval"][1] and "mean_score" in result


def test_arena_takes_options_between_its_agents(run, tmp_path):
    status, out, _ = run("arena", "alea", "ța=random", *SMALL, "heuristic", "--json", "--out", "a b")
    assert (status, list(json.loads(out)["ratings"])) == (0, ["heuristic", "ța"])
    assert json.loads(out) == json.loads((tmp_path / "a b/results.json").read_text(encoding="utf-8"))


def test_a_factory_in_the_working_folder_is_found(run, tmp_path):
    (tmp_path / "my_own_agent.py").write_text("from arena_players import First as make", encoding="utf-8")
    status, out, _ = run("eval", "alea", "my_own_agent:make", *SMALL)
    assert status == 0 and "95% interval" in out


def test_a_withdrawn_agent_is_one_line_of_warning_and_status_1_with_the_results(run):
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        status, out, err = run("arena", "alea", "random", "heuristic", "bad=arena_players:Raises", *SMALL)
    (line,) = (line for line in err.splitlines() if not line.startswith("Compiling"))
    assert status == 1 and line.startswith("warning: agent bad raised RuntimeError") and "Ratings" in out


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("evl alea random", "did you mean 'eval'"),
        ("eval aleaa random", "did you mean 'alea'"),
        ("eval alea heurstic", "did you mean 'heuristic'"),
        ("eval alea runs/none", "no checkpoint or run at runs/none"),
        ("eval alea .", "neither a checkpoint"),
        ("eval alea no_such_module:make", "cannot import"),
        ("eval alea arena_players:Raises --games 1", "raised RuntimeError"),
        ("arena alea random m=arena_players:lacks_its_file", "(while making agent m)"),
        ("eval alea", "required: AGENT"),
        ("eval alea random --players 9", "the choices are 2, 3, 4, 5"),
        ("eval alea random --variant retial", "did you mean 'retail'"),
        ("eval alea random --components none.yaml", "none.yaml"),
        ("eval alea random --game 5", "did you mean '--games'"),
        ("eval alea random --games many", "not a whole number"),
        ("eval alea random --games 0", "1 or more"),
        ("eval alea random --seed -1", "a seed is"),
        ("arena alea random", "two agents or more"),
        ("arena alea random random", "LABEL=AGENT"),
        ("arena alea random heuristic --cluster nowhere", "cluster"),
        ("exploit alea random --games 0", "1 or more"),
        ("info chess", "the choices are alea"),
        ("info --components", "name a game first"),
    ],
)
def test_a_mistake_gets_a_short_message(run, tmp_path, argv, message):
    status, out, err = run(*argv.split())
    assert status != 0 and not out and message in err
    assert len([line for line in err.splitlines() if not line.startswith("Compiling")]) <= 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("argv", "extra"),
    [("train", "train"), ("exploit alea random", "train"), ("eval alea random --cluster local", "cluster")],
)
def test_a_missing_extra_is_named_with_its_install_command(run, monkeypatch, argv, extra):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    status, _, err = run(*argv.split())
    assert status == 1 and "pip install" in err and f"[{extra}]" in err


def test_ctrl_c_says_where_the_games_are(run, monkeypatch):
    monkeypatch.setenv("ARENA_INTERRUPT", "1")
    monkeypatch.setattr("arena_players.made", [1])
    monkeypatch.setattr(schedule, "FIRST_CHUNK", 1)
    status, _, err = run("arena", "alea", "arena_players:Interrupted", "random", *SMALL, "--out", "out")
    assert status == 130 and "Interrupted. The finished games are in out" in err


def test_a_full_disk_costs_no_file(run, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    command = ["arena", "alea", "random", "heuristic", *SMALL, "--out", "out"]
    run(*command)
    before = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir() if path.suffix != ".sqlite"}
    assert before.keys() > set(FILES)
    monkeypatch.setattr("os.fsync", full)
    status, _, err = run(*command, "b=random")
    assert status == 1 and err.endswith("No space left on device\n")
    assert before == {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir() if path.suffix != ".sqlite"}


def test_info_lists_games_and_agents(run):
    out = run("info")[1]
    assert all(word in out for word in ("alea-v0", "cetatea-v0", "aleph-v0", "retail", "heuristic", "margin"))
    assert json.loads(run("info", "--json")[1])["games"]["alea-v0"]["players"] == [2, 3, 4, 5]


@pytest.mark.parametrize("name", game_ids())
def test_info_gives_the_spaces_and_components_that_load_again(run, tmp_path, name):
    game, spaces = ludarium.game(name), json.loads(run("info", name, "--json")[1])
    assert {key: slice(span["start"], span["stop"]) for key, span in spaces["observation"].items()} == game.layout
    assert all(kind in run("info", name)[1] for kind in game.action_layout)
    for variant in (None, *spaces["variants"]):
        text = run("info", name, "--components", *(["--variant", variant] if variant else []))[1]
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        assert ludarium.game(name, components="mine.yaml").components == ludarium.game(name, variant=variant).components


def test_between_bots_there_is_no_torch(tmp_path):
    script = (
        "import sys, ludarium_training.cli as cli;"
        "status = cli.main('arena alea random heuristic --players 2 --games 2 --out out'.split());"
        "sys.exit(status or {'torch', 'hydra', 'ray', 'loky'} & set(sys.modules) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
