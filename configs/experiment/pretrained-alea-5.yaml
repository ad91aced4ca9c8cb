# @package _global_
# The run that made checkpoints/alea-5.
defaults:
  - override /game: alea

game: {num_players: 5}
kernels: torch
total_steps: 3.8e7
