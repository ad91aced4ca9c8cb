defaults:
  - default
  - _self_

pool: 0.0
