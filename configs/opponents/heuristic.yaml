defaults:
  - default
  - _self_

heuristic: 1.0
pool: 0.0
