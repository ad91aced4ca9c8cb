"""What holds throughout seeded games."""

import itertools

import numpy as np
import pytest

import ludarium
from games.alea.alea_components import random_components
from games.alea.alea_scene import alea
from ludarium.games.alea.rules.state import Phase


def games():
    rng = np.random.default_rng(0)
    yield from (alea(players, variant) for players in (2, 3, 4, 5) for variant in (None, "retail"))
    for players in (2, 3, 4, 5) * 2:
        yield ludarium.game("alea", num_players=players, components=random_components(rng, players))


GAMES = list(games())


def positions(game, every):
    state, rng = game.new_state(3), np.random.default_rng(3)
    while not state.is_over:
        if rng.integers(every) == 0:
            yield state
        state.step(rng.choice(state.legal_actions()))


def assert_conserved(table, box):
    players, forum = table.players[: box.num_players], table.forum
    if table.phase in (Phase.PLACE, Phase.MARK):
        placed = players["latrine"] + players["temple_dice"] + players["straight_length"] + players["groups"].sum(1)
        in_forum = np.bincount(forum.owners[: forum.count], minlength=box.num_players)
        assert (players["hand"] + placed + in_forum == box.dice).all()
        assert table.roll.sum() == players[table.seat].hand
    groups = [(size * 7 + face, seat) for (seat, face), size in np.ndenumerate(players["groups"]) if size]
    ranked = list(zip(table.castrum.strengths, table.castrum.owners, strict=True))
    assert ranked[: table.castrum.count] == sorted(groups, reverse=True)
    estates = players["estate"]
    unkept = table.fortuna_supply + players["drawn"].sum(axis=0)
    assert (players["drawn"].sum(axis=1) == players["tiles_drawn"]).all()
    assert unkept.sum() + estates["fortuna_tiles"].sum() == box.fortuna_tiles.sum()
    assert unkept @ box.fortuna_value + estates["fortuna_points"].sum() == box.fortuna_tiles @ box.fortuna_value

    drawn = np.bincount(table.sittings["cards"][: table.num_sittings].ravel(), minlength=len(table.deck))
    assert (table.deck + drawn == box.senate_cards).all() and table.deck.min() >= 0
    assert (estates["cards"].sum(axis=0) <= drawn).all()
    assert (estates["cards"].sum(axis=1) == players["card_count"]).all()

    offered = np.bincount(table.provinces.tiles[: table.provinces.count], minlength=len(box.province_tiles))
    taken = table.province_owners == 1 + np.arange(box.num_players)[:, None]
    first_alike = np.maximum.accumulate(np.arange(len(offered)) * (box.province_tiles > 0))
    held = np.bincount(first_alike, taken.sum(axis=0), len(offered))
    assert (table.province_supply + offered + held <= box.province_tiles).all()
    assert table.province_supply.sum() == box.province_tiles.sum() - box.num_players * (table.round + 1)
    assert (taken @ box.province_value == estates["province_points"]).all()

    by_seat = (estates["patricians"][:, :, None] >> np.arange(box.patrician_ranks) & 1).reshape(len(players), -1)
    assert (table.patrician_owners[: box.patrician_kinds] == (1 + np.arange(box.num_players)) @ by_seat).all()
    held = by_seat.sum(axis=0)
    offered = np.bincount(table.patricians.tiles[: table.patricians.count], minlength=len(held))
    assert (table.patrician_supply[: len(held)] + offered + held <= 1).all()
    assert table.patrician_supply.sum() == len(held) - box.columns * (table.round + 1)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_dice_tiles_and_cards_are_conserved_also_by_determinizing(game):
    for state in positions(game, every=4):
        assert_conserved(state._positions.records[0], game._engine.boxes[0])
        assert_conserved(state.determinize(0, 1)._positions.records[0], game._engine.boxes[0])


def placements_by_trial(table, box):
    """A5 to A9, read straight from the rulebook: every handful of the roll is tried in every building."""
    players, me, names = table.players[: box.num_players], table.players[table.seat], set()
    top_dice, top_sum = max((int(p.temple_dice), int(p.temple_sum)) for p in players)
    straights = [list(range(p.straight_low, p.straight_low + p.straight_length)) for p in players]
    groups, forum = players["groups"].tolist(), table.forum.faces[: table.forum.count].tolist()
    bid_dice, bid_sum, seat = int(me.temple_dice), int(me.temple_sum), int(table.seat)
    for counts in itertools.product(*(range(count + 1) for count in table.roll[1:])):
        if not (dice := [face for face, count in enumerate(counts, 1) for _ in range(count)]):
            continue
        if bid_dice + len(dice) == top_dice + 1 and bid_sum + sum(dice) > top_sum and box.has_temple:
            names.add(f"temple {sum(dice)}")
        run = sorted(straights[seat] + dice)
        if run == list(range(run[0], run[0] + len(run))) and run not in straights:
            names.add("senate " + "-".join(map(str, run)))
        if dice[0] == dice[-1] and (size := groups[seat][dice[0]] + len(dice)) not in [g[dice[0]] for g in groups]:
            names.add("castrum " + "-".join([str(dice[0])] * size))
        if len(dice) == 1 or dice in ([1, 4], [2, 3]):
            row = sorted([(face, "new") for face in dice] + [(face, "old") for face in forum])
            if all(age == "old" for _, age in row[box.columns :]):
                names.add("forum " + "+".join(map(str, dice)))
    return names or {"latrine"}


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_legal_placements_are_those_of_the_rulebook(game):
    for state in positions(game, every=3):
        if state._positions.records[0].phase == Phase.PLACE:
            names = {state.action_name(action) for action in state.legal_actions()}
            expected = placements_by_trial(state._positions.records[0], game._engine.boxes[0])
            assert {name for name in names if not name.startswith("mark")} == expected


def test_the_heuristic_wins_99_in_100_against_three_random_players():
    game, size = alea(), 2000
    batch, own_seat = ludarium.batch(game, size), np.arange(size) % 4
    heuristic, random = (ludarium.agent(name, game, seed=0) for name in ("heuristic", "random"))
    step, won = batch.reset(deals=range(size)), 0.0
    while step.active.any():
        actions, mine = random.act(batch.view()), step.seat == own_seat
        actions[mine] = heuristic.act(batch.view(mine))
        step = batch.step(actions)
        won += step.win_shares[np.arange(size), own_seat].sum()
    assert won / size >= 0.99
