"""Random play agrees with an independent implementation of the rulebooks."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import ludarium
from contract.contract_tables import Table

FINGERPRINTS = {
    Table(entry["game"], entry["num_players"], entry["variant"]): entry
    for entry in json.loads(Path(__file__).with_name("fingerprints.json").read_text(encoding="utf-8"))
}


def figures(game, games):
    batch, agent = ludarium.batch(game, games), ludarium.agent("random", game, seed=0)
    step = batch.reset(deals=range(games))
    decisions, choices, scores = np.zeros(games), np.zeros(games), np.zeros((games, game.num_players))
    while step.active.any():
        decisions += step.active
        choices += np.count_nonzero(step.action_mask, axis=1)
        step = batch.step(agent.act(batch.view()))
        scores += step.scores
    return {"decisions": decisions, "choices": choices, "mean_score": scores.mean(1), "score_spread": np.ptp(scores, 1)}


@pytest.mark.parametrize("table", FINGERPRINTS, ids=str)
@pytest.mark.parametrize("share", [0.125, pytest.param(1, marks=pytest.mark.slow)])
def test_each_mean_is_within_four_standard_errors(table, share):
    expected = FINGERPRINTS[table]
    for name, values in figures(table.game(), int(expected["games"] * share)).items():
        mean, deviation = expected[name]
        error = deviation * math.sqrt(1 / len(values) + 1 / expected["games"])
        assert values.mean() == pytest.approx(mean, abs=4 * error), name
        assert values.std() == pytest.approx(deviation, rel=0.15), name
