"""What holds in every position, on the default components and on random ones."""

import numpy as np
import pytest

import ludarium
from games.cetatea.cetatea_components import random_components
from games.cetatea.cetatea_scene import cetatea
from ludarium.core.layout import OBSERVATION_BOUND
from ludarium.games.cetatea.rules.state import NONE, SAVED, Phase


def check(tables, box):
    """Conservation, in a whole batch at once."""
    count, players = box.num_players, tables["players"][:, : box.num_players]
    values, carriers = box.treasure_value[: box.treasures], tables["carrier"][:, : box.treasures]
    assert (players["saved"].sum(axis=1) == (carriers == SAVED) @ values).all()
    for seat in range(count):
        assert (players["carried"][:, seat] == (carriers == seat) @ values).all()
        held = tables["holder"][:, : box.last_square + 1] == seat
        assert (players["gates"][:, seat] == held[:, box.gate_square[: box.gates]].sum(axis=1)).all()
        assert (players["gates"][:, seat] + players["objectives"][:, seat] == held.sum(axis=1)).all()
    traps = players["traps"].astype(np.int64)
    assert (traps.sum(axis=1) == np.bitwise_or.reduce(traps, axis=1)).all()
    assert not (traps & ~tables["unplayed"][:, None]).any()
    assert ((players["battle_cards"] > 0) & (players["battle_cards"] < 1 << box.battle_cards)).all()
    assert (players["face_down"].sum(axis=1) == np.bitwise_count(tables["unturned"])).all()
    assert (players["seals"] >= 0).all() and (players["soldier"] != box.exit).all()
    assert ((tables["laid"] != NONE) == (tables["phase"] == Phase.ANSWER)).all()

    def sharing(places, start):
        ordered = np.sort(places, axis=1)
        return ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != start)).sum(axis=1)

    phase, on_map = tables["phase"], tables["gate"] == NONE
    fighting = np.isin(phase, [Phase.LAY, Phase.ANSWER]) & on_map
    assert (sharing(players["soldier"], box.start) == fighting).all()
    unsettled = fighting | np.isin(phase, [Phase.MARCH, Phase.SEAL, Phase.MEETING_TRAP])
    assert (sharing(players["pawn"], 0) <= unsettled).all()
    assert ((players["pawn"] >= 0) & ((players["pawn"] <= box.last_square) | (phase == Phase.ENDED)[:, None])).all()


def play_checking(game, games, decisions):
    batch, agent = ludarium.batch(game, games, seed=0), ludarium.agent("random", game, 0)
    step = batch.reset()
    for _ in range(decisions):
        check(batch._positions.records, game._engine.boxes[0])
        assert step.action_mask.any(axis=1).all()
        assert np.abs(step.observation).max() <= OBSERVATION_BOUND
        step = batch.step(agent.act(batch.view()))


@pytest.mark.parametrize("players", [2, 3, 6])
def test_treasures_traps_cards_and_holdings_are_conserved(players):
    play_checking(cetatea(players), 48, 500)


@pytest.mark.parametrize("players", [2, 3, 6])
def test_they_are_conserved_on_random_components_of_which_most_are_accepted(players):
    rng, accepted = np.random.default_rng(players), 0
    for _ in range(16):
        try:
            game = ludarium.game("cetatea", num_players=players, components=random_components(rng, players))
        except ValueError:
            continue
        accepted += 1
        play_checking(game, 16, 60)
    assert accepted > 8


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_events_account_for_every_point(players):
    state, rng = cetatea(players).new_state(players, record=True), np.random.default_rng(0)
    while not state.is_over:
        state.step(int(rng.choice(state.legal_actions())))
    points, holders, track = [0] * players, {}, state.game.components["track"]
    for event in state.events():
        worth = {"finish": 8, "treasures_saved": event.values[0], "cards_shown": 1, "seal": 2, "retake": -2}
        if event.kind in worth:
            points[event.seat] += worth[event.kind]
        if event.kind == "taken":
            holders[event.values[0]] = event.seat
            points[event.seat] += 2 * (event.values[0] in track["gates"])
        if event.kind == "retake":
            points[event.seat] -= 2  # the gate is taken, but it is no conquest
    for square, seat in holders.items():
        points[seat] += 10 if square in track["gates"] else 5
    for seat in range(players):
        points[seat] += 20 * all(holders.get(square) == seat for square in track["gates"])
    assert points == state.scores == [sum(state.breakdown(seat).values()) for seat in range(players)]
