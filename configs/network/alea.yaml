defaults:
  - mlp
  - _self_

hidden: [128, 128]
scorer: [32, 32]
