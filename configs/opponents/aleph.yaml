defaults:
  - default
  - _self_

heuristic: 0.85
others:   # so that it learns to force a fight
  - {agent: "ludarium.games.aleph.foils:idle", share: 0.05}
pool: 0.0

# So that it learns to lead every army before it settles on one.
random_kinds: [army, recruit]
random_share: 0.4
