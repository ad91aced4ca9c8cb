# @package _global_
# The first of the three runs that made checkpoints/v1/cetatea-3.
defaults:
  - override /game: cetatea
  - override /opponents: self

total_steps: 1.6e8
ppo:
  games: 2048
  minibatch: 4096
  learning_rate: [3e-3, 3e-4]
  entropy: [0.12, 0.01]
  entropy_by_kind: {card: [0.15, 0.05]}
  entropy_until: 0.9
network: {gather: true, hidden: [96, 64], scorer: [64, 48]}
opponents:
  others: [{agent: random, share: 0.12}]
