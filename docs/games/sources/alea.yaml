# Where each rule of Alea comes from. docs/generate.py explains the keys, and writes them into alea.md.
A1: {mark: T}
A2:
  clauses: {drawn at random: T, laid face up: P, starts round 1: H, next seat each round: P}
  adds: The text knows provinces of six colours, worth 1 to 4. Ours are drawn from those and one grey province (A17).
A3:
  mark: T
  clauses: {in view of all: H}
  narrows: The text has a player place dice in any one of the five buildings. Here the Latrine is no free choice (A9).
A4:
  mark: T
  clauses: {equal faces are one choice: H, spent in one turn: H}
  reads: The text lets a token re-roll any number of the player's dice. We take that to mean those in hand, not those placed.
A5:
  mark: T
  clauses: {raise their own bid: H, sum is one choice: H, looks at it in secret: P, gives no tile: H}
  adds: The text speaks only of outbidding the player who placed before. Here the top bidder may also raise their own bid.
  reads: >-
    In the text a bid of three dice draws three tiles, and nothing says how many a player draws who adds to an earlier bid.
    Here it is one tile for each die added.
A6:
  mark: T
  clauses: {consecutive faces: length 1 is H, without wrapping: H, either end or both: P}
  narrows: The text sets no limit on a player's straights in a round. Here a player has one.
  adds: The text's examples have three or four dice, and it never extends a straight. Here one die is a straight, and a straight may grow.
A7:
  mark: T
  clauses: {one group of each face: H}
  narrows: >-
    The text lets a player open several groups, and forbids only one that matches another exactly. Here a player who has
    5-5-5 cannot open a separate 5-5: more fives join the first group.
A8:
  mark: T
  clauses: {stays in the Forum: H}
  narrows: >-
    The text allows a die of any face, and sends whatever is pushed off the board to the Latrine. Here a die that would
    fall off at once cannot be placed.
A9:
  mark: P
  clauses: {the placement is one die: H}
  narrows: >-
    The text counts the Latrine among the five buildings in which a player places one or more dice, with no condition.
    Here a player places there only when forced to, and then exactly one die.
A10:
  mark: T
  clauses: {in that order: H}
  reads: >-
    The text says that the round is complete when a player places their last die. We end it at once. In the variant `retail`
    the others finish their turns.
A11:
  mark: T
  clauses: {turned face up: H, into the supply unseen: H}
  narrows: The text does not say which of their tiles a player keeps. Here there is no choice, and the highest are kept.
  adds: The text turns up only the top bidder's tiles. Here every tile that is kept is shown.
A12:
  mark: T
  clauses: {"cards, in secret": H, out of the game unseen: H}
A13:
  mark: T
  clauses: {identical tiles are one choice: H}
A14:
  mark: T
  clauses: {leave the game: H, stay face up: P}
A15:
  mark: T
  clauses: {never run out: H}
A16: {mark: T}
A17:
  mark: T
  clauses: {chosen at scoring: H, grey one scores -1: H}
  adds: >-
    The text knows six colours of province, worth 1 to 4, and no grey one. The default game has one grey province, worth 0
    (P), which houses patricians of any one colour. The component `grey_provinces: 0` leaves it out, except with five
    players, who draw all 25 provinces.
  reads: >-
    The text takes the point off a province that has no patrician of its colour. We count only patricians who live in that
    province, and a Mandate (A19) gives them its colour.
A18:
  clauses: {total value without a home: H, value of patricians without a home: P, share the win: H}
  narrows: In the text the players send their patricians to provinces themselves. Here that is done for them, as well as it can be.
  adds: The text gives the win to the highest score, and has no tie-break.
A19:
  source: Conquest and the idea of the Mandates are T. The published deck could not be found, so the rest is H.
  narrows: The text has a card that sends patricians to provinces of another colour. Each of our Mandates does so for one sex.
  adds: >-
    The text describes two effects, and says that there are more. The other ten kinds are ours, among them the Colony, which
    is another grey province.
Variant `retail`: {mark: P}
Worked examples:
  clauses: {or 2-3-4-5: T, 5-5-5 is not: T}
