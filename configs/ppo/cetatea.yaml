defaults:
  - default
  - _self_

learning_rate: [2.5e-3, 0]
entropy: [0.015, 0]
entropy_by_kind: {card: 3}   # battle cards must stay mixed, or self-play goes round in circles
gae_lambda: 0.8
value_weight: 4
reward_weight: 0.1
