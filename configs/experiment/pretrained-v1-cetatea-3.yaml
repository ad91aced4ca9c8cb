# @package _global_
# The last of the three runs that made checkpoints/v1/cetatea-3. It meets more styles, and tries every seal and attack.
defaults:
  - pretrained-v1-cetatea-3-second

init: runs/pretrained-v1-cetatea-3-second
total_steps: 7e7
ppo:
  minibatch: 4096
  learning_rate: [1.2e-3, 0]
  entropy: 0
  entropy_by_kind: {card: [0.04, 0.03]}
  gae_lambda: 0.55
opponents:
  others: [{agent: random, share: 0.05}, {agent: runs/pretrained-v1-cetatea-3-first, share: 0.1}]
  random_kinds: [attack, seal]
  random_share: 0.25
