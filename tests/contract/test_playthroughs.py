"""The rules, observations, action numbers and heuristics are those that were recorded."""

import pytest

from contract.contract_tables import every_table
from contract.playthroughs import AGENTS, key, play, recorded


@every_table
@pytest.mark.parametrize("agent", AGENTS)
def test_seeded_games_are_as_recorded(table, agent):
    game = table.game()
    hint = f"if the change is meant, run: python tests/contract/playthroughs.py {table.name} {agent}"
    assert play(game, agent) == recorded().get(key(game, agent)), hint
