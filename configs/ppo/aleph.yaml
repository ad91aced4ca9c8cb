defaults:
  - default
  - _self_

steps: 32
minibatch: 512
learning_rate: [3e-3, 0]
entropy: [0.01, 0.002]
entropy_by_kind: {army: 3, recruit: 3, obstacle: 3, deploy: 3}
gae_lambda: 0.85
draw_penalty: 0.3
