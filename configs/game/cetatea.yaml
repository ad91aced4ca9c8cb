# @package _global_
defaults:
  - override /ppo: cetatea
  - override /network: scorer
  - override /opponents: default

game:
  name: cetatea
total_steps: 2e7
