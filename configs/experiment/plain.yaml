# @package _global_
# The plain track: the network sees observations and masks, and no action features.
action_features: false
