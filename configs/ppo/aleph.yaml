defaults:
  - default
  - _self_

steps: 32
minibatch: 512
learning_rate: [4e-3, 0]
entropy: [0.03, 0]
entropy_by_kind: {army: [0.1, 0.01], recruit: [0.1, 0.01]}
gae_lambda: 0.3     # low, as the dice of later attacks drown what one move is worth
draw_penalty: 0.3
