# @package _global_
# The second of the three runs that made checkpoints/v1/aleph-2. It plays more for the win, and less for the margin.
defaults:
  - pretrained-v1-aleph-2-first

init: runs/pretrained-v1-aleph-2-first
total_steps: 2.4e7
ppo:
  learning_rate: [1.2e-3, 0]
  entropy: [0.01, 0]
  entropy_by_kind: {army: [0.06, 0.04], recruit: [0.06, 0.04]}
  reward_weight: 0.7
  margin_weight: 0.4
opponents: {random_share: 0.1, snapshot_every: 20}
