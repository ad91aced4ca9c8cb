defaults:
  - default
  - _self_

steps: 64
minibatch: 1024
learning_rate: [3e-3, 0]
entropy: [0.015, 0.003]
gae_lambda: 0.7
value_weight: 2.0
reward_weight: 0.15
