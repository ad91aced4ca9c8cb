# @package _global_
defaults:
  - override /ppo: alea
  - override /network: alea
  - override /opponents: self

game:
  name: alea
total_steps: 2e7
