# Self-play among past selves, which stay for a whole game. Add exploiters and other agents under `others`.
defaults:
  - default
  - _self_

pool: 0.3
pool_size: 30
pool_per_game: true
