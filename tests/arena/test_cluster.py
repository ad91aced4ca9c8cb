"""On a real Ray, started by `cluster.connected`, which keeps it on loopback."""

import ipaddress
import json
import os
import socket
import subprocess
import sys
from concurrent.futures import Future
from pathlib import Path

import pytest

import arena_players
from ludarium_training import evaluate, tournament
from ludarium_training.arena.play.workers import RayWorkers
from ludarium_training.checkpoints import checkpoints_of, read_info
from ludarium_training.cli import main
from ludarium_training.cluster import check_address, check_fits, connected

pytestmark = pytest.mark.slow
TESTS = str(Path(arena_players.__file__).parent)


@pytest.fixture(scope="module", autouse=True)
def ray():
    return pytest.importorskip("ray")


def test_a_wrong_address_is_refused_at_once():
    with pytest.raises(ValueError, match="HOST:PORT"):
        check_address("nowhere")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ValueError, match="no Ray cluster answers"):
            check_address(f"127.0.0.1:{unused.getsockname()[1]}")


def test_a_local_ray_ends_with_its_games_and_leaves_the_environment_alone(ray, duel):
    home = os.environ.get("HOME")
    assert evaluate(duel, "random", "random", 8, cluster="local", workers=1) == evaluate(duel, "random", "random", 8)
    assert not ray.is_initialized()
    assert os.environ.get("HOME") == home and "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER" not in os.environ


@pytest.fixture(scope="class")
def address(ray):
    with connected(num_cpus=2, object_store_memory=100_000_000, runtime_env={"env_vars": {"PYTHONPATH": TESTS}}):
        yield ray.get_runtime_context().gcs_address


class TestOnACluster:
    def test_it_listens_and_talks_on_loopback_alone(self, address):
        import psutil  # Ray brings it

        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [one for process in processes if process.status() != "zombie" for one in process.net_connections()]
        hosts = {end.ip.removeprefix("::ffff:") for one in sockets for end in (one.laddr, one.raddr) if end}
        assert hosts and all(ipaddress.ip_address(host).is_loopback for host in hosts)

    def test_a_job_that_no_node_has_room_for_is_refused(self, address):
        check_fits(cpus=2)
        for cpus, gpus in ((3, 0), (1, 64)):
            with pytest.raises(ValueError, match=f"a job needs {cpus} CPUs and {gpus} GPUs, but .* have 2 CPUs"):
                check_fits(cpus, gpus)

    def test_so_is_a_sweep_of_such_jobs_and_nothing_is_written(self, address, tmp_path, monkeypatch, capsys):
        pytest.importorskip("torch")
        monkeypatch.chdir(tmp_path)
        assert main(["train", "-m", "seed=1,2", "threads=64", "--cluster", address]) == 1
        assert "a job needs 64 CPUs" in capsys.readouterr().err and not list(tmp_path.iterdir())

    @pytest.mark.parametrize("loss", ["OutOfMemoryError", "NodeDiedError", "LocalRayletDiedError"])
    def test_a_lost_job_is_played_again_and_at_last_named(self, address, ray, duel, monkeypatch, loss):
        losses, submit = [], RayWorkers.submit

        def losing(self, *job):
            if not losses:
                return submit(self, *job)
            (future := Future()).set_exception(losses.pop())
            return future

        monkeypatch.setattr(RayWorkers, "submit", losing)
        error = getattr(ray.exceptions, loss)(*["gone"] * ("Raylet" not in loss))
        losses += [error] * 3
        assert evaluate(duel, "random", "random", 8, cluster=address) == evaluate(duel, "random", "random", 8)
        losses += [error] * 4
        with pytest.raises(OSError, match=f"died 4 times during the games of random.*{loss}"):
            evaluate(duel, "random", "random", 8, cluster=address)

    def test_results_equal_those_of_one_process_though_a_worker_is_killed(self, address, duel, tmp_path):
        agents = [f"arena_players:Killed:{tmp_path}", "random", "heuristic"]
        alone = tournament(duel, agents, games=140, workers=1)
        (tmp_path / "fuse").touch()
        command = [sys.executable, "-m", "ludarium_training", "arena", "alea", *agents, "--players=2", "--games=140"]
        printed = subprocess.check_output([*command, "--json", "--cluster", address], cwd=TESTS, timeout=600)
        assert not (tmp_path / "fuse").exists()
        assert json.loads(printed) == json.loads(json.dumps(alone.as_dict()))

    def test_a_sweep_gives_the_weights_of_one_process_though_a_worker_is_killed(self, address, tmp_path, monkeypatch):
        pytest.importorskip("torch")
        monkeypatch.chdir(tmp_path)
        opponents = f"opponents.others=[{{agent:'arena_players:Killed:{tmp_path}',share:0.5}}]"
        sweep = ["train", "-m", "experiment=smoke", "total_steps=3000", "eval.games=0", "seed=1,2", opponents]
        assert main([*sweep, "out=alone"]) == 0
        (tmp_path / "fuse").touch()
        assert main([*sweep, "out=ray", "--cluster", address]) == 0
        assert not (tmp_path / "fuse").exists()
        for job in ("seed=1", "seed=2"):
            alone, ray = (checkpoints_of(Path(root, job)) for root in ("alone", "ray"))
            assert alone and [read_info(p).weights_sha256 for p in ray] == [read_info(p).weights_sha256 for p in alone]
