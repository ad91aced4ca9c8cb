"""The AEC environment, in the ways that similar ones have failed."""

import copy
import pickle
import re

import numpy as np
import pettingzoo
import pytest
from pettingzoo.utils import OrderEnforcingWrapper

import ludarium
from contract.contract_tables import PLAYERS, VARIANTS, every_game


def play(env, decisions=2**63):
    """Plays on, by a rule that depends only on the position. Returns all that `last()` gave."""
    seen = []
    for agent in env.agent_iter(decisions):
        observation, *rest = env.last()
        seen.append((agent, observation["observation"].tobytes(), *rest))
        legal = np.flatnonzero(observation["action_mask"])
        turn = int(abs(observation["observation"]).sum() * 64)
        env.step(None if rest[1] or rest[2] else legal[turn % len(legal)])
    return seen


def started(name, seed=0, **options):
    env = ludarium.env(name, **options)
    env.reset(seed=seed)
    return env


@every_game
def test_each_agent_gets_its_reward_once_and_is_stepped_once_with_none(name):
    env = started(name, reward="margin")
    seen = play(env)
    rewards = dict(zip(env.possible_agents, env._state.rewards, strict=True))
    assert any(rewards.values())
    assert {agent: sum(turn[2] for turn in seen if turn[0] == agent) for agent in rewards} == rewards
    assert sorted(turn[0] for turn in seen if turn[3]) == env.possible_agents
    assert env.agents == []
    with pytest.raises(ValueError, match="reset"):
        env.step(None)


@every_game
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_at_decision_40_plays_the_same_game_and_the_next(name, duplicate):
    play(env := started(name), 40)
    twin = duplicate(env)
    assert play(twin) == play(env)
    env.reset(), twin.reset()
    assert play(twin, 60) == play(env, 60)


@every_game
def test_resets_keep_the_options_and_follow_from_the_seed(name):
    options = {"num_players": PLAYERS[name][0], "variant": next(iter(VARIANTS[name]), None), "reward": "rank"}
    env = pettingzoo.make("aec", f"ludarium/{name}-v0", **options).unwrapped

    def three_deals():
        deals = []
        for seed in (1, None, None):
            env.reset(seed=seed)
            deals.append(env._state._positions.records.tobytes())
            assert env._state.game.options == {**options, "components": None}
        return deals

    assert three_deals() == three_deals()
    assert len(set(three_deals())) == 3
    assert three_deals()[0] == ludarium.game(name, **options).new_state(1)._positions.records.tobytes()


@every_game
def test_an_illegal_action_is_refused_as_if_it_had_not_happened(name):
    env, untouched = started(name), started(name)
    assert play(env, 10) == play(untouched, 10)
    mask = env.last()[0]["action_mask"]
    legal = int(mask.argmax())
    for action in (int(mask.argmin()), -1, 10**6, 1.5, None, True, "no such name", [legal], float(legal)):
        with pytest.raises(ValueError, match=f"is illegal .* the legal actions are {legal} "):
            env.step(action)
    assert play(env) == play(untouched)
    env.reset(), untouched.reset()
    assert play(env, 60) == play(untouched, 60)


@every_game
def test_a_game_played_to_its_length_bound_is_terminated_not_truncated(name):
    env = started(name)
    for _ in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        assert not truncated
        legal = {env._state.action_name(a): a for a in np.flatnonzero(observation["action_mask"])}
        env.step(None if terminated else legal.get("end", min(legal.values())))  # in Aleph, nobody ever strikes
    assert env._state.is_over


@every_game
def test_max_cycles_truncates(name):
    env = started(name, max_cycles=3)
    seen, players = play(env), len(env.possible_agents)
    assert [turn[2:5] for turn in seen] == [(0, False, False)] * 3 * players + [(0, False, True)] * players


@every_game
def test_an_observation_that_was_handed_out_never_changes_and_cannot_harm_the_game(name):
    env, untouched = started(name), started(name)
    kept, spoiled = env.last()[0], env.last()[0]
    before = copy.deepcopy(kept)
    for array in spoiled.values():
        array.fill(1)
    assert play(env, 30) == play(untouched, 30)
    assert all((kept[key] == before[key]).all() for key in kept)


@every_game
def test_a_waiting_agent_has_no_mask_and_sees_its_own_text(name):
    play(env := started(name, render_mode="ansi", action_features=True), 30)
    for seat, agent in enumerate(env.agents):
        observation = env.observe(agent)
        assert env.observation_space(agent).contains(observation)
        assert observation["action_mask"].any() == (agent == env.agent_selection)
        assert not observation["action_features"][observation["action_mask"] == 0].any()
        assert env.render(agent) == env._state.describe(seat)
    assert env.state_space.contains(env.state())


@every_game
def test_a_game_that_is_cut_short_gives_the_scores_so_far(name):
    env, batch = started(name, max_cycles=30), ludarium.batch(name, 1)
    play(env, 30 * len(env.agents))
    batch.reset(states=[env._state])
    scores = batch.points()[0].tolist()
    assert all(env.truncations.values())
    assert env.infos == {agent: {"score": score} for agent, score in zip(env.agents, scores, strict=True)}


def test_agent_iter_before_reset_gives_pettingzoos_own_error():
    with pytest.raises(AssertionError) as theirs:
        OrderEnforcingWrapper(ludarium.env("alea")).agent_iter()
    with pytest.raises(AssertionError, match=re.escape(str(theirs.value))):
        ludarium.env("alea").agent_iter()


def test_calls_before_reset_say_so():
    env = ludarium.env("alea", render_mode="ansi")
    for call in (env.last, env.state, env.render, lambda: env.step(0), lambda: env.observe("player_0")):
        with pytest.raises(ValueError, match=r"reset\(\) first"):
            call()
