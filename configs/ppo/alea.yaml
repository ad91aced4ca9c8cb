defaults:
  - default
  - _self_

learning_rate: [1.2e-3, 0]
entropy: [0.06, 0]
gae_lambda: 0.8
value_weight: 8
reward_weight: 0.25
