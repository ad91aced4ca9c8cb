_target_: ludarium_training.ppo.network.Mlp
hidden: [256, 128]   # the trunk, which the policy and the value share
scorer: [32]         # the layers that read each legal action's features
