# @package _global_
# The run that made checkpoints/alea-4.
defaults:
  - override /game: alea

kernels: torch
total_steps: 8.6e7
ppo: {games: 1024, minibatch: 2048, learning_rate: [3e-3, 0], entropy_until: 0.85}
network: {hidden: [160, 96], scorer: [96, 48]}
