"""The peers' loops. Each imports its own library, and none imports Ludarium."""

import math
import random
import time
from importlib.metadata import version

import numpy as np

from .playing import GAMES_FOR_LENGTH, aec_games, mean_first_length, mean_length, random_actions

PGX_DECISIONS_A_CALL = 2048
WARM_UP_SECONDS = 1


def facts(package, observation_shape, actions, length):
    observation = math.prod(observation_shape)
    return {"version": version(package), "observation": observation, "actions": int(actions), "length": length}


def pettingzoo_aec(name, bare):
    """`bare` takes off the wrappers that `make` adds."""
    import pettingzoo

    env = pettingzoo.make("aec", f"classic/{name}")
    games, agent = aec_games(env.unwrapped if bare else env), env.possible_agents[0]
    shape = env.observation_space(agent)["observation"].shape
    yield facts("pettingzoo", shape, env.action_space(agent).n, mean_length(games))
    yield from games


def open_spiel_steps(name):
    """Observations go into one buffer, and the list of legal actions stands for the mask, which would be slower."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, uniform = pyspiel.load_game(name), random.Random(0).random
    observe, over = make_observation(game)._observation.set_from, int(pyspiel.PlayerId.TERMINAL)  # noqa: SLF001

    def games():
        while True:
            state, decisions = game.new_initial_state(), 0
            while (player := state.current_player()) != over:
                if player >= 0:
                    observe(state, player)
                    legal = state.legal_actions()
                    state.apply_action(legal[int(uniform() * len(legal))])
                    decisions += 1
                else:
                    state.apply_action(pyspiel.sample_action(state.chance_outcomes(), uniform())[0])
            yield decisions

    yield facts("open-spiel", game.observation_tensor_shape(), game.num_distinct_actions(), mean_length(games()))
    yield from games()


def open_spiel_playouts(name):
    """The random rollouts of OpenSpiel's own tree search, all in C++. They report no lengths, so the mean is used."""
    import pyspiel

    game, rollouts = pyspiel.load_game(name), 8
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(game.num_players())]
    lengths = []
    for seed in range(8 * GAMES_FOR_LENGTH):
        pyspiel.evaluate_bots(state := game.new_initial_state(), bots, seed)
        lengths.append(sum(move.player >= 0 for move in state.full_history()))
    length, state = float(np.mean(lengths)), game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 0)
    search = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 0, False)  # one simulation: it evaluates the root
    yield facts("open-spiel", game.observation_tensor_shape(), game.num_distinct_actions(), length)
    while True:
        yield search.mcts_search(state).explore_count * rollouts * length


def batched(next_done, size):
    """The mean length, from the smallest batch. The others are only warmed up."""
    if size == GAMES_FOR_LENGTH:
        return mean_first_length(next_done)
    next_done()
    began = time.perf_counter()
    while time.perf_counter() - began < WARM_UP_SECONDS:
        next_done()
    return None


def pgx_scan(name, size):
    """Choosing, stepping and restarting are one jitted scan. Its new games are dealt once, which saves it time."""
    import jax
    import jax.numpy as jnp
    import pgx

    env, steps = pgx.make(name), max(8, PGX_DECISIONS_A_CALL // size)
    fresh = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), size))

    def restart(done, new, old):
        return jax.tree.map(lambda one, other: jnp.where(done, one, other), new, old)

    def step(state, chance):
        uniform, keys = chance
        running = jnp.cumsum(state.legal_action_mask, axis=1)
        action = (running > (uniform * running[:, -1]).astype(int)[:, None]).argmax(axis=1)
        state = jax.vmap(env.step)(state, action, keys)
        done = state.terminated | state.truncated
        return jax.vmap(restart)(done, fresh, state), done

    @jax.jit
    def run(state, key):
        key, for_actions, for_dice = jax.random.split(key, 3)
        chance = jax.random.uniform(for_actions, (steps, size)), jax.random.split(for_dice, (steps, size))
        return key, *jax.lax.scan(step, state, chance)

    state, key = fresh, jax.random.PRNGKey(1)

    def next_done():
        nonlocal state, key
        key, state, done = jax.block_until_ready(run(state, key))
        return np.asarray(done)

    yield facts("pgx", env.observation_shape, env.num_actions, batched(next_done, size))
    while True:
        yield next_done().size


def envpool_steps(name, size):
    """A step that only restarts a game is no decision."""
    import envpool

    env, rng = envpool.make_gymnasium(name, num_envs=size, num_threads=1, seed=0), np.random.default_rng(0)
    _, info = env.reset()

    def next_done():
        nonlocal info
        actions = random_actions(info["legal_action_mask"], rng).astype(np.int32)
        _, _, terminated, truncated, info = env.step(actions, info["env_id"])
        return (terminated | truncated)[None]

    yield facts("envpool", env.observation_space.shape, env.action_space.n, batched(next_done, size))
    while True:
        next_done()
        yield np.count_nonzero(info["elapsed_step"])
