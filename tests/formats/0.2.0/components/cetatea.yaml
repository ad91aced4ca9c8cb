version: 1
rounds: 1
turns_per_round: 60
main_cards: [2, 3, 4, 5, 6, 7]
battle_cards: [1, 2, 3, 4, 5, 6]
track:
  last_square: 28
  index: {3: -2, 5: 1, 8: 3, 10: -1, 12: 2, 15: -2, 17: 1, 19: -4, 22: 3, 24: -1,
    26: -5, 28: -1}
  gates: [4, 11, 18, 25]
  objectives: {2: Obelisk, 6: Princely Palace, 9: Roman Castrum, 13: Union Hall, 16: Union
      Museum, 20: Batthyaneum, 23: Catholic Cathedral, 27: Coronation Cathedral}
traps:
  squares: [1, 2, 4, 6, 7, 9, 13, 14, 16, 20, 21, 23]
  hand: 4
  setback: 3
  duel_bonus: 2
time_map:
  start: 0
  exit: 31
  roads:
  - [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20]
  - [0, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
  - [0, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 20]
  - [3, 13]
  - [7, 17]
  - [15, 25]
  - [19, 29]
  - [5, 31, 16]
  stars: [2, 9, 24]
  treasures: {4: 5, 8: 10, 14: 7, 19: 20, 23: 5, 26: 7, 28: 10, 30: 30}
points: {gate: 10, all_gates: 20, objective: 5, seal: 2, conquest: 2, card_game: 1,
  finish: 8}
