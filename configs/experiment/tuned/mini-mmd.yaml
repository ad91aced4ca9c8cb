# @package _global_
# Strong pulls keep the policy from circling round the equilibrium. As the magnet follows, they leave it no bias.
learner: {kl: 1.0, magnet_rate: 0.02}
ppo:
  games: 256
  steps: 24
  entropy: 0.15
  learning_rate: [6e-3, 0]
  gae_lambda: 0.7
  value_weight: 5
