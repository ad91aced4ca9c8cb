"""The commands where the terminal's encoding is narrow, an extra is missing, or a request is refused."""

import io
import json
import shlex
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from ecosystem.python_environments import PYPROJECT
from ludarium.core import extras
from ludarium.render import Replay
from ludarium_training.cli import main
from watched_games import random_replay, short_game

PROJECT = PYPROJECT["project"]
NARROW = ["cp1252:surrogateescape", "cp437:strict", "ascii:surrogatepass"]
SMALL = "--players 2 --games 2 --workers 1"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delenv("LUDARIUM_TRACEBACK", raising=False)


def run(command, streams="utf-8:strict", typed=b""):
    """The status and the bytes of both outputs, as under `PYTHONIOENCODING=streams`."""
    buffers = {"stdin": io.BytesIO(typed), "stdout": io.BytesIO(), "stderr": io.BytesIO()}
    with pytest.MonkeyPatch.context() as patch:
        for name, buffer in buffers.items():
            patch.setattr(sys, name, io.TextIOWrapper(buffer, *streams.split(":"), write_through=True))
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        return status, buffers["stdout"].getvalue(), buffers["stderr"].getvalue()


@pytest.mark.parametrize("streams", NARROW)
@pytest.mark.parametrize(
    "command",
    [
        "info",
        "info cetatea",
        "play cetatea --terminal --against random",
        f"eval alea Cetății=random --against random {SMALL}",
    ],
)
def test_a_letter_that_the_terminal_lacks_is_escaped(command, streams):
    status, out, _ = run(command, streams)
    assert status == 0 and rb"Cet\u0103\u021bii" in out and rb"\xa0" not in out


@pytest.mark.parametrize("streams", NARROW)
def test_so_is_one_in_an_error(streams):
    status, _, err = run("replay Cetății.json", streams)
    assert status == 1 and rb"Cet\u0103\u021bii.json" in err


@pytest.mark.parametrize("streams", NARROW)
def test_components_are_printed_as_utf_8_for_a_file(streams):
    assert "Cetății" in run("info cetatea --components", streams)[1].decode()


def test_a_typed_byte_of_another_encoding_is_only_a_wrong_move():
    move = short_game("alea").new_state(0)
    move = move.action_name(move.legal_actions()[0])
    typed = f"\ufeff{move}\r\n".encode() + "ț\r\n".encode("iso8859_16") + b"quit\r\n"
    status, out, _ = run("play alea --terminal --against random --seed 0 --save game.json", typed=typed)
    assert status == 0 and out.count(b"is no legal move") == 1
    assert Replay.load("game.json").actions[0] == move


def test_a_name_that_is_no_text_is_saved_and_read_again():
    """Python holds a byte of the command line that it cannot decode as half a surrogate pair."""
    assert run("play alea --terminal --against \udcfe=random --seat 1 --save game.json")[0] == 0
    assert Replay.load("game.json").players[0] == "\udcfe"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("replay game.json --save new/a.json --gif new/a.gif --fps 0", "fps must be"),
        ("replay game.json --save new/a.json --gif new/a.gif --seat 9", "seat"),
        ("replay game.json --save game.json/a.json --gif new/a.gif", "cannot be written"),
        ("replay game.json --save . --gif new/a.gif", "is a folder"),
        ("replay game.json --gif game.json", "would overwrite"),
        ("replay game.json --gif new/a --save new/a", "would overwrite"),
        ("replay absent.json --save new/a.json", "absent.json"),
        ("replay . --number 0 --save new/a.json", "no stored games"),
        ("play alea --terminal --save new/a.json --seat 9", "seat"),
        ("play alea --terminal --save new/a.json --seat 1 --against random --adviser nobody", "nobody"),
        ("play alea --save new/a.json --seat 1 --against random --port 70000", "port"),
        ("info alea --components absent.yaml", "absent.yaml"),
    ],
)
def test_a_refused_command_writes_nothing(command, message, tmp_path):
    random_replay(short_game("alea"), most=1).save("game.json")
    before = (tmp_path / "game.json").read_bytes()
    status, _, err = run(command)
    assert status != 0 and message in err.decode()
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"game.json": before}


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize(
    "command", ["play alea --terminal --port 8000", "replay a --save b --port 8000", "replay a --save b --fps 5"]
)
def test_an_option_without_effect_is_named(command):
    random_replay(short_game("alea"), most=1).save("a")
    status, _, err = run(command)
    assert status == 0 and f"warning: {command.split()[-2]} has no effect" in err.decode()


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Ludarium's metadata, as an install from a git URL with a password leaves it."""
    folder = tmp_path / "site" / "ludarium-1.dist-info"
    folder.mkdir(parents=True)
    wanted = [
        f"{one}; extra == '{name}'" for name, listed in PROJECT["optional-dependencies"].items() for one in listed
    ]
    lines = ["Name: ludarium", *(f"Requires-Dist: {one}" for one in [*PROJECT["dependencies"], *wanted])]
    (folder / "METADATA").write_text("\n".join(lines), "utf-8")
    origin = {"url": "https://me:secret@example.org/ludarium.git", "vcs_info": {"vcs": "git", "commit_id": "0" * 40}}
    (folder / "direct_url.json").write_text(json.dumps(origin), "utf-8")
    monkeypatch.syspath_prepend(folder.parent)
    monkeypatch.setattr(sys, "executable", "/my envs/python")
    return folder


def advised(extra):
    return shlex.split(extras.how_to_install(extra).partition(": ")[2])


@pytest.mark.parametrize("extra", ["train", "play", "cluster"])
def test_the_advice_installs_the_extras_packages_into_this_python_and_nothing_else(extra, installed, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: name == "pip")
    packages = PROJECT["optional-dependencies"][extra]
    assert advised(extra) == ["/my envs/python", "-m", "pip", "install", *packages]
    assert "ludarium" not in [Requirement(package).name for package in packages]


@pytest.mark.parametrize(
    ("installer", "command"),
    [("uv", ["uv", "pip", "install", "--python", "/my envs/python"]), ("pip", ["pip", "--python", "/my envs/python"])],
)
def test_the_advice_suits_an_environment_without_pip(installer, command, installed, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _name: None)
    (installed / "INSTALLER").write_text(f"{installer}\n", "utf-8")
    assert advised("play")[: len(command)] == command


def test_source_that_is_not_installed_is_sent_to_its_clone(monkeypatch):
    monkeypatch.setattr(metadata.Distribution, "discover", lambda **_: iter(()))
    assert advised("play") == ["pip", "install", ".[play]"]
