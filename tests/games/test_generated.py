"""Generated sets are frozen, valid and fit to play, and the context tells any two sets apart."""

import copy
import hashlib
import json
from functools import cache

import numpy as np
import pytest
from benchmarks.baselines import results
from benchmarks.generalisation import fitness, page

import ludarium
from contract.contract_tables import TABLES, every_game, every_table, random_game
from ludarium.core.game import engine_of

SEEDS = (0, 1, 200, 1_000_000, 2**64 - 1)
FROZEN = {
    "alea": {"seeds": "c6c6512ed8a55574", "train": "102853a54563a584", "test": "028a110446c85534"},
    "cetatea": {"seeds": "38174452f9d35a39", "train": "82887e74097ad745", "test": "68b9b2e15dec4d4f"},
    "aleph": {"seeds": "06295f764267cb98", "train": "1e9f9f06fe089cfd", "test": "9ef01511241a5f8e"},
}
"""Published results depend on these, so they never change."""
PLAIN_TABLES = pytest.mark.parametrize("table", [table for table in TABLES if not table.variant], ids=str)


@cache
def series(name, which):
    return ludarium.game(name, components=which)


def generated(table, seeds):
    sets = [ludarium.generate(table.name, seed, num_players=table.num_players) for seed in seeds]
    return ludarium.game(table.name, num_players=table.num_players, variant=table.variant, components=sets)


def context_of(name, components):
    return ludarium.game(name, components=components).new_state(0).view().context[0]


@PLAIN_TABLES
def test_a_seed_gives_the_same_set_in_every_release(table):
    sets = [ludarium.generate(table.name, seed, num_players=table.num_players) for seed in SEEDS]
    assert hashlib.sha256(json.dumps(sets).encode()).hexdigest()[:16] == FROZEN[table.name]["seeds"]


@every_game
def test_train_and_test_are_frozen_and_share_no_set(name):
    train, test = series(name, "train"), series(name, "test")
    assert (train.components_hash, test.components_hash) == (FROZEN[name]["train"], FROZEN[name]["test"])
    contexts = np.concatenate([engine_of(game).contexts for game in (train, test)])
    assert len(np.unique(contexts, axis=0)) == 300
    assert 0.1 < abs(contexts).max() <= 2.5


@every_table
def test_generated_sets_have_the_defaults_layout(table):
    game = generated(table, SEEDS)
    assert (game.layout_hash, game.context_size) == (table.game().layout_hash, table.game().context_size)


@pytest.mark.slow
@every_table
def test_any_seed_gives_a_valid_set(table):
    seeds = np.random.default_rng(TABLES.index(table)).integers(2**63, size=300)
    assert generated(table, seeds).layout_hash == table.game().layout_hash


def test_on_every_map_each_treasure_and_the_exit_can_be_reached():
    for box in engine_of(series("cetatea", "train")).boxes:
        goals = [box.exit, *box.treasure_place[: box.treasures]]
        assert min(box.places[goal].chance[-1][box.start] for goal in goals) > 0.3


def numbers_in(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from numbers_in(data[key], (*path, key))
    elif isinstance(data, int):
        yield path


def nudged(components, path):
    """With one number a little higher, and then a little lower."""
    for change in (1, -1):
        changed = holder = copy.deepcopy(components)
        for key in path[:-1]:
            holder = holder[key]
        value = holder[path[-1]]
        holder[path[-1]] = not value if isinstance(value, bool) else value + change
        yield changed


@every_game
def test_the_context_changes_with_every_number_that_changes_the_box(name):
    original = ludarium.game(name, components=ludarium.generate(name, 3))
    box, context, compared = engine_of(original).boxes.tobytes(), context_of(name, original.components), 0
    for path in numbers_in(original.components):
        if path[0] == "battle_cards":  # only their order counts
            continue
        for components in nudged(original.components, path):
            try:
                game = ludarium.game(name, components=components)
            except ValueError:
                continue
            if game.layout_hash == original.layout_hash:
                same_box = engine_of(game).boxes.tobytes() == box
                assert np.array_equal(engine_of(game).contexts[0], context) == same_box, path
                compared += 1
                break
    assert compared > 25


@every_game
def test_any_components_have_a_context_whose_size_follows_from_the_layout(name):
    rng, sizes = np.random.default_rng(0), {}
    for _ in range(25):
        game = random_game(name, rng)
        assert np.isfinite(game.new_state(0).view().context).all()
        assert sizes.setdefault(game.layout_hash, game.context_size) == game.context_size


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("alea", {"fortuna": {}, "forum_columns": {4: 2}}),
        ("cetatea", {"track": {"last_square": 100, "index": {100: -3}}}),
        ("aleph", {"armies": {"lone": {"commander": {"cost": 50, "life": 9, "attack": 9, "defence": 2, "move": 2}}}}),
    ],
)
def test_what_keeps_the_layout_keeps_the_contexts_size(name, changes):
    default = ludarium.game(name)
    components = default.components | changes
    if "track" in changes:
        components["track"] = default.components["track"] | changes["track"]
    game = ludarium.game(name, components=components)
    assert (game.layout_hash, game.context_size) == (default.layout_hash, default.context_size)


def assert_fit(table, measures):
    fair, worst = 1 / int(table.split("-")[1]), {name: found["worst"] for name, found in measures.items()}
    usual = measures["longest"]["default"][0]
    assert usual / 2 < worst["shortest"][0] and worst["longest"][0] < 2 * usual
    assert worst["seat"][0] - worst["seat"][1] < fair + 0.12
    assert "army" not in worst or worst["army"][0] - worst["army"][1] < 0.65
    assert worst["skill"][0] > fair + 0.3


@pytest.mark.parametrize("table", fitness.GAMES)
def test_the_published_worst_sets_are_fit_to_play(table):
    stored = results.read(page.PUBLISHED, "fitness")[table]
    assert stored["sets"] == 300
    assert_fit(table, stored["measures"])


@pytest.mark.slow
@pytest.mark.parametrize("table", fitness.GAMES)
def test_other_sets_are_fit_to_play(table):
    assert_fit(table, fitness.measure(table, seeds=range(500, 506), suspects=1, more=4)["measures"])
