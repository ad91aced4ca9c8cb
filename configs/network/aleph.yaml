_target_: ludarium_training.ppo.pooling.PoolingScorer
blocks: [phase, task, to_muster, armies, turns_left, totals]   # of the observation, read as they are
members: [figures, values, patterns]   # one shared layer reads each figure's entries in these, and each side is summed
kinds: [move, attack, end]             # the mean features of the legal actions of each of these are read too
encoder: 32                            # that layer's width
hidden: [128, 96]                      # the trunk, which gives the value and the scorer's context
scorer: [64, 32]                       # shared by all legal actions
