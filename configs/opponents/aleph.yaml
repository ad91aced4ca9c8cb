defaults:
  - default
  - _self_

heuristic: 0.3
others:
  - {agent: "ludarium.games.aleph.foils:idle", share: 0.05}
  - {agent: "ludarium.games.aleph.foils:sentry", share: 0.05}

# Without this, self-play settles into one army.
random_kinds: [army, recruit]
random_share: 0.5
