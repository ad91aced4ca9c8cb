# @package _global_
# The run that made checkpoints/v1/cetatea-6.
defaults:
  - override /game: cetatea
  - override /opponents: self

game: {num_players: 6}
total_steps: 2e7
ppo: {games: 512, steps: 128}
opponents:
  others: [{agent: random, share: 0.15}]
