# @package _global_
defaults:
  - override /ppo: alea
  - override /network: mlp
  - override /opponents: default

game:
  name: alea
total_steps: 1.8e7
