# @package _global_
# For a game with no config of its own, which may have no heuristic. `game=NAME` picks this and sets game.name.
eval:
  against: random
