# @package _global_
# The plain track, with weights that are shared across positions, cards and opponents.
defaults:
  - override /game: cetatea

action_features: false
network: {gather: true, hidden: [64, 48], scorer: [96, 48]}
