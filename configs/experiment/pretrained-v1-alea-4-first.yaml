# @package _global_
# The first of the two runs that made checkpoints/v1/alea-4.
defaults:
  - override /game: alea

total_steps: 1.5e8
checkpoint_every: 5e6
ppo: {games: 2048, minibatch: 4096, learning_rate: [3e-3, 0], entropy_until: 0.85, gae_lambda: 0.6}
network:
  gather: true
  blocks: [phase, rounds_left, starter, roll, marked, hand, latrine, tokens, temple, straights, groups, forum_faces, forum_owners,
    prizes, fortuna_drawn, offer_values, provinces, housing, cards, card_counts, scores]
  kinds: [temple, senate, castrum, forum, province, patrician]
  hidden: [192, 128]
  scorer: [96, 64]
