"""Starts or joins Ray. A Ray that is started here talks to loopback alone, which Ray's defaults do not."""

import contextlib
import logging
import os
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ludarium.core.wording import listing, shown
from ludarium_training.extras import require

__all__ = ["connected"]

LOCAL, AUTO = "local", "auto"
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_HOME_VARIABLES = ("HOME", "USERPROFILE")


@contextlib.contextmanager
def environment(changes: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in changes}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextlib.contextmanager
def _on_loopback() -> Iterator[None]:
    """Ray reads this switch once, as it is imported: in its own processes, and perhaps long ago in this one."""
    from ray._private import ray_constants

    before, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
    try:
        with environment({"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}):
            yield
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = before


@contextlib.contextmanager
def _with_own_token() -> Iterator[None]:
    """Ray would keep a new cluster's token in the scratch home folder, where the workers do not look."""
    from ray._raylet import AuthenticationTokenLoader

    forget = AuthenticationTokenLoader.instance().reset_cache
    with environment({"RAY_AUTH_TOKEN": secrets.token_hex(32)}):
        forget()
        try:
            yield
        finally:
            forget()


def check_address(address: str) -> bool:
    """Refuses an address at which nothing answers, which Ray would try for minutes. Says whether it is on loopback."""
    require("cluster", "Running on Ray")
    if address in (LOCAL, AUTO):
        return address == LOCAL
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise ValueError(f"a cluster's address is HOST:PORT, {AUTO!r} or {LOCAL!r}, not {shown(address)}")
    try:
        socket.create_connection((host, port), timeout=10).close()
    except OSError as error:
        raise ValueError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None
    return host in _LOOPBACK_HOSTS


def check_fits(cpus: int, gpus: int = 0) -> None:
    """Refuses a task for which Ray would wait for ever: no node has room, nor would one that an autoscaler starts."""
    import ray
    from ray._private.state import state

    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    if autoscaling := state.get_cluster_config():
        nodes += [group.resources for group in autoscaling.node_group_configs if group.max_count]
    if not any(node.get("CPU", 0) >= cpus and node.get("GPU", 0) >= gpus for node in nodes):
        sizes = sorted({f"{node.get('CPU', 0):g} CPUs and {node.get('GPU', 0):g} GPUs" for node in nodes})
        raise ValueError(f"a job needs {cpus} CPUs and {gpus} GPUs, but the cluster's nodes have {listing(sizes)}")


@contextlib.contextmanager
def connected(address: str = LOCAL, **options: Any) -> Iterator[None]:
    """Within the block, this process is connected to Ray. If it already was, that connection is used, and kept.

    Args:
        address: "HOST:PORT" or "auto" joins a cluster. "local" starts one that ends with the block; it listens only
            on loopback, reports no usage, and asks no cloud's metadata address.
        options: For `ray.init`.
    """
    on_loopback = check_address(address)
    import ray

    if ray.is_initialized():
        yield
        return
    options = {"logging_level": logging.ERROR, **options}
    with contextlib.ExitStack() as stack:
        stack.enter_context(environment({"RAY_USAGE_STATS_ENABLED": "0"}))
        if on_loopback:
            stack.enter_context(_on_loopback())
        starting = {}
        if address == LOCAL:
            stack.enter_context(_with_own_token())
            # Even with reports off, Ray asks which cloud it is in unless it finds this file in the home folder.
            home = stack.enter_context(tempfile.TemporaryDirectory(prefix="ludarium-ray-"))
            Path(home, "ray_bootstrap_config.yaml").write_text("{}", encoding="utf-8")
            starting = {**dict.fromkeys(_HOME_VARIABLES, home), "PYTHONUSERBASE": site.getuserbase()}
            runtime = dict(options.get("runtime_env") or {})
            runtime["env_vars"] = {**dict.fromkeys(_HOME_VARIABLES, str(Path.home())), **runtime.get("env_vars", {})}
            options = {"include_dashboard": False, **options, "runtime_env": runtime}
        stack.callback(ray.shutdown)
        with environment(starting):
            ray.init(address, **options)
        yield
