# @package _global_
# The run that made checkpoints/v1/alea-5.
defaults:
  - pretrained-v1-alea-2

game: {num_players: 5}
total_steps: 2e7
