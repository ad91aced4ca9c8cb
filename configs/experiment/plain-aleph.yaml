# @package _global_
# The plain track, with weights that are shared across figures and cells.
defaults:
  - override /game: aleph

action_features: false
network: {gather: true}
