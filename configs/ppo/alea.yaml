defaults:
  - default
  - _self_

learning_rate: [4e-3, 0]
entropy: [0.1, 0]
gae_lambda: 0.5
reward_weight: 0.35
