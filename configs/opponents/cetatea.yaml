defaults:
  - default
  - _self_

heuristic: 0.4
pool: 0.0
