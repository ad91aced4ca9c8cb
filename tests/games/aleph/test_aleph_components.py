"""Which components of Aleph are accepted, and that other boards and armies play as they say."""

import re

import pytest

import ludarium
from games.aleph.aleph_scene import after, aleph, battle, changed, choices, other_game, play

LONER = {"cost": 0, "life": 1, "attack": 1, "defence": 1, "move": 1}


def knight(**values):
    return {"figures": {"sol knight": values}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"width": 0}, "width: must be a whole number from 1 to 16"),
        ({"width": 17}, "width: must be a whole number from 1 to 16"),
        ({"depth": 9}, "depth: must be a whole number from 1 to 8"),
        ({"camp_rows": 0}, "camp_rows: must be a whole number from 1"),
        ({"camp_rows": 5}, "camp_rows: must be from 1 to the depth, 4"),
        ({"obstacles": 17}, "obstacles: 17 do not fit outside the camp; at most 16"),
        ({"obstacles": -1}, "obstacles: must be a whole number from 0"),
        ({"turn_limit": 0}, "turn_limit: must be a whole number from 1 to 200"),
        ({"turn_limit": 201}, "turn_limit: must be a whole number from 1 to 200"),
        ({"at_limit": "attacker"}, "at_limit: unknown word 'attacker'; the choices are draw, holder"),
        ({"army_points": 15}, "armies.sol.commander.cost: must be at most army_points, 15"),
        ({"army_points": 52}, "armies.sol: army_points leaves 32 after the commander; that must be a multiple of 5"),
        ({"army_points": 100, "width": 16}, "armies.sol: army_points pays for up to 17 figures; at most 16"),
        ({"width": 3}, "armies.sol: army_points pays for up to 7 figures; the camp holds at most 6"),
        ({"armies": {}}, "armies: must be a mapping of 1 to 16 keys"),
        ({"armies": {str(n): {"commander": LONER} for n in range(17)}}, "armies: must be a mapping of 1 to 16 keys"),
        ({"armies": {"a": {str(n): LONER for n in range(33)}}}, "armies.a: must be a mapping of 1 to 32 keys"),
        ({"armies": {"a": {"captain": LONER}}}, "armies.a: missing commander"),
        ({"armies": {"a": {"commander": LONER}}}, "armies.a: has 50 points left after its commander"),
        ({"armies": {"a": {"commander": {"cost": 50}}}}, "armies.a.commander: missing life, attack, defence, move"),
        (knight(cost=0), "armies.sol.knight.cost: must be at least 1"),
        (knight(cost=12), "armies.sol.knight.cost: must be a multiple of 5"),
        (knight(life=0), "armies.sol.knight.life: must be a whole number from 1 to 1000"),
        (knight(defence=0), "armies.sol.knight.defence: must be a whole number from 1 to 1000"),
        (knight(attack=1001), "armies.sol.knight.attack: must be a whole number from 0 to 1000"),
        (knight(move=9), "armies.sol.knight.move: must be a whole number from 0 to 8"),
        (knight(defense=3), "armies.sol.knight: unknown key 'defense' (did you mean 'defence'?)"),
        (knight(red={"straight": [0]}), "armies.sol.knight.red.straight.0: must be a whole number from 1"),
        (knight(red={"straight": 1}), "armies.sol.knight.red.straight: must be a list"),
        (knight(green={"sideways": [1]}), "armies.sol.knight.green: unknown key 'sideways'"),
    ],
)
def test_bad_components_are_refused_by_key(changes, message):
    with pytest.raises(ValueError, match=re.escape(f"components: {message}")):
        other_game(**changes)


@pytest.mark.parametrize(
    "changes",
    [
        knight(move=8, life=1000, attack=0, cost=15, red={"diagonal": [5, 1000]}, green=None),
        {"camp_rows": 1, "obstacles": 0, "turn_limit": 200, "at_limit": "holder"},
        {"army_points": 30},
        {"armies": {"one": {"commander": LONER | {"cost": 50}}}},
    ],
)
def test_components_that_add_no_cells_kinds_or_figures_keep_the_spaces(changes):
    assert other_game(**changes).layout_hash == aleph().layout_hash


def test_the_siege_changes_one_key():
    assert aleph("siege").components == changed(at_limit="holder")


def test_the_smallest_game_plays():
    armies = {"one": {"commander": LONER | {"red": {"straight": [1]}}}}
    game = other_game(width=1, depth=1, camp_rows=1, obstacles=0, army_points=0, turn_limit=1, armies=armies)
    state = after("army one", "army one", "deploy a1", "deploy a2", game=game, defender=1)
    assert choices(state) == {"attack a1 a2", "end"}
    assert play(state, "end", "end").winners == [0, 1]


def test_the_largest_board_plays_without_another_compile():
    aleph().new_state(0)
    compiled = len(getattr(aleph()._engine.loops.advance, "signatures", ()))
    far = {"move": 8, "red": {"straight": [15], "diagonal": [15, 16]}, "green": {}}
    game = other_game(width=16, depth=8, army_points=95, **knight(**far))
    state = battle("sol: knight a1", "luna: commander p16, mage a16, mage p1, mage o15", obstacles="a12", game=game)
    assert choices(state, "attack a1") == {"p16", "p1"}
    assert len(choices(state, "move a1")) == 44
    assert (
        game._engine.loops is aleph()._engine.loops
        and len(getattr(game._engine.loops.advance, "signatures", ())) == compiled
    )


def test_names_and_their_order_are_the_files(tmp_path):
    path = tmp_path / "box.yaml"
    values = "life: 1, attack: 1, defence: 1, move: 1"
    path.write_text(
        "width: 2\ndepth: 1\ncamp_rows: 1\nobstacles: 0\narmy_points: 1\nturn_limit: 1\nat_limit: draw\narmies:\n"
        f"  no:\n    señor oscuro: {{cost: 1, {values}}}\n    commander: {{cost: 0, {values}}}\n"
        f"    arquero: {{cost: 1, {values}}}\n",
        encoding="utf-8",
    )
    state = after("army no", game=ludarium.game("aleph", components=path))
    assert list(map(state.action_name, state.legal_actions())) == ["recruit señor oscuro", "recruit arquero"]
    assert "A commander: life 1" in state.describe(0)
