# @package _global_
# The second of the two runs that made checkpoints/v1/alea-4. It plays more for the win, and less for the margin.
defaults:
  - pretrained-v1-alea-4-first

init: runs/pretrained-v1-alea-4-first
total_steps: 9e7
average: 0.05
ppo:
  steps: 96
  minibatch: 8192
  learning_rate: [1.8e-3, 0]
  entropy: [0.025, 0]
  entropy_until: 0.6
  gae_lambda: 0.7
  reward_weight: 0.6
