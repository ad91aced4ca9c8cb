# @package _global_
# The plain track, with weights that are shared across faces and colours.
defaults:
  - override /game: alea

action_features: false
network:
  gather: true
  blocks: [phase, rounds_left, starter, roll, marked, hand, latrine, tokens, temple, straights, groups, forum_faces, forum_owners,
    prizes, fortuna_drawn, offer_values, provinces, housing, cards, card_counts, scores]
  hidden: [96, 64]
  scorer: [96, 48]
