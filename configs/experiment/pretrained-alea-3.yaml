# @package _global_
# The run that made checkpoints/alea-3.
defaults:
  - override /game: alea

game: {num_players: 3}
kernels: torch
total_steps: 4.2e7
