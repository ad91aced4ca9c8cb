"""A batch inside JAX's `lax.scan`, for those who come from pgx: `python examples/jax_scan.py`.

The games run on the CPU, behind `io_callback`. The policy is jitted, and may run on any device.
"""

import argparse

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import io_callback

import ludarium


def copied(step):
    """The batch overwrites its arrays at the next step, and JAX may keep them without a copy of its own."""
    return jax.tree.map(np.array, step._replace(seat=step.seat.astype(np.int32)))


def make_rollout(batch, policy, steps):
    """A jitted function of `(weights, step, key)`. It gives the last step, and all actions and steps stacked."""

    def rollout(weights, first, key):
        shapes = jax.tree.map(lambda array: jax.ShapeDtypeStruct(array.shape, array.dtype), first)

        def advance(step, key):
            logits = jnp.where(step.action_mask, policy(weights, step.observation), -jnp.inf)
            actions = jax.random.categorical(key, logits)
            step = io_callback(lambda actions: copied(batch.step(actions)), shapes, actions, ordered=True)
            return step, (actions, step)

        return jax.lax.scan(advance, first, jax.random.split(key, steps))

    return jax.jit(rollout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="cetatea")
    batch = ludarium.batch(parser.parse_args().game, 64, seed=0)
    weights = jnp.zeros((batch.game.observation_size, batch.game.num_actions))
    rollout = make_rollout(batch, lambda weights, observation: observation @ weights, steps=500)
    _, (_, steps) = rollout(weights, copied(batch.reset()), jax.random.key(0))
    print(f"{steps.done.sum()} games ended, with a mean score of {steps.scores[steps.done].mean():.1f}")


if __name__ == "__main__":
    main()
