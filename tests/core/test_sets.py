"""A game with many sets of components."""

import copy
import dataclasses
import json
import pickle

import gymnasium
import numpy as np
import pytest
import yaml

import auction
import ludarium
from contract.contract_tables import every_game
from ludarium.authoring import Generator, Lots
from ludarium.render import Picture, Replay

SALE = dataclasses.replace(
    auction.DEFINITION,
    generator=Generator(1, lambda lots, _players: {"cards": 5, "bonus": lots.between(0, 50)}),
    context=lambda components, _box: {"bonus": components.bonus / 10, "cards": [components.cards]},
    named_components={"mini": {3: auction.DEFINITION.components}},
)
BONUSES = [{"cards": 5, "bonus": bonus} for bonus in (1, 2, 3, 4)]


def test_a_deals_seed_picks_its_set_evenly():
    game = ludarium.Game(SALE, components=BONUSES)
    picked = [game.new_state(seed).components["bonus"] for seed in range(400)]
    assert all(70 < picked.count(bonus) < 130 for bonus in (1, 2, 3, 4))
    (batch := ludarium.batch(game, 401)).reset(deals=range(400))
    assert batch.view().context == pytest.approx(np.array([[bonus / 10, 5] for bonus in picked] + [[0, 0]]))
    assert game.context_size == 2
    with pytest.raises(ValueError, match=r"4 sets of components; state\.components"):
        _ = game.components


@every_game
def test_a_row_plays_as_a_game_of_its_set_alone(name):
    batch = ludarium.batch(name, 6, seed=0, record=True, components=[ludarium.generate(name, n) for n in range(3)])
    batch.reset(deals=range(6))
    states = [ludarium.game(name, components=batch.state(n).components).new_state(n, record=True) for n in range(6)]
    assert len({state.game.components_hash for state in states}) > 1
    for number in range(120):
        view = batch.view()
        actions, legal = ludarium.agent("heuristic", batch.game, number).act(view), view.action_features()
        state, row = states[number % 6], number % 6
        own = state.view()
        assert np.array_equal(own.action_features().features, legal.features[legal.row == row])
        for reading in ("observation", "action_mask", "context", "information_key"):
            assert np.array_equal(getattr(own, reading)[0], getattr(view, reading)[row])
        if number % 25 == 0 and not state.is_over:
            among = batch.state(row)
            assert (among.describe(0), Picture(among, 0).svg()) == (state.describe(0), Picture(state, 0).svg())
            assert np.array_equal(among.view().play_out(2, 0).rewards, own.play_out(2, 0).rewards)
            for agent in ("heuristic", "search:20"):
                assert len({ludarium.agent(agent, one.game, 0).act(one.view()).item() for one in (among, state)}) == 1
        batch.step(actions)
        for state, action in zip(states, actions, strict=True):
            if not state.is_over:
                state.step(action)


def test_train_and_test_are_stored_by_name_version_and_hash():
    train, test = (ludarium.Game(SALE, components=name) for name in ("train", "test"))
    assert train.options["components"] == {"generated": "train", "version": 1, "hash": train.components_hash}
    assert (len(train._engine.sets), len(test._engine.sets)) == (200, 100)
    assert ludarium.Game(SALE, **json.loads(json.dumps(test.options))).components_hash == test.components_hash
    for change, problem in [({"version": 2}, "version 2"), ({"hash": "0"}, "hash '0'"), ({"generated": []}, "series")]:
        with pytest.raises(ValueError, match=problem):
            ludarium.Game(SALE, components=train.options["components"] | change)


