"""How a run measures its agent at each checkpoint."""

import ludarium
from ludarium.core.stream import derive
from ludarium_training.arena import evaluate
from ludarium_training.exact.convergence import nash_conv
from ludarium_training.learning.progress import evaluation_columns
from ludarium_training.learning.trainer import Trainer
from ludarium_training.networks.agent import NetworkAgent


def check_evaluation(trainer: Trainer) -> None:
    """Raises now what would otherwise fail at the first checkpoint."""
    config = trainer.config
    columns = evaluation_columns(config.eval.opponents)
    if len(set(columns)) < len(columns):
        raise ValueError("two agents of eval.against would share their columns; give each a label, as in LABEL=AGENT")
    for name in config.eval.opponents if config.eval.games else ():
        ludarium.agent(name, trainer.game, 0, trust=config.trust)
    if config.eval.nash_conv:
        try:
            _nash_conv(trainer)
        except ValueError as error:
            raise ValueError(f"eval.nash_conv=true cannot be obeyed: {error}") from None


def _nash_conv(trainer: Trainer) -> float:
    return nash_conv(trainer.game, NetworkAgent(trainer.playing, 0)).nash_conv


def evaluation(trainer: Trainer) -> dict[str, float]:
    """By column. All opponents meet the same deals."""
    config, game = trainer.config, trainer.game
    logged = {"eval/nash_conv": _nash_conv(trainer)} if config.eval.nash_conv else {}
    seed = derive(config.seed, "evaluation in training", trainer.updates)
    opponents = config.eval.opponents if config.eval.games else []
    for name, prefix in zip(opponents, evaluation_columns(opponents), strict=False):
        against = ludarium.agent(name, game, derive(seed, "opponent"), trust=config.trust)
        result = evaluate(game, NetworkAgent(trainer.playing, seed), against, config.eval.games, seed)
        figures = result.win_share, *result.interval, result.mean_score
        logged |= {
            prefix + key: value for key, value in zip(("win_share", "low", "high", "mean_score"), figures, strict=True)
        }
    return logged
