# @package _global_
# The run that made checkpoints/alea-2.
defaults:
  - override /game: alea

game: {num_players: 2}
kernels: torch
total_steps: 4.5e7
