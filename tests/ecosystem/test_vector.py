import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, NormalizeObservation, RecordEpisodeStatistics

from ecosystem.adapter_players import GAMES, Steady, choose

every_game = pytest.mark.parametrize("name", GAMES)


def make(name="alea-v0", num_envs=4, **options):
    return gymnasium.make_vec(f"ludarium/{name}", num_envs, **{"opponents": "random", **options})


def same(one, other):
    return data_equivalence(one, other, exact=True)


def test_make_vec_is_native_and_restarts_on_the_next_step():
    envs = make()
    assert envs.spec.kwargs["vectorization_mode"] == "vector_entry_point"
    assert envs.autoreset_mode is envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert make(autoreset_mode="SameStep").autoreset_mode is AutoresetMode.SAME_STEP
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


@every_game
@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.filterwarnings("ignore:An illegal action")
def test_it_matches_gymnasiums_own_vector_of_single_envs(name, mode):
    options = {"opponents": Steady(), "action_features": True, "reward": "margin"}
    ours = DictInfoToList(make(name, 3, autoreset_mode=mode, **options))
    theirs = DictInfoToList(make(name, 3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options))
    observation, infos = ours.reset(seed=[7, 8, 9])
    np.testing.assert_equal((observation, infos), theirs.reset(seed=[7, 8, 9]))
    steps = finished = 0
    while finished < 3 or steps < 20:
        assert observation in ours.observation_space
        actions = choose(observation["observation"], masks := ours.unwrapped.action_masks())
        if (steps := steps + 1) == 5:
            actions[1] = masks[1].argmin()
        observation, _, ended, _, infos = result = ours.step(actions)
        expected = theirs.step(actions)
        for info in expected[-1]:  # ours repeats these two outside `final_info`
            info |= {key: info.get("final_info", info)[key] for key in ("score", "illegal_action")}
        np.testing.assert_equal(result, expected)
        finished += sum(end and not info["illegal_action"] for end, info in zip(ended, infos, strict=True))
        if mode is AutoresetMode.DISABLED and ended.any():
            observation, _ = ours.reset(options={"reset_mask": ended})
            np.testing.assert_equal(observation, theirs.reset(options={"reset_mask": ended})[0])


@every_game
def test_gymnasiums_wrappers_count_lengths_and_returns_rightly(name):
    plain, wrapped = make(name), RecordEpisodeStatistics(NormalizeObservation(make(name)))
    observation, info = plain.reset(seed=0)
    wrapped.reset(seed=0)
    lengths, ended, games = np.zeros(4, int), np.zeros(4, bool), 0
    while games < 8:
        lengths = np.where(ended, 0, lengths + 1)
        actions = choose(observation, wrapped.unwrapped.action_masks())
        observation, rewards, ended, _, _ = plain.step(actions)
        normalized, *_, info = wrapped.step(actions)
        assert np.isfinite(normalized).all()
        assert not info["illegal_action"].any()
        if ended.any():
            assert info["episode"]["l"][ended].tolist() == lengths[ended].tolist()
            assert info["episode"]["r"][ended].tolist() == rewards[ended].tolist()
            games += ended.sum()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_each_forfeit_is_marked_and_spares_the_other_games(mode):
    envs, twin = make(opponents=Steady(), autoreset_mode=mode), make(opponents=Steady(), autoreset_mode=mode)
    observation, info = envs.reset(seed=0)
    twin.reset(seed=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for row in (0, 1):
            actions = choose(observation, info["action_mask"])
            spared = twin.step(np.where(np.arange(4) < row, twin.action_masks().argmax(1), actions))[0][2:]
            actions[row] = info["action_mask"][row].argmin()
            observation, rewards, ended, _, info = envs.step(actions)
            assert ended.tolist() == info["illegal_action"].tolist() == [index == row for index in range(4)]
            assert rewards.tolist() == (-1.0 * ended).tolist()
            assert same(observation[2:], spared)
    assert len(caught) == 1


def test_an_illegal_action_that_raises_moves_no_game():
    envs, twin = make(on_illegal="raise"), make()
    observation, info = envs.reset(seed=0)
    twin.reset(seed=0)
    actions = choose(observation, info["action_mask"])
    with pytest.raises(ValueError, match="env 3: action -1 is illegal"):
        envs.step([*actions[:3], -1])
    for wrong in (actions[:3], actions * 1.0, None):
        with pytest.raises(ValueError, match="actions must be 4 whole numbers"):
            envs.step(wrong)
    assert same(envs.step(actions), twin.step(actions))


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_what_was_handed_out_never_changes_and_info_has_its_keys_from_the_start(mode):
    envs = make(autoreset_mode=mode, action_features=True)
    results = [envs.reset(seed=0)]
    copies = copy.deepcopy(results)
    for _ in range(80):
        results.append(envs.step(choose(results[-1][0]["observation"], results[-1][-1]["action_mask"])))
        copies.append(copy.deepcopy(results[-1]))
        assert {key for key in results[-1][-1] if "final" not in key} == set(results[0][-1])
    assert any(result[2].any() for result in results[1:])
    assert same(results, copies)


def test_deals_follow_from_the_seed_and_the_row_alone():
    def first_views(num_envs, seed):
        return make(num_envs=num_envs, opponents=Steady(), seat=3).reset(seed=seed)[0]

    assert same(first_views(8, 0)[:3], first_views(3, 0))
    assert len(np.unique(np.concatenate([first_views(8, 0), first_views(8, 1)]), axis=0)) == 16


def test_an_opponent_decides_many_games_a_call_and_no_two_of_its_seats_share_an_episode():
    class Counting(Steady):
        def act(self, view):
            sizes.append(len(view))
            episodes.update(view.episode.tolist())
            return super().act(view)

    sizes, episodes = [], set()
    envs = make(num_envs=32, opponents=Counting(), seat=0)
    observation, info = envs.reset(seed=0)
    for _ in range(20):
        observation, *_, info = envs.step(choose(observation, info["action_mask"]))
    assert max(sizes) == 32
    assert len(episodes) == 32 * 3


def test_without_autoreset_an_ended_game_must_be_reset():
    envs = make(autoreset_mode="Disabled")
    with pytest.raises(ValueError, match="call reset"):
        envs.reset(options={"reset_mask": np.arange(4) == 0})
    envs.reset(seed=0)
    with pytest.warns(UserWarning, match="An illegal action"):
        envs.step([-1] * 4)
    with pytest.raises(ValueError, match="env 0: the game is over"):
        envs.step([0] * 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make(autoreset_mode="same_step"), "did you mean 'SameStep'"),
        (lambda: make(num_envs=0), "1 or more"),
        (lambda: make(render_mode="oil"), "the choices are ansi"),
        (lambda: make().reset(seed=[1, 2]), "one for each of the 4 envs"),
        (lambda: make().reset(seed=-1), "a seed is a whole number"),
        (lambda: make().reset(options={"reset_mask": [0, 1]}), "reset_mask must be 4 bools"),
    ],
)
def test_a_mistake_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
