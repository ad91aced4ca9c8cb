# @package _global_
# The first of the two runs that made checkpoints/v1/cetatea-2.
defaults:
  - override /game: cetatea
  - override /opponents: self

game: {num_players: 2}
total_steps: 6e7
ppo:
  games: 2048
  minibatch: 2048
  learning_rate: [3e-3, 0]
  entropy: [0.1, 0]
  entropy_by_kind: {card: [0.12, 0.03]}
network: {hidden: [64, 48], scorer: [64, 48]}
