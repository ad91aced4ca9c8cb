# @package _global_
defaults:
  - override /ppo: aleph
  - override /network: aleph
  - override /opponents: aleph

game:
  name: aleph
total_steps: 7.5e6
