"""A1 to A15, the variant, and the worked examples 1 to 4."""

import numpy as np
import pytest

from games.alea.alea_scene import Scene, alea


def random_events(game, seed):
    state, rng = game.new_state(seed, record=True), np.random.default_rng(seed)
    while not state.is_over:
        state.step(rng.choice(state.legal_actions()))
    return state.events()


@pytest.mark.parametrize(("players", "rounds", "columns"), [(2, 6, 5), (3, 6, 5), (4, 5, 6), (5, 5, 7)])
def test_a1_a2_each_round_lays_new_tiles_and_the_next_seat_starts_with_eight_dice(players, rounds, columns):
    events = random_events(alea(players), 1)
    starts = [index for index, event in enumerate(events) if event.kind == "round"]
    assert len(starts) == rounds
    for number, index in enumerate(starts):
        *laid, roll = events[index + 1 : index + 2 + players + columns]
        assert [event.kind for event in laid] == ["province_laid"] * players + ["patrician_laid"] * columns
        assert (roll.kind, roll.seat, len(roll.text.split("show")[1].split())) == ("roll", number % players, 8)
    tiles = [event.text for event in events if event.kind.endswith("_laid")]
    assert len(set(tiles)) == len(tiles)


def test_a3_the_next_seat_rolls_all_its_dice_in_view_of_all():
    scene = Scene()
    scene.players[0].hand = 5
    scene.places(3, "22", "castrum 2-2")
    assert (scene.state.seat, scene.table.roll.sum()) == (0, 5)
    for seat in range(4):
        assert (scene.seen(seat, "roll") * 2).tolist() == scene.table.roll[1:].tolist()


def test_a3_lists_every_choice_of_a_roll():
    assert Scene().rolls(0, "144").choices() == {
        *("temple 1", "temple 4", "senate 1", "senate 4", "castrum 1", "castrum 4", "castrum 4-4"),
        *("forum 1", "forum 4", "forum 1+4"),
    }


def test_a4_dice_are_marked_by_face_and_stay_marked():
    scene = Scene().owns(0, tokens=1).rolls(0, "225")
    assert scene.choices("mark") == {"2", "5"}
    assert "reroll" not in scene.choices()
    assert scene.play("mark 2").choices() == {"mark 2", "mark 5", "reroll"}
    assert scene.play("mark 2").choices() == {"mark 5", "reroll"}
    assert scene.play("mark 5").choices() == {"reroll"}
    assert scene.each("tokens")[0] == 1


def test_a4_a_reroll_spends_a_token_and_changes_only_the_marked_dice():
    faces = set()
    for seed in range(40):
        scene = Scene(seed=seed).owns(0, tokens=2).rolls(0, "225").play("mark 5", "reroll")
        assert (scene.state.seat, scene.each("tokens")[0], scene.table.roll.sum()) == (0, 1, 3)
        assert scene.table.roll[2] >= 2
        faces |= scene.choices("forum")
    assert faces >= set("123456")
    scene.play("mark 2", "reroll")
    assert (scene.each("tokens")[0], scene.choices("mark")) == (0, set())


def test_a5_worked_example_1():
    scene = Scene().places(0, "4", "temple 4").places(1, "23", "temple 5")
    assert scene.rolls(0, "11").choices("temple") == {"2"}
    assert scene.rolls(0, "6").choices("temple") == set()
    assert scene.rolls(2, "11223").choices("temple") == {"6", "7"}
    scene.rolls(0, "111").play("temple 2")
    assert (scene.each("temple_dice"), scene.each("temple_sum")) == ([3, 2, 0, 0], [6, 5, 0, 0])
    assert (scene.each("hand")[0], scene.players[0].drawn.sum()) == (1, 3)


def test_a5_the_top_bidder_may_raise_by_one_die():
    assert Scene().places(0, "6", "temple 6").rolls(0, "113").choices("temple") == {"1", "3"}


def test_a5_an_empty_supply_gives_no_tile():
    scene = Scene().fortuna(2, 2).places(0, "1", "temple 1").places(1, "23", "temple 5")
    assert [player.drawn.sum() for player in scene.players] == [1, 1, 0, 0]


def test_a6_worked_example_2():
    choices = Scene().places(0, "345", "senate 3-4-5").rolls(1, "123456").choices("senate")
    assert {"4-5-6", "2-3-4-5", "1-2"} <= choices
    assert "3-4-5" not in choices
    assert len(choices) == 20


