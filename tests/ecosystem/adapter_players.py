"""Players for the adapters' tests, and the same games played by hand on a State."""

import numpy as np

from ludarium.core.registry import game_ids

GAMES = game_ids()


def choose(observation, mask):
    """A legal action that depends on the whole observation and on nothing else, for one decision or for many."""
    mask = np.asarray(mask, bool)
    ticket = observation.view(np.uint32).sum(-1, dtype=np.int64) % 1009 % mask.sum(-1)
    return (mask.cumsum(-1) > ticket[..., None]).argmax(-1)


class Steady:
    """Plays `choose`, so that its games do not depend on how they are batched."""

    def __init__(self, game=None, seed=None):
        self.seats = set()

    def act(self, view):
        self.seats.update(view.seat.tolist())
        return choose(view.observation, view.action_mask)


def play_up_to(state, seat):
    while not state.is_over and state.seat != seat:
        state.step(choose(state.observe(state.seat), state.action_mask()))


def dense_features(state):
    dense = np.zeros((state.game.num_actions, len(state.game.action_feature_names)), np.float32)
    for _, action, features in zip(*state.view().action_features(), strict=True):
        dense[action] = features
    return dense


def play_out(env, seed=None):
    """Every `(observation, reward, info)` of one game in a Gymnasium env."""
    observation, info = env.reset(seed=seed)
    trace, over = [(observation, 0.0, info)], False
    while not over:
        observation, reward, over, _, info = env.step(choose(observation, info["action_mask"]))
        trace.append((observation, reward, info))
    return trace
