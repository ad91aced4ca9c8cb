defaults:
  - default
  - _self_

games: 1024
entropy: [0.12, 0]
entropy_by_kind: {card: [0.12, 0.03]}   # battle cards must stay mixed, or an opponent can read them
entropy_until: 0.75   # so that the policy sharpens while the learning rate still allows it
gae_lambda: 0.65
reward_weight: 0.6
margin_weight: 0.6
