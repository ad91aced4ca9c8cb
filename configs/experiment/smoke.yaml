# @package _global_
# A few seconds of training, to see that everything runs.
total_steps: 2000
checkpoint_every: 1000
ppo:
  games: 32
  steps: 16
  minibatch: 128
eval:
  games: 24
