# @package _global_
# Self-play at a table that is small enough for its exact NashConv, which is logged. For Cetatea and Aleph.
# With learner=mmd, tuned/mini-mmd.yaml changes some of these.
defaults:
  - override /game: cetatea
  - override /ppo: default
  - override /network: scorer   # a game's own network reads only a part of the observation
  - override /opponents: self

game: {num_players: 2, components: mini}
total_steps: 2.5e6
average: 0.25
eval: {games: 0, nash_conv: true}
network: {hidden: [64], scorer: [32, 32]}
ppo:
  steps: 32
  entropy: [0.1, 0.01]
  value_weight: 1
  reward_weight: 1.0   # the return is the reward alone, which is what NashConv measures
  margin_weight: 0.0
