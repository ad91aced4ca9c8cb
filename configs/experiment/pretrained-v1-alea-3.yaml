# @package _global_
# The run that made checkpoints/v1/alea-3.
defaults:
  - pretrained-v1-alea-2

game: {num_players: 3}
total_steps: 2.4e7
