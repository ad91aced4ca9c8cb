# @package _global_
# The last of the three runs that made checkpoints/v1/aleph-2. At a low lambda the choice of army follows the value's errors,
# which are larger than the differences between armies. So this run settles the mix on the results of whole games.
defaults:
  - pretrained-v1-aleph-2-second

init: runs/pretrained-v1-aleph-2-second
total_steps: 1e7
ppo:
  games: 384
  steps: 384
  minibatch: 4096
  learning_rate: [4e-4, 0]
  entropy: 0
  entropy_by_kind: {army: [0.15, 0.04], recruit: [0.08, 0.02]}
  entropy_until: 0.5
  gae_lambda: 0.98
  value_weight: 3
  margin_weight: 0.2
opponents:
  pool: 0.0
  others:
    - {agent: "ludarium.games.aleph.foils:sentry", share: 0.02}
    - {agent: runs/pretrained-v1-aleph-2-first, share: 0.15}    # musters many armies
    - {agent: runs/pretrained-v1-aleph-2-second, share: 0.25}   # musters only warriors
