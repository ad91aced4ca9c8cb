defaults:
  - default
  - _self_

steps: 32
minibatch: 512
learning_rate: [3e-3, 0]
entropy: [0.01, 0.001]
entropy_by_kind: {army: 10, recruit: 10, obstacle: 3, deploy: 3}
gae_lambda: 0.3     # low, as the dice of later attacks drown what one move is worth
value_weight: 8.0   # so the value must be good
draw_penalty: 0.3
