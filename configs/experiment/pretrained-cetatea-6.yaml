# @package _global_
# The run that made checkpoints/cetatea-6.
defaults:
  - override /game: cetatea

game: {num_players: 6}
kernels: torch
total_steps: 2e7
opponents: {heuristic: 0.6}   # with five heuristics to each learner, most of the time would be theirs
