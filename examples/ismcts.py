"""Batched information-set MCTS, with a checkpoint that has no memory as its prior and its value.

    ludarium eval cetatea examples.ismcts:Ismcts:32      # 32 simulations a decision

A node is an information set of the searching seat. Each simulation starts from a determinization of its own and
descends by PUCT, while the checkpoint plays the other seats. It stops at the first new node, whose value is backed up.
The simulations of all the view's rows run side by side in one batch, so that the network is asked about many at once.
"""

import numpy as np

import ludarium

LANES = 4  # simulations of one decision that run at a time
EXPLORATION = 0.5

# A checkpoint's value predicts the rest of its return in training. For the shipped ones at the default tables, that is
# the reward and the lead in points, with these weights: `reward_weight`, and `margin_weight` over the margin's scale.
WEIGHTS = {"alea-v0": (0.35, 1 / 20), "cetatea-v0": (0.6, 0.6 / 40), "aleph-v0": (0.5, 1 / 40)}


class Forest:
    """A tree for each row of a view. A node is found by that row and an information key."""

    def __init__(self, capacity, num_actions):
        self.numbers = {}
        self.value = np.zeros(capacity, np.float32)
        self.prior, self.visits, self.gain = np.zeros((3, capacity, num_actions), np.float32)

    def find(self, roots, keys):
        """The nodes' numbers, and which of them have just been added."""
        nodes, added = np.zeros(len(roots), int), np.zeros(len(roots), bool)
        for index, name in enumerate(zip(roots.tolist(), keys.tolist(), strict=True)):
            added[index] = name not in self.numbers
            nodes[index] = self.numbers.setdefault(name, len(self.numbers))
        return nodes, added

    def select(self, nodes, legal):
        """PUCT. A visit counts at once, with no gain until it is backed up, so that the next lane tries another way."""
        visits = self.visits[nodes]
        bonus = EXPLORATION * self.prior[nodes] * np.sqrt(1 + visits.sum(axis=1, keepdims=True))
        actions = np.where(legal, (self.gain[nodes] + bonus) / (1 + visits), -np.inf).argmax(axis=1)
        np.add.at(self.visits, (nodes, actions), 1)
        return actions

    def back_up(self, path, value):
        for node, action in path:
            self.gain[node, action] += value - self.value[node]


class Ismcts:
    needs_events = True  # information keys are made of them

    def __init__(self, game, seed, simulations="32", checkpoint="pretrained", weights=None):
        if int(simulations) < 1 or int(simulations) % LANES:
            raise ValueError(f"the simulations must be a multiple of {LANES}, not {simulations}")
        self.game, self.simulations = game, int(simulations)
        self.network = ludarium.agent(checkpoint, game, seed)
        self.reward_weight, self.point_weight = weights or WEIGHTS[game.id]
        self.rng = np.random.default_rng(seed)

    def act(self, view):
        """The action that was visited most. A row with only one choice is not searched."""
        actions = view.action_mask.argmax(axis=1)
        rows = (view.action_mask.sum(axis=1) > 1).nonzero()[0]
        if len(rows):
            forest = self.search(view, rows)
            roots, _ = forest.find(rows, view.information_key[rows])
            actions[rows] = (forest.visits[roots] + forest.prior[roots]).argmax(axis=1)
        return actions

    def search(self, view, rows):
        root = np.repeat(rows, LANES)  # for each lane, which is a row of the pool
        seat, left = view.seat[root], np.full(len(root), self.simulations // LANES)
        paths = [[] for _ in root]
        forest = Forest(len(rows) * self.simulations, self.game.num_actions)
        pool = ludarium.batch(self.game, len(root), record=True)
        fresh = np.arange(len(root))
        while left.any():
            if len(fresh):
                pool.load(view, fresh, source_rows=root[fresh], seed=int(self.rng.integers(2**63)))
            lanes = left.nonzero()[0]
            now = pool.view(lanes)
            chances = self.network.probabilities(now)
            totals = chances.cumsum(axis=1)
            actions = (totals > totals[:, -1:] * self.rng.random((len(lanes), 1))).argmax(axis=1)

            own = (now.seat == seat[lanes]).nonzero()[0]
            nodes, added = forest.find(root[lanes[own]], now.information_key[own])
            leaves, inner = lanes[own[added]], own[~added]
            if len(leaves):
                forest.prior[nodes[added]] = chances[own[added]]
                earned = self.worth(pool.points()[leaves], seat[leaves])
                forest.value[nodes[added]] = earned + self.network.values(pool.view(leaves))
            actions[inner] = forest.select(nodes[~added], now.action_mask[inner])
            for lane, node, action in zip(lanes[inner], nodes[~added], actions[inner], strict=True):
                paths[lane].append((node, action))

            going = ~np.isin(lanes, leaves)
            step = pool.step(actions[going], lanes[going])
            ended = step.done.nonzero()[0]
            results = self.reward_weight * step.rewards[ended, seat[ended]]
            results = results + self.worth(step.scores[ended], seat[ended])

            finished = np.concatenate([leaves, ended])
            for lane, value in zip(finished, [*forest.value[nodes[added]], *results], strict=True):
                forest.back_up(paths[lane], value)
                paths[lane] = []
            left[finished] -= 1
            fresh = finished[left[finished] > 0]
        return forest

    def worth(self, points, seats):
        """Of each seat's lead over the others' mean. The points are a determinization's, so they tell no secret."""
        players = self.game.num_players
        return self.point_weight * (players * points[np.arange(len(seats)), seats] - points.sum(axis=1)) / (players - 1)
