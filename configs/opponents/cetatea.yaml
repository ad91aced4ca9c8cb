defaults:
  - default
  - _self_

# Self-play alone settles on a timid style, with few fights and traps, which loses to the heuristic.
heuristic: 1.0
ramp: 0.4
pool: 0.0
