# @package _global_
# The run that made checkpoints/v1/alea-5.
defaults:
  - override /game: alea

game: {num_players: 5}
total_steps: 2e7
ppo: {games: 1024, minibatch: 2048, learning_rate: [3.5e-3, 0], entropy_until: 0.85}
network: {gather: true, hidden: [128, 96], scorer: [96, 48]}
