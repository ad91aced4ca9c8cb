# @package _global_
# The run that made checkpoints/cetatea-3.
defaults:
  - override /game: cetatea

kernels: torch
total_steps: 1.0e8
ppo: {games: 2048, minibatch: 2048, learning_rate: [3e-3, 0]}
network: {hidden: [64, 48], scorer: [64, 48]}
