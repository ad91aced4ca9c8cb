import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import ludarium
from ecosystem.adapter_players import GAMES, Steady, choose, dense_features, play_out, play_up_to

every_game = pytest.mark.parametrize("name", GAMES)


def make(name="alea-v0", **options):
    return gymnasium.make(f"ludarium/{name}", **{"opponents": "random", **options})


def same(one, other):
    return data_equivalence(one, other, exact=True)


@every_game
@pytest.mark.parametrize("options", [{}, {"action_features": True, "seat": 1, "render_mode": "ansi"}])
def test_gymnasiums_checker_finds_nothing(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "An illegal action")
        check_env(gymnasium.make(f"ludarium/{name}", **options).unwrapped)


@every_game
@pytest.mark.parametrize("reward", ["win", "margin"])
def test_the_env_is_the_state_seen_from_one_seat(name, reward):
    env = make(name, opponents=Steady(), action_features=True, reward=reward, render_mode="ansi")
    for seed in range(3):
        observation, info = env.reset(seed=seed)
        state, seat, over = env.unwrapped.game.new_state(seed), info["seat"], False
        play_up_to(state, seat)
        assert env.render() == state.describe(seat)
        while not over:
            assert same(observation, {"observation": state.observe(seat), "action_features": dense_features(state)})
            assert same(info["action_mask"], state.action_mask().astype(np.int8))
            assert same(env.get_wrapper_attr("action_masks")(), state.action_mask())
            action = choose(observation["observation"], info["action_mask"])
            observation, paid, over, truncated, info = env.step(action)
            state.step(action)
            play_up_to(state, seat)
            assert (over, truncated, info["illegal_action"]) == (state.is_over, False, False)
            assert (paid, info["score"]) == ((state.rewards[seat], state.scores[seat]) if over else (0, 0))
        assert same(observation["observation"], state.observe(seat))
        assert not observation["action_features"].any()
        assert info["action_mask"].nonzero()[0].tolist() == [0]


@every_game
def test_a_seed_repeats_the_deals_the_seats_and_the_opponents(name):
    env = make(name)
    first = [play_out(env, 1), play_out(env), play_out(env)]
    assert same(first, [play_out(env, 1), play_out(env), play_out(env)])
    assert not same(first[1], first[2])
    assert not any(same(game, play_out(env, 2)) for game in first)


def test_unseeded_envs_differ():
    assert not same(play_out(make()), play_out(make()))


@every_game
def test_the_seat_is_fixed_or_drawn_evenly(name):
    envs = gymnasium.make_vec(f"ludarium/{name}", 600, opponents="random")
    players = envs.game.num_players
    for seed in (0, None):
        assert np.bincount(envs.reset(seed=seed)[1]["seat"]) == pytest.approx([600 / players] * players, abs=45)
    env = make(name, seat=players - 1)
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(10)} == {players - 1}


def test_a_list_seats_the_opponents_after_the_learner():
    opponents = [Steady(), Steady(), Steady()]
    env = make(opponents=opponents, seat=2)
    play_out(env, 0), play_out(env)
    assert [opponent.seats for opponent in opponents] == [{3}, {0}, {1}]


def test_a_longer_list_takes_turns():
    opponents = [Steady(), Steady(), Steady()]
    env = make(opponents=opponents, seat=0, num_players=2)
    for games in (1, 2, 3):
        play_out(env, 0 if games == 1 else None)
        assert [bool(opponent.seats) for opponent in opponents] == [index < games for index in range(3)]


def test_opponents_may_be_any_named_agents():
    trace = play_out(make(opponents=["heuristic", "random", "mine=ecosystem.adapter_players:Steady"]), 0)
    assert trace[-1][2]["score"] > 0


@every_game
def test_an_opponent_that_needs_events_gets_its_own(name):
    class Historian(Steady):
        needs_events = True

        def act(self, view):
            heard.append(view.events(0))
            return super().act(view)

    heard, expected = [], []
    play_out(env := make(name, opponents=Historian(), seat=0), 5)
    state = env.unwrapped.game.new_state(5, record=True)
    while not state.is_over and len(expected) < 20:
        if state.seat != 0:
            expected.append(state.events(state.seat))
        state.step(choose(state.observe(state.seat), state.action_mask()))
    assert expected[-1]
    assert heard[:20] == expected


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda view: view.action_mask.argmin(1), "chose an illegal action$"),
        (lambda view: [10**6], "chose an illegal action$"),
        (lambda view: [0.5], "where 1 whole numbers were due"),
        (lambda view: [], "where 1 whole numbers were due"),
    ],
)
def test_a_faulty_opponent_is_blamed_and_the_learner_never_takes_its_seat(act, message):
    opponent = Steady()
    env = make(opponents=opponent).unwrapped
    observation, info = env.reset(seed=0)
    opponent.act = act
    with pytest.raises(ValueError, match=f"the opponent .* {message}"):  # noqa: PT012
        while True:
            observation, *_, info = env.step(choose(observation, info["action_mask"]))
    for call in (lambda: env.step(0), env.action_masks):
        with pytest.raises(ValueError, match="call reset"):
            call()


