# Magnetic mirror descent. The keys under `ppo` hold for it too, and ppo.entropy is the weight of the magnet.
_target_: ludarium_training.learners.mmd.Mmd
kl: 0.1            # the weight of the KL divergence from the last policy; or [at the start, at the end]
magnet_rate: 0.0   # 0: the magnet is uniform; more: it is the first network, moved this far to the latest in each update
