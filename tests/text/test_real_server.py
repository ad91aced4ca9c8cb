"""`chat@MODEL` against `transformers serve` with a small real model, on loopback. The first run downloads both."""

import os
import socket
import subprocess
import time

import pytest

import ludarium
from ecosystem.python_environments import example_python
from ludarium.render import Replay
from ludarium_training import evaluate
from ludarium_training.arena import AgentError
from ludarium_training.cli import main

pytestmark = pytest.mark.slow
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [example_python("transformers"), "-m", "transformers.cli.transformers", "serve", MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    env = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file, env=env) as server:
        try:
            deadline = time.monotonic() + 900
            while not listens(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8", "replace")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture
def tiny(url, monkeypatch):
    """A game of one die each, so that it takes few calls."""
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    components = ludarium.game("alea").components | {"dice": 1, "rounds": {2: 1}, "senate": {"triumph": 3}}
    return ludarium.game("alea", num_players=2, variant="retail", components=components)


def test_a_real_model_plays_and_its_replies_and_tokens_are_kept(tiny, tmp_path):
    result = evaluate(tiny, f"smol=chat@{MODEL},temperature=0,max_tokens=8,attempts=1", "random", 2, out=tmp_path)
    replies, tokens = result.agents["smol"]["replies"], result.agents["smol"]["tokens"]
    exchanges = []
    for number in "01":
        assert main(["replay", str(tmp_path), "--number", number, "--save", str(tmp_path / "game.json")]) == 0
        exchanges += Replay.load(tmp_path / "game.json").exchanges
    assert len(exchanges) == replies["total"] >= 2 and all(one.reply for one in exchanges)
    assert sum(one.refusal is not None for one in exchanges) == replies["illegal"]
    assert any("cut off" in (one.refusal or "") for one in exchanges), "so small a model rambles"
    assert 2 < sum(len(one.prompt) for one in exchanges) / tokens["prompt"] < 4
    assert 0 < tokens["completion"] <= 8 * replies["total"]


def test_a_model_that_the_server_lacks_stops_with_its_words(tiny, caplog):
    with pytest.raises(AgentError, match="answered 4"):
        evaluate(tiny, "chat@absent", "random", 2)
    assert "tried again" not in caplog.text
