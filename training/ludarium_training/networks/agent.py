"""A network as an agent."""

from collections import OrderedDict
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ludarium import View
from ludarium.core.copying import CopiedWhole
from ludarium.core.stream import derive
from ludarium_training.networks.base import Judge, Network, memory_size
from ludarium_training.networks.distribution import pick
from ludarium_training.networks.inputs import Verdict, verdict_on

Floats = NDArray[np.float32]

EPISODES_KEPT, KEPT_FOR_EACH_ROW = 2**16, 32
"""An agent is never told that a game has ended. It keeps the latest episodes: so many, or more for a large batch."""


class _Episode(NamedTuple):
    decision: int
    """The information key of the latest one. If that is asked again, it is answered from the memory before it."""
    before: Floats
    after: Floats


class Memories:
    """A recurrent network's memory of each episode that it has lately played in."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._most = EPISODES_KEPT
        self._episodes = OrderedDict[int, _Episode]()

    def __len__(self) -> int:
        return len(self._episodes)

    def before(self, view: View) -> Floats:
        found = np.zeros((len(view), self._size), np.float32)
        for row, (episode, key) in enumerate(zip(view.episode.tolist(), view.information_key.tolist(), strict=True)):
            if kept := self._episodes.get(episode):
                found[row] = kept.before if kept.decision == key else kept.after
        return found

    def keep(self, view: View, before: Floats, after: Floats) -> None:
        for episode, key, old, new in zip(
            view.episode.tolist(), view.information_key.tolist(), before, after, strict=True
        ):
            self._episodes[episode] = _Episode(key, old.copy(), new.copy())
            self._episodes.move_to_end(episode)
        self._most = max(self._most, KEPT_FOR_EACH_ROW * len(view))
        while len(self._episodes) > self._most:
            self._episodes.popitem(last=False)


class NetworkAgent(CopiedWhole):
    """Samples the network's policy or, if `greedy`, plays its likeliest action. Only `act` changes any memory."""

    def __init__(self, network: Network, seed: int | None, *, greedy: bool = False) -> None:
        self.network = network
        self.judge = Judge(network)
        self.needs_events = memory_size(network) > 0
        self._memories = Memories(memory_size(network))
        self._rng = None if greedy else np.random.default_rng(derive(seed, "agent"))

    def _verdict(self, view: View) -> Verdict:
        device = next(self.network.parameters()).device
        memory = torch.from_numpy(self._memories.before(view)).to(device) if self.needs_events else None
        return verdict_on(view, self.judge, device, memory)

    def act(self, view: View) -> NDArray[np.int64]:
        decisions, history, log_probs, _, memory = self._verdict(view)
        chosen = pick(log_probs, decisions.row, self._rng)
        if history is not None and memory is not None:
            self._memories.keep(view, history.memory.cpu().numpy(), memory.cpu().numpy())
        actions = np.zeros(len(view), np.int64)
        actions[decisions.row.cpu().numpy()[chosen]] = decisions.action.cpu().numpy()[chosen]
        return actions

    def probabilities(self, view: View) -> Floats:
        """[rows, actions]: the chance that `act` plays each action."""
        verdict = self._verdict(view)
        row, action = verdict.decisions.row.cpu().numpy(), verdict.decisions.action.cpu().numpy()
        chances = np.zeros(view.action_mask.shape, np.float32)
        if self._rng is None:
            chosen = pick(verdict.log_probs, verdict.decisions.row, None)
            chances[row[chosen], action[chosen]] = 1
        else:
            chances[row, action] = verdict.log_probs.exp().cpu().numpy()
        return chances

    def values(self, view: View) -> Floats:
        """[rows]: the network's estimate of what is left of each deciding seat's return in training."""
        return self._verdict(view).values.cpu().numpy()
