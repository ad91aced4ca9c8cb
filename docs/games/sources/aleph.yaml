# Where each rule of Aleph comes from. docs/generate.py explains the keys, and writes them into aleph.md.
L1:
  clauses: {with a camp: T}
  narrows: The text speaks of different territories, and of selecting a board. Here there is one plain board, and no choice.
L2:
  clauses: {how many there were: H}
  adds: The text has no secrets. Here armies and obstacles are chosen unseen, so that neither player can answer the other's.
L3:
  mark: T
  clauses: {may take the same: H}
  adds: >-
    The text's box holds two different armies of six figures, and a player may vary an army with further figures that they
    own. Here every figure is always to be had, for both players.
L4:
  mark: T
  clauses: {Three times: H, outside the camp: H}
  narrows: The text lets a player put obstacles anywhere on their own board. Here none may stand in the camp.
  reads: The text lists six obstacles. We give each player three.
L5:
  mark: T
  clauses: {ties again: H}
L6:
  mark: T
  clauses: {in the order recruited: H, both have finished: H}
  adds: The text only says that the figures are set out in the camps. Here that is done unseen.
L7:
  mark: T
  clauses: {happens to the roles: H, may interleave: H, counts as a turn: H}
  adds: >-
    The text gives a turn two phases, each figure's move and its attack, in either order. Here other figures may act between
    one figure's move and its attack.
L8:
  mark: H
  adds: The text says that figures move, but not how.
L9:
  clauses: {its optional attacks: T, touch at their corners: all H}
  narrows: The text tells attacks (red) from optional attacks (green), in a diagram that is lost. Here the two play alike.
  adds: The text does not say what obstacles do. Here they block moves (L8) and attacks.
L10:
  mark: T
  clauses: {once at the end: H, never below 0: H, leaves the board: H}
  adds: The text's formula can give negative damage, which here is none. The text gives figures no life, nor says when one falls.
L11:
  mark: T
  clauses: {that struck it: H, any number of times: H}
  adds: In the text the holder is always a commander. Here another figure holds the Aleph if its commander has fallen.
L12:
  mark: T
  clauses: {L11 comes first: H}
L13:
  mark: H
  adds: The text has no limit on turns, no draw and no score.
Variant `siege`: {mark: H}
