from ludarium_training.networks.pooling import PoolingScorer

__all__ = ["PoolingScorer"]
