# @package _global_
# The run that made checkpoints/cetatea-2.
defaults:
  - override /game: cetatea

game: {num_players: 2}
kernels: torch
total_steps: 3.5e7
