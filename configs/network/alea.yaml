_target_: ludarium_training.ppo.pooling.PoolingScorer
# Of the observation, read as they are.
blocks: [phase, rounds_left, starter, roll, marked, hand, latrine, tokens, temple, straights, groups, forum_faces, prizes,
  offer_values, provinces, housing, cards, card_counts, scores]
named: [card]      # each action of these kinds has an embedding of its own
hidden: [64, 64]   # the trunk, which gives the value and the scorer's context
scorer: [48, 32]   # shared by all legal actions
