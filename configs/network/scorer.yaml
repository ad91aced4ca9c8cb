_target_: ludarium_training.ppo.network.Scorer
hidden: [128]        # the trunk, which gives the value and the scorer's context
scorer: [64, 64]     # shared by all legal actions
