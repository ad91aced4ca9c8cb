# @package _global_
# The first of the three runs that made checkpoints/v1/aleph-2. It began with total_steps=1.8e8, and was resumed from its
# sixth checkpoint with the number below. So its schedules fell a little more slowly at first than these do.
defaults:
  - override /game: aleph
  - override /opponents: league

total_steps: 1.4e8
ppo:
  games: 1024
  steps: 64
  minibatch: 2048
  learning_rate: [3e-3, 0]
  entropy: [0.04, 0]
  entropy_by_kind: {army: [0.6, 0.2], recruit: [0.6, 0.2]}   # or it learns to lead one army, and keeps to it
  entropy_until: 0.85
  margin_weight: 0.7
  draw_penalty: 0.35
network: {named: [army, recruit], encoder: 48, hidden: [160, 96], scorer: [96, 64]}
opponents:
  pool: 0.15
  snapshot_every: 40
  others:
    - {agent: "ludarium.games.aleph.foils:sentry", share: 0.02}
  random_kinds: [army, recruit]
  random_share: 0.35
