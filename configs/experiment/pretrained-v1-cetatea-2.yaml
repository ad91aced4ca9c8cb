# @package _global_
# The second of the two runs that made checkpoints/v1/cetatea-2. Its higher lambda is for seals and traps, which pay late.
defaults:
  - pretrained-v1-cetatea-2-first

init: runs/pretrained-v1-cetatea-2-first
total_steps: 1.4e8
average: 0.05
ppo:
  steps: 96
  minibatch: 8192
  learning_rate: [2e-3, 0]
  entropy: [0.03, 0]
  entropy_by_kind: {card: [0.05, 0.02]}
  entropy_until: 0.6
  gae_lambda: 0.85
