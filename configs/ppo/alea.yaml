defaults:
  - default
  - _self_
