import pytest

import arena_players
import ludarium


@pytest.fixture(scope="session")
def duel():
    return ludarium.game("alea", num_players=2)


@pytest.fixture(autouse=True)
def _no_tags_yet():
    arena_players.made.clear()


@pytest.fixture
def with_plots():
    """Plots take half a second a report, so only a test that asks for this draws them."""


@pytest.fixture(autouse=True)
def _no_plots(request, monkeypatch):
    if "with_plots" not in request.fixturenames:
        monkeypatch.setattr("ludarium_training.arena.reports.plots.plots", lambda _result: {})