def test_a6_a_straight_grows_at_either_end_and_does_not_wrap():
    assert Scene().rolls(0, "16").choices("senate") == {"1", "6"}
    scene = Scene().places(0, "34", "senate 3-4").places(1, "234", "senate 2-3-4").rolls(0, "22356")
    assert scene.choices("senate") == {"3-4-5", "3-4-5-6", "2-3-4-5", "2-3-4-5-6"}
    assert scene.play("senate 2-3-4-5").each("hand")[0] == 3


def test_a7_worked_example_3():
    choices = Scene().places(0, "555", "castrum 5-5-5").rolls(1, "5555").choices("castrum")
    assert choices == {"5", "5-5", "5-5-5-5"}


def test_a7_dice_join_the_own_group_of_their_face():
    scene = Scene().places(0, "5", "castrum 5").places(1, "55", "castrum 5-5").rolls(0, "2255")
    assert scene.choices("castrum") == {"2", "2-2", "5-5-5"}
    assert scene.play("castrum 5-5-5").each("hand")[0] == 2
    assert scene.rolls(2, "5").choices("castrum") == {"5"}


@pytest.mark.parametrize(
    ("placement", "forum", "latrine"),
    [
        ("4", [(1, 1), (1, 2), (1, 2), (1, 3), (0, 4)], [0, 0, 1]),
        ("2", [(1, 1), (0, 2), (1, 2), (1, 2), (1, 3)], [0, 0, 1]),
        ("2+3", [(1, 1), (0, 2), (1, 2), (1, 2), (0, 3)], [0, 1, 1]),
    ],
)
def test_a8_worked_example_4(placement, forum, latrine):
    scene = Scene(3).forum((1, 1), (1, 2), (1, 2), (1, 3), (2, 4)).rolls(0, "123456")
    assert scene.choices("forum") == {"1", "2", "3", "4", "2+3"}
    scene.play(f"forum {placement}")
    assert (scene.forum_dice(), scene.each("latrine")) == (forum, latrine)


def cornered(**options):
    """Seat 0 holds only a 6, and no building takes it."""
    scene = Scene(**options)
    scene.places(1, "1", "temple 1").places(1, "6", "senate 6").places(1, "6", "castrum 6")
    return scene.forum(*[(1, 1)] * scene.box.columns).rolls(0, "6")


def test_a9_the_latrine_is_the_one_choice_when_nothing_else_is():
    assert cornered().choices() == {"latrine"}
    assert cornered().owns(0, tokens=1).choices() == {"latrine", "mark 6"}
    assert "latrine" not in cornered().rolls(0, "5").choices()
    scene = cornered().places(2, "66", "castrum 6-6").places(2, "23", "temple 5").rolls(0, "66").play("latrine")
    assert (scene.each("hand")[0], scene.each("latrine")[0]) == (1, 1)


def test_a10_the_last_die_ends_the_round_and_the_awards_follow_in_order():
    scene = Scene().places(3, "1", "forum 1").places(2, "2", "castrum 2").places(3, "3", "senate 3")
    scene.rolls(1, "4").play("temple 4")
    assert scene.each("fortuna_tiles") == [0, 1, 0, 0]
    asked = []
    while scene.table.round == 0:
        assert scene.each("tokens") == [0] * 4
        asked.append((scene.state.seat, (name := min(scene.choices())).split()[0]))
        scene.play(name)
    assert asked == [(3, "card"), (2, "province"), (3, "patrician")]


def test_a11_the_top_bidder_keeps_the_two_highest_tiles_and_the_others_one():
    scene = Scene().fortuna(1).places(0, "1", "temple 1").fortuna(2, 3).places(1, "11", "temple 2")
    scene.fortuna(1, 2, 3).rolls(2, "111").play("temple 3")
    assert (scene.each("fortuna_points"), scene.each("fortuna_tiles")) == ([1, 3, 5, 0], [1, 1, 2, 0])
    assert scene.table.fortuna_supply[:3].tolist() == [1, 1, 0]
    assert scene.each("tokens") == [1, 1, 0, 8]  # only the dice in hand


def test_a12_the_two_best_straights_pick_and_the_others_go_to_the_latrine():
    scene = Scene().deck("colony", "thrift", "triumph")
    scene.places(0, "45", "senate 4-5").places(1, "56", "senate 5-6").places(3, "6", "senate 6")
    scene.rolls(2, "123").play("senate 1-2-3")
    assert (scene.state.seat, scene.choices()) == (2, {"card colony", "card thrift", "card triumph"})
    scene.play("card thrift")
    assert (scene.state.seat, scene.choices()) == (1, {"card colony", "card triumph"})
    scene.play("card triumph")
    assert [scene.cards_seen(seat, "cards") for seat in range(4)] == [{}, {"triumph": 1}, {"thrift": 1}, {}]
    assert (scene.each("tokens"), scene.table.deck.sum()) == ([3, 1, 0, 2], 0)


