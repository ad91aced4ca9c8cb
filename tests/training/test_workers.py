"""Runs with several workers. Those that are started here talk on loopback, and torchrun is given no other network."""

import ipaddress
import os
import shlex
import sys

import psutil
import pytest

from ecosystem.python_environments import ROOT, run
from ecosystem.test_examples import only_loopback
from ludarium_training import train
from ludarium_training.checkpoints import checkpoints_of
from ludarium_training.cli import main
from ludarium_training.learning.buffer import minibatch_count
from training import own_parts
from training.own_parts import LEAGUE, RECURRENT, SMALL, assert_resumes_exactly, final_files, own, progress

TWO = [*SMALL, "workers=2", "total_steps=3000"]


def test_workers_step_on_the_mean_of_their_gradients_and_talk_on_loopback_alone(tmp_path):
    def look(_update):
        workers.update(one for one in psutil.Process().children() if "following" in " ".join(one.cmdline()))
        sockets = [one for process in (psutil.Process(), *workers) for one in process.net_connections()]
        hosts.update(end.ip for one in sockets for end in (one.laddr, one.raddr) if end)

    workers, hosts = set(), set()
    first = progress(train(*TWO, own("learner", own_parts.Probe), f"out={tmp_path}", callbacks=[look]))[0]
    assert float(first["train/squared_step"]) == pytest.approx(float(first["train/own"]) ** 2, rel=1e-4)
    assert float(first["train/squared_own"]) > 1.01 * float(first["train/squared_step"])  # so their games differ
    assert int(first["steps"]) > 16 * 16
    assert hosts and all(ipaddress.ip_address(host).is_loopback for host in hosts)
    assert [worker.is_running() for worker in workers] == [False]
    with pytest.raises(ValueError, match="workers was 2 and is now 1"):
        train(f"out={tmp_path}", "resume=true", "trust=true", "workers=1")


def test_all_take_as_many_steps_and_none_has_a_minibatch_of_one():
    assert [minibatch_count(lengths, 100) for lengths in ([940, 1060], [5, 2000], [2, 3])] == [10, 2, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("workers=3", "torchrun has started 2 processes"), ("-m seed=1,2", "cannot be combined with -m")],
)
def test_what_torchrun_cannot_do_is_refused(monkeypatch, capsys, arguments, message):
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "none")
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert main(["train", *arguments.split()]) == 1 and message in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    "overrides",
    [
        [*LEAGUE, "critic=central", *RECURRENT, "opponents.heuristic=0.2"],
        ["workers=3", own("learner", own_parts.Stateful), own("network", own_parts.Tiny), "checkpoint_every=1500"],
    ],
    ids=["ours", "a user's"],
)
def test_they_resume_exactly(tmp_path, overrides):
    assert_resumes_exactly(tmp_path, *TWO, *overrides)


@pytest.mark.slow
def test_a_worker_that_fails_or_is_killed_ends_the_run_with_its_cause_and_it_resumes(tmp_path, monkeypatch):
    settings = [*TWO, own("learner", own_parts.Faulty), "resume=true"]
    causes = {
        "skip": "must take the same steps in every worker",
        "raise": "worker 1 failed: KeyError: 'my own mistake'",
        "kill": "(?s)worker 1 was killed by SIGKILL.*resume=true",
    }
    for fault, cause in causes.items():
        with monkeypatch.context() as patch:
            patch.setenv("SPARED", str(os.getpid()))
            patch.setenv("FAULT", fault)
            with pytest.raises(ValueError if fault == "skip" else ChildProcessError, match=cause):
                train(*settings, f"out={tmp_path / 'broken'}")
    assert checkpoints_of(tmp_path / "broken")
    assert final_files(train(*settings, f"out={tmp_path / 'broken'}")) == final_files(
        train(*settings, f"out={tmp_path / 'whole'}")
    )


@pytest.mark.slow
def test_two_nodes_of_torchrun_that_share_no_folder_go_on_with_a_run_as_two_workers_would(tmp_path):
    if not (isolated := only_loopback()):
        pytest.skip("torchrun listens on every interface, so this needs a network namespace")

    def stop(update):
        if update.checkpoint:
            update.stop()

    whole = train(*TWO, "learner=mmd", f"out={tmp_path / 'whole'}")
    train(*TWO, "learner=mmd", f"out={tmp_path / '0' / 'run'}", callbacks=[stop])
    (tmp_path / "1").mkdir()
    torchrun = f"{shlex.quote(sys.executable)} -m torch.distributed.run --nnodes 2 --master-addr 127.0.0.1"
    nodes = [f"(cd {n} && {torchrun} --node-rank {n} -m ludarium_training train out=run resume=true)" for n in "01"]
    variables = {"GLOO_SOCKET_IFNAME": "lo", "PYTHONPATH": ROOT}
    run(*isolated, "sh", "-c", f"{nodes[1]} & {nodes[0]} && wait $!", cwd=tmp_path, env=variables)
    assert final_files(tmp_path / "0" / "run") == final_files(whole)
    assert not list((tmp_path / "1").iterdir())