def test_a_file_keeps_its_meaning_and_a_folder_shadows_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = ludarium.Game(SALE, components="test").options
    (tmp_path / "train").mkdir()
    for name in ("test", "mini"):
        (tmp_path / name).write_text(yaml.safe_dump(BONUSES[0]), encoding="utf-8")
        assert ludarium.Game(SALE, components=name).components["bonus"] == 1
    assert ludarium.Game(SALE, components="train").options["components"]["generated"] == "train"
    assert ludarium.Game(SALE, **stored).options == stored
    assert ludarium.Game(SALE, components=["test", tmp_path / "mini"]).new_state(0).components["bonus"] == 1


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"components": [*BONUSES[:2], {"cards": 5, "bonus": 99}]}, r"components\[2\]: bonus: must be"),
        ({"components": [BONUSES[0], "absent.yaml"]}, r"components\[1\]: absent.yaml: cannot be read"),
        ({"components": [BONUSES[0], None]}, r"components\[1\] must be the path"),
        ({"components": [BONUSES[0], {"cards": 4, "bonus": 0}]}, r"components\[1\] has another layout.*'own_bid'"),
        ({"components": []}, "1 to 2,000 sets, not 0"),
        ({"components": BONUSES * 501}, "1 to 2,000 sets, not 2,004"),
        ({"components": "mini", "num_players": 2}, "'mini' for 3 players, not for 2"),
    ],
)
def test_bad_sets_are_refused(options, problem):
    with pytest.raises(ValueError, match=problem):
        ludarium.Game(SALE, **options)


def test_a_game_without_a_generator_a_mini_or_a_context_says_so():
    for call, problem in [
        (lambda name: ludarium.generate(name, 0), "has no generator"),
        (lambda name: ludarium.game(name, components="train"), "has no generator"),
        (lambda name: ludarium.game(name, components="mini"), "no components named 'mini'"),
        (lambda name: ludarium.env(name, context=True), "has no context"),
    ]:
        with pytest.raises(ValueError, match=problem):
            call("auction:DEFINITION")


def test_a_variant_changes_every_set():
    game = ludarium.Game(SALE, components="train", variant="plain")
    assert {game.new_state(seed).components["bonus"] for seed in range(9)} == {0}


@pytest.mark.parametrize("series", [True, False])
def test_pickles_and_replays_keep_the_set_in_play(series, tmp_path):
    game = ludarium.game("alea", components="test" if series else [ludarium.generate("alea", n) for n in range(4)])
    state = game.new_state(3)
    assert pickle.loads(pickle.dumps(state)).components == copy.copy(state).components == state.components
    Replay(game, 3, state.legal_actions()[:1]).save(path := tmp_path / "game.json")
    stored = json.loads(path.read_text(encoding="utf-8"))["options"]["components"]
    assert stored.get("generated") == ("test" if series else None)
    assert [next(Replay.load(path, given).states()).components for given in (None, game)] == [state.components] * 2


def test_the_envs_add_the_context_and_change_nothing_else():
    game = ludarium.game("aleph", components=[ludarium.generate("aleph", n) for n in range(4)])
    context = game.new_state(5).view().context
    (aec := ludarium.env(game, context=True)).reset(seed=5)
    assert aec.observation_space("player_1").contains(seen := aec.observe("player_1"))
    assert np.array_equal(seen["context"], context[0])
    options = {"components": game.options["components"], "opponents": "random"}
    envs = [gymnasium.make_vec("ludarium/aleph-v0", 2, context=wanted, **options) for wanted in (True, False)]
    seen, plain = (one.reset(seed=[5, 6])[0] for one in envs)
    assert envs[0].observation_space.contains(seen) and np.array_equal(seen["context"][:1], context)
    assert np.array_equal(seen["observation"], plain)


def test_lots_never_change_and_are_fair():
    lots = Lots(0)
    assert [lots.below(1000), lots.between(-5, 5), lots.choice("abcdef"), lots.shuffled(range(5))] == [
        877,
        1,
        "b",
        [2, 4, 0, 3, 1],
    ]
    orders = [tuple(lots.shuffled(range(3))) for _ in range(600)]
    assert all(65 < orders.count(order) < 135 for order in set(orders)) and len(set(orders)) == 6
