"""Nothing that a seat is given tells what the other side has chosen in secret, or how many choices it has made."""

from collections import Counter

import pytest

import ludarium
from games.aleph.aleph_scene import LUNA, SOL, after, aleph, choices, play, seen

SOL_MANY = ["army luna", *["recruit warrior"] * 6, "obstacle h4", "obstacle d3", "obstacle e4"]
LUNA_FEW = ["army sol", *["recruit guardian"] * 3, "obstacle a5", "obstacle h5", "obstacle d6"]
FRONT, BACK = ([f"deploy {column}{row}" for column in "abcd"] for row in (2, 1))
LEFT, RIGHT = ([f"deploy {column}7" for column in columns] for columns in ("abcdef", "hgfedc"))


def unfinished(*plans):
    return [plan[:made] for plan in plans for made in range(len(plan))]


TWINS = {
    "waiting for the first muster": (1, unfinished(SOL, SOL_MANY)),
    "mustering second": (1, [SOL + LUNA[:3], SOL_MANY + LUNA[:3]]),
    "placing obstacles second": (1, [SOL + LUNA[:-1], SOL_MANY + LUNA[:-1]]),
    "waiting for the second muster": (0, [SOL + part for part in unfinished(LUNA, LUNA_FEW)]),
    "waiting for the first deployment": (1, [SOL + LUNA + part for part in unfinished(FRONT, BACK)]),
    "deploying second": (1, [SOL + LUNA + plan + LEFT[:2] for plan in (FRONT, BACK)]),
    "waiting for the second deployment": (0, [SOL + LUNA + FRONT + part for part in unfinished(LEFT, RIGHT)]),
}
each_situation = pytest.mark.parametrize(("seat", "histories"), TWINS.values(), ids=TWINS)


def given_to(state, seat):
    """All that a seat can ask for."""
    given = [state.observe(seat).tolist(), state.action_mask(seat).tolist(), state.seat]
    given += [state.describe(seat), state.describe(), state.events(seat), state.events()]
    if state.seat == seat:
        given.append([state.action_name(action) for action in range(state.game.num_actions)])
        given.append(state.view().action_features().features.tolist())
        given.append([ludarium.agent("heuristic", state.game, seed).act(state.view()).item() for seed in range(4)])
        for action in (state.game.action_layout[kind].stop - 2 for kind in ("move", "attack")):
            with pytest.raises(ValueError, match="illegal") as error:
                state.step(action)
            given.append(str(error.value))
    return given


@each_situation
def test_a_seat_is_given_the_same_whatever_the_other_has_chosen_and_however_far_it_has_got(seat, histories):
    first, *others = (after(*history, defender=1) for history in histories)
    for other in others:
        assert given_to(other, seat) == given_to(first, seat)


@each_situation
def test_a_determinization_depends_only_on_what_the_seat_knows(seat, histories):
    states = [after(*history, defender=1) for history in histories]
    for seed in range(10):
        assert len({state.determinize(seat, seed)._positions.records.tobytes() for state in states}) == 1


@each_situation
def test_determinizations_agree_with_what_the_seat_saw_and_vary(seat, histories):
    state = after(*histories[-1], defender=1)
    guesses = [state.determinize(seat, seed) for seed in range(200)]
    for guess in guesses:
        assert (guess.observe(seat) == state.observe(seat)).all() and guess.seat == state.seat
        assert guess.legal_actions() and "end" not in choices(guess)
    assert len({guess.observe(1 - seat).tobytes() for guess in guesses}) > 50
    assert given_to(guesses[0], seat) == given_to(state, seat)


def test_a_finished_muster_is_drawn_whole_with_every_army_and_size():
    state, armies, sizes = after(*SOL), Counter(), set()
    for seed in range(300):
        guess = state.determinize(1, seed)
        assert not seen(guess, 0, "to_muster").any() and seen(guess, 0, "obstacles")[2:4].sum() == 3
        armies[seen(guess, 0, "armies")[0].argmax()] += 1
        sizes.add(seen(guess, 0, "figures")[0, :, 0].sum())
    assert sizes == {4, 5, 6, 7} and min(armies[0], armies[1]) > 120


def test_how_far_an_unfinished_set_up_has_got_is_drawn_too():
    state = after()
    tasks = {state.determinize(1, seed).describe(0).splitlines()[0] for seed in range(50)}
    assert tasks == {f"Aleph. P0 to {task}." for task in ("choose an army", "recruit a figure", "place an obstacle")}
    state = after(*SOL, *LUNA, defender=1)
    assert {seen(state.determinize(1, seed), 0, "figures")[0, :, 1].sum() for seed in range(50)} == {0, 1, 2, 3}


@pytest.mark.parametrize("history", [SOL[:3], SOL + LUNA + FRONT[:2], SOL + LUNA + FRONT + LEFT])
def test_nothing_is_hidden_from_the_first_to_choose_or_in_the_battle(history):
    state = after(*history, defender=1)
    assert (state.determinize(0, 5).observe(1) == state.observe(1)).all()


def test_a_seat_sees_each_of_its_own_choices():
    own = [*unfinished(SOL, SOL_MANY)[1:], *(SOL + LUNA + part for part in unfinished(FRONT) + unfinished(BACK)[1:])]
    states = [after(*history, defender=1) for history in own]
    assert len({state.observe(0).tobytes() for state in states}) == len(states)
    assert len({state.describe(0) for state in states}) == len(states)


def test_each_secret_is_shown_when_both_have_finished():
    assert seen(after(*SOL, *LUNA), 0, "figures")[1, :, 0].sum() == 6
    assert seen(after(*SOL, *LUNA), 0, "obstacles").sum() == 6
    state = after(*SOL, *LUNA, *FRONT, *LEFT[:-1], defender=1)
    assert not seen(state, 0, "figures")[1, :, 1:4].any() and not seen(state, 1, "figures")[1, :, 1:4].any()
    assert seen(play(state, LEFT[-1]), 0, "figures")[1, 1, 1:4].tolist() == [1, 1 / 8, 6 / 8]


def test_the_order_of_the_obstacles_is_never_shown():
    one, other = after(*SOL, *LUNA), after(*SOL[:4], *SOL[:3:-1], *LUNA)
    assert given_to(one, 1) == given_to(other, 1)


def test_the_aec_env_tells_the_waiting_seat_nothing():
    env, given = ludarium.env(aleph(), render_mode="ansi"), set()
    env.reset(seed=0)
    for name in SOL_MANY:
        observation = env.observe("player_1")
        arrays = tuple(array.tobytes() for array in observation.values())
        given.add((arrays, env.render("player_1"), env.render(), repr(env.infos)))
        env.step(name)
    assert len(given) == 1
