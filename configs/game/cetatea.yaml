# @package _global_
defaults:
  - override /ppo: cetatea
  - override /network: cetatea
  - override /opponents: cetatea

game:
  name: cetatea
total_steps: 1.25e7