def test_a12_cards_of_one_kind_are_one_choice_which_is_still_asked():
    scene = Scene().deck("census", "census", "census").rolls(0, "1").play("senate 1")
    assert scene.choices() == {"card census"}
    assert scene.play("card census").table.round == 1


def test_a12_without_a_straight_no_card_is_drawn():
    scene = Scene().rolls(0, "1").play("temple 1")
    assert (scene.table.round, scene.table.deck.sum()) == (1, 19)


def test_a13_groups_pick_by_size_then_face_while_provinces_remain():
    scene = Scene(3).offer("province", "red 1", "blue 4", "grey")
    scene.places(0, "6", "castrum 6").places(0, "22", "castrum 2-2").places(1, "33", "castrum 3-3")
    scene.places(2, "11", "castrum 1-1").rolls(1, "111").play("castrum 1-1-1")
    for seat, left, taken in [(1, 3, "blue 4"), (1, 2, "grey"), (0, 1, "red 1")]:
        assert (scene.state.seat, len(scene.choices())) == (seat, left)
        scene.play(f"province {taken}")
    assert (scene.each("province_points"), scene.each("tokens")) == ([1, 4, 0], [2, 0, 3])


def test_a13_identical_tiles_are_one_choice():
    scene = Scene(2, province_values=[2, 2], grey_provinces=2).offer("province", "red 2", "red 2")
    scene.places(1, "2", "castrum 2").rolls(0, "3").play("castrum 3")
    assert len(scene.state.legal_actions()) == 1
    assert scene.play("province red 2", "province red 2").each("province_points") == [2, 2]


def test_a14_dice_pick_from_the_left_and_the_other_tiles_leave_the_game():
    scene = Scene().offer("patrician", "red man 1", "red woman 2", "blue man 3", "green man 1")
    scene.forum((2, 1), (1, 3)).rolls(2, "3").play("forum 3")
    for seat, taken in [(2, "blue man 3"), (2, "red man 1"), (1, "green man 1")]:
        assert scene.state.seat == seat
        assert f"patrician {taken}" not in scene.play(f"patrician {taken}").choices()
    assert "patricians: red man 1, blue man 3" in scene.state.describe()
    assert (scene.table.patrician_supply.sum(), scene.table.province_supply.sum()) == (36 - 12, 25 - 8)


def test_a15_tokens_come_at_the_end_of_each_round_the_last_included():
    scene = Scene(2, rounds={2: 1}, forum_columns={2: 1}).places(1, "5", "forum 5").rolls(0, "2").play("forum 2")
    assert (scene.each("latrine"), scene.each("tokens")) == ([0, 1], [0, 0])
    scene.play(min(scene.choices()))
    assert (scene.each("tokens"), scene.state.scores) == ([0, 2], [0, 1])


@pytest.mark.parametrize(("ender", "still_to_play"), [(1, [2, 3, 0]), (3, [0]), (0, [])])
def test_retail_plays_on_up_to_the_seat_before_the_starter(ender, still_to_play):
    scene = Scene(4, "retail")
    scene.table.round = scene.table.starter = 1
    scene.rolls(ender, "1").play("forum 1")
    played = []
    while not scene.choices("patrician"):
        played.append(scene.state.seat)
        scene.play(f"forum {min(scene.choices('forum'))}")
    assert played == still_to_play


@pytest.mark.parametrize(("players", "temple"), [(2, False), (3, False), (4, True), (5, True)])
def test_retail_has_a_temple_and_piety_only_for_four_or_five(players, temple):
    scene = Scene(players, "retail")
    assert (bool(scene.choices("temple")), scene.table.deck.sum()) == (temple, 18 + temple)
    assert scene.game.layout_hash == alea(players).layout_hash
    changed = {key for key, value in scene.game.components.items() if value != alea(players).components[key]}
    assert changed == {"equal_turns", "temple", "forum_columns", "senate_winners"}


def test_retail_for_two_has_four_columns_and_one_senate_winner():
    scene = Scene(2, "retail").deck("colony", "thrift", "triumph")
    assert scene.seen(0, "patricians_offered").sum() == 4
    scene.places(0, "12", "senate 1-2").rolls(1, "23").play("senate 2-3")
    assert (scene.state.seat, len(scene.choices())) == (1, 3)
    scene.play("card colony")
    assert (scene.each("card_count"), scene.each("tokens")) == ([0, 1], [3, 0])
