# One seat of each game is the learner's. Each other seat is drawn by these shares, and is the learner's for the rest.
heuristic: 0.0
others: []            # such as [{agent: runs/a, share: 0.1}]
ramp: 0.0             # the part of the run over which those two rise from 0, as self-play is cheaper
pool: 0.1             # a past snapshot of the learner; each update draws one
pool_size: 10         # the latest are kept
snapshot_every: 20    # updates
pool_per_game: false  # true: a game keeps the past self that it was dealt with

# In this share of its games, a seat of the learner makes these kinds of decision at random, and is not trained on them.
random_kinds: []
random_share: 0.0
