# @package _global_
# The run that made checkpoints/aleph-2.
defaults:
  - override /game: aleph

kernels: torch
total_steps: 4.4e7
ppo: {steps: 64, minibatch: 1024, learning_rate: [3e-3, 0], entropy_until: 0.85}
network: {scorer: [96, 48]}
