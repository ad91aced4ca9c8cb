import pytest

import arena_players
import ludarium


@pytest.fixture(scope="session")
def duel():
    return ludarium.game("alea", num_players=2)


@pytest.fixture(autouse=True)
def _no_tags_yet():
    arena_players.made.clear()
