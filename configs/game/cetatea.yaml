# @package _global_
defaults:
  - override /ppo: cetatea
  - override /network: cetatea
  - override /opponents: cetatea

game:
  name: cetatea
total_steps: 1.3e7
