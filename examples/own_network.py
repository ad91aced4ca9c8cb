"""A network of your own, trained by Ludarium's self-play.

    ludarium train game=alea network=custom network._target_=examples.own_network.Matcher out=runs/own
    ludarium eval alea runs/own --trust

+network.width=256 passes an argument. Loading the checkpoint imports this module, and --trust allows that.
"""

from torch import nn

from ludarium_training import Network


class Matcher(Network):
    """The position makes a query, each legal action a key, and an action's logit is how well the two match."""

    def __init__(self, game, features, width=128):
        super().__init__(game, features)
        self.trunk = nn.Sequential(nn.Linear(game.observation_size, width), nn.LayerNorm(width), nn.ReLU())
        self.query, self.value = nn.Linear(width, 32), nn.Linear(width, 1)
        self.key = nn.Embedding(game.num_actions, 32)
        self.feature_key = nn.Linear(features, 32) if features else None  # the plain track has no features

    def forward(self, decisions):
        """A logit for each legal action, so no mask is needed, and a value for each decision."""
        hidden, keys = self.trunk(decisions.observation), self.key(decisions.action)
        if self.feature_key is not None:
            keys = keys + self.feature_key(decisions.features)
        return (self.query(hidden)[decisions.row] * keys).mean(1), self.value(hidden)[:, 0]