@every_game
@pytest.mark.parametrize("reward", ["win", "rank", "margin"])
def test_a_learner_that_ignores_masks_is_warned_once_and_gains_nothing(name, reward):
    env = make(name, reward=reward)
    worst = min(play_out(env, seed)[-1][1] for seed in range(4))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for action in (None, -1, 10**6):
            before, info = env.reset()
            after, paid, over, truncated, info = env.step(info["action_mask"].argmin() if action is None else action)
            assert (over, truncated, info["illegal_action"], info["score"]) == (True, False, True, 0)
            assert paid <= min(worst, -1)
            assert same(before, after)
            assert info["action_mask"].any()
    assert [str(warning.message)[:17] for warning in caught] == ["An illegal action"]


def test_an_action_that_raises_changes_nothing():
    env, twin = make(on_illegal="raise"), make()
    observation, info = env.reset(seed=3)
    twin.reset(seed=3)
    for action in (info["action_mask"].argmin(), -1, 10**6):
        with pytest.raises(ValueError, match=f"action {action} .*illegal.*the legal actions are"):
            env.unwrapped.step(action)
    for action in (1.5, None, "forum", [0, 1], True):
        with pytest.raises(ValueError, match="an action is a whole number"):
            env.unwrapped.step(action)
    action = choose(observation, info["action_mask"])
    assert same(env.step(action), twin.step(action))


def test_an_unknown_render_mode_warns_and_then_fails_only_when_used():
    with pytest.warns(UserWarning, match="render_mode"):
        env = make(render_mode="oil")
    env.reset()
    with pytest.raises(ValueError, match="unknown render mode 'oil'"):
        env.unwrapped.render()


def test_calls_out_of_order_are_refused():
    env = make().unwrapped
    with pytest.raises(ValueError, match="call reset"):
        env.step(0)
    play_out(env, 0)
    with pytest.raises(ValueError, match="the game is over; call reset"):
        env.step(0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "random"}, "did you mean 'opponents'"),
        ({"opponents": "heuristc"}, "did you mean 'heuristic'"),
        ({"opponents": []}, "opponents must be"),
        ({"opponents": None}, "opponents must be"),
        ({"seat": 4}, "from 0 to 3"),
        ({"on_illegal": "ignore"}, "forfeit, raise"),
        ({"num_players": 9}, "the choices are 2, 3, 4, 5"),
    ],
)
def test_a_wrong_option_is_explained(options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)


@every_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_with_the_same_game(name, clone):
    env = make(name)
    observation, info = env.reset(seed=0)
    for _ in range(5):
        observation, *_, info = env.step(choose(observation, info["action_mask"]))
    twin, over = clone(env), False
    while not over:
        action = choose(observation, info["action_mask"])
        observation, _, over, _, info = result = env.step(action)
        assert same(result, twin.step(action))
    assert same(env.reset(), twin.reset())


def one_duel():
    """Cetatea for two, in which only the winner of the single duel is asked anything."""
    small = {"rounds": 1, "turns_per_round": 1, "main_cards": [2, 3]}
    return {"num_players": 2, "components": ludarium.game("cetatea").components | small}


def test_reset_deals_again_when_the_learner_is_never_asked():
    env, unasked = make("cetatea-v0", opponents=Steady(), seat=0, **one_duel()), 0
    for seed in range(20):
        play_up_to(state := env.unwrapped.game.new_state(seed), 0)
        unasked += state.is_over
        assert not any(info["illegal_action"] for *_, info in play_out(env, seed))
    assert unasked >= 3


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_env_deals_again_too(mode):
    options = {"opponents": "random", "autoreset_mode": mode, "on_illegal": "raise", **one_duel()}
    envs = gymnasium.make_vec("ludarium/cetatea-v0", 16, **options)
    observation, info = envs.reset(seed=0)
    ended, games = np.zeros(16, bool), 0
    for _ in range(30):
        restarting = ended
        observation, _, ended, _, info = envs.step(choose(observation, info["action_mask"]))
        assert mode == "SameStep" or not (restarting & ended).any()
        games += ended.sum()
    assert games > 100


def test_a_seat_that_no_deal_asks_is_an_error():
    components = ludarium.game("alea").components | {"dice": 1, "rounds": {4: 1}}
    with pytest.raises(ValueError, match="no decision in 1000 deals"):
        make(seat=3, components=components).reset(seed=0)


@every_game
def test_the_aec_env_gives_action_features_to_the_seat_that_decides(name):
    env = ludarium.env(name, action_features=True)
    env.reset(seed=0)
    state, nonzero = env.game.new_state(0), 0
    while not state.is_over and nonzero < 30:
        for seat, agent in enumerate(env.agents):
            seen = env.observe(agent)
            assert seen in env.observation_space(agent)
            assert same(seen["action_features"], dense_features(state) * (seat == state.seat))
            nonzero += seen["action_features"].any()
        state.step(action := choose(state.observe(state.seat), state.action_mask()))
        env.step(action)
    assert nonzero
    assert "action_features" not in ludarium.env(name).observation_space("player_0").spaces
