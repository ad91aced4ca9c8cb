# Jocul Cetății for two, small enough to list: two turns of one move each. One trap lies aside, so hands stay secret.
version: 1
rounds: 1
turns_per_round: 2
main_cards: [1, 2]
battle_cards: [1, 2, 3]
track:
  last_square: 4
  index: {4: -1}
  gates: [2]
  objectives: {3: Obelisk}
traps:
  squares: [1, 2, 3]
  hand: 1
  setback: 3
  duel_bonus: 2
time_map:
  start: 0
  exit: 3
  roads:
    - [0, 1, 3]
    - [0, 2, 3]
    - [1, 2]
  stars: []
  treasures: {1: 2, 2: 5}
points:
  gate: 4
  all_gates: 0
  objective: 2
  seal: 1
  conquest: 1
  card_game: 2
  finish: 1
