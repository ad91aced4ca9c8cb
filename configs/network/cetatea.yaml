_target_: ludarium_training.ppo.pooling.PoolingScorer
# Of the observation, read as they are.
blocks: [phase, rounds_left, mover, rival, moves, pawns, soldiers, treasures, carried, gates, seals, battle_cards, trap_counts, scores]
kinds: [march, card, attack, passing]   # the mean features of the legal actions of each of these are read too
hidden: [64, 64]                        # the trunk, which gives the value and the scorer's context
scorer: [64, 32]                        # shared by all legal actions
