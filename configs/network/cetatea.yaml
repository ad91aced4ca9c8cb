_target_: ludarium_training.ppo.pooling.PoolingScorer
# Of the observation, read as they are.
blocks: [phase, rounds_left, mover, rival, moves, pawns, soldiers, treasures, carried, gates, seals, battle_cards, trap_counts, scores]
hidden: [48, 32]   # the trunk, which gives the value and the scorer's context
scorer: [48, 32]   # shared by all legal actions
