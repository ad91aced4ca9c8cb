import pytest

import ludarium_training


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A tiny finished run of Alea for four. Tests copy it before they change it."""
    out = tmp_path_factory.mktemp("trained") / "run"
    network = ["network=mlp", "network.hidden=[16]", "network.scorer=[8]"]
    return ludarium_training.train("experiment=smoke", *network, "progress=false", f"out={out}")
