# @package _global_
# The second of the three runs that made checkpoints/v1/cetatea-3.
defaults:
  - pretrained-v1-cetatea-3-first

init: runs/pretrained-v1-cetatea-3-first
total_steps: 2.4e8
average: 0.05
ppo:
  steps: 96
  minibatch: 8192
  learning_rate: [1.8e-3, 0]
  entropy: [0.025, 0]
  entropy_by_kind: {card: [0.06, 0.035]}
  entropy_until: 0.7
  gae_lambda: 0.78
opponents:
  others: [{agent: random, share: 0.15}]
