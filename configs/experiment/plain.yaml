# @package _global_
# The plain track: the network sees observations and masks, and no action features.
defaults:
  - override /network: mlp   # a game's own network reads only a part of the observation, and relies on the features

action_features: false
