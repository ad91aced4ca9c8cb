"""First layers that are shared across a game's cells, faces or positions, for `PoolingScorer(gather=True)`."""

from ludarium import Game
from ludarium_training.networks.gathering.alea import AleaGatherer
from ludarium_training.networks.gathering.aleph import AlephGatherer
from ludarium_training.networks.gathering.base import Gatherer
from ludarium_training.networks.gathering.cetatea import CetateaGatherer

_GATHERERS: dict[str, type[Gatherer]] = {
    "alea-v0": AleaGatherer,
    "cetatea-v0": CetateaGatherer,
    "aleph-v0": AlephGatherer,
}


def gatherer_for(game: Game) -> Gatherer:
    if game.id not in _GATHERERS:
        raise ValueError(f"network.gather=true knows the observations of {', '.join(_GATHERERS)}, not of {game.id}")
    return _GATHERERS[game.id](game)
