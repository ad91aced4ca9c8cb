# Where each rule of Cetatea comes from. docs/generate.py explains the keys, and writes them into cetatea.md.
C1:
  mark: T
  clauses: {on the time map: P, where nothing happens: H}
  narrows: In the text any two pieces on one square or position come into conflict. Here they do not at the two starts.
  adds: The text lists six pawns for up to six players and two maps. Here each player has a piece on each map.
C2:
  mark: T
  clauses: {back to their positions: H, lie aside unseen: H}
  adds: The text loses treasures only in confrontations. Here those that are not saved are also lost when a round ends.
C3:
  mark: T
  clauses: {"C6, C7, C8": H, march included: H}
  reads: >-
    The text lists a turn's steps once: the chain, the pawns' moves, the index, the time map, conflicts, traps. We play the
    chain, and then all the other steps for each of its moves in turn.
  adds: The text gives nothing to the player who ends a round. Here that earns the `finish` points.
C4:
  clauses: {not even their owners: P, furthest along the track: T, at random among equals: H}
C5:
  mark: T
  clauses: {more than k / 2: H}
  narrows: >-
    The text lets the attacker choose any opponent, and runs the chain until all cards are used. Here an opponent may not be
    chosen if the chain could then not be finished.
C6:
  mark: T
  clauses: {another pawn stands there: H, goes below 0: H}
  narrows: >-
    The text applies the index or the effect ("efect") of the square reached, and describes no effect. Our
    board has indices only: no square has an effect, and components cannot give it one. The text also applies the index
    before any conflict. Here a pawn that lands on another pawn skips the index and meets that pawn.
C7:
  clauses:
    whatever the index did: P
    its own included: H
    to no effect: H
    Stars connect: T
    the one it stands on: H
    may not decline: H
    Card Game, C14: T
    the newcomer attacking: H
    loser goes to the start portal: T
    the seal is for: H
    saved for good: T
    with or without any: H
    now carries it: T
  narrows: >-
    The text gives a treasure to the first player who reaches it. Here the soldier must end its march there, and the winner
    of a Card Game on that position does not pick it up.
  adds: >-
    In the text the main cards move pawns on the citadel, and nothing says how a piece moves on the time map. It leaves the
    stars to that map's own rules, which could not be found. So the whole march is added, as is the return from the exit portal
    to the start. The text gives a seal for a win on the time map, but not for which gate: here the winner chooses.
C8:
  mark: H
  narrows: >-
    In the text a pawn that reaches an objective takes or contests it. Here a meeting on that square comes first and replaces
    the contest: the winner moves on, and the loser stays without contesting it. The same holds at a gate.
C9:
  mark: H
  adds: In the text a round ends only when a pawn goes beyond square 28.
Conflicts:
  clauses: {rolled again: H}
C10:
  mark: T
  clauses: {the index leads to: H, does not march: H}
  reads: >-
    The text applies the index to the winner unless that brings another conflict. We count only a meeting as such a conflict,
    and not an objective or a gate.
C11:
  mark: T
  clauses: {the holder's pawn is: H, '"repelling attackers"': H}
  narrows: The text lists repelling attackers as a third use of the die duel, with no rule for it. Here it is no separate duel.
C12:
  mark: T
  clauses: {own gate does nothing: H, must be attacked: H, the pawn's owner: H, gains no gate: H, those of C14: H}
  adds: >-
    The text says that a gate is won by the Card Game, and gives control, a seal and points. It does not say that a pawn
    must attack, nor who defends a gate that nobody holds.
C13:
  mark: T
  clauses:
    until one spends: H
    no new seal or points: H
    keeps its seal and points: H
    two equally near: H
    with another seal: H
    public and unlimited: H
  narrows: >-
    The text lets anyone with the matching seal answer a conquest. Here only the first to spend one does, and that cannot be
    answered in turn.
  reads: The text says that a seal regains the gate. We also let it take a gate that its owner never held.
C14:
  mark: H
  adds: The text names the Card Game and says when it is played, but has none of its rules.
C15:
  clauses: {leaves the game: T}
  narrows: >-
    The text lets a trap be played as soon as the pawn reaches the square of its number, and only while it stands there: after the
    conflicts of the current move, or before a duel on an occupied square. Here there are only two windows: the newcomer's
    before a meeting (C10), and that of the pawn that has just settled (C8). So a pawn gets none on a square that it
    retreated or was expelled to, none after losing a meeting, and none for still standing there in a later move.
  adds: >-
    The text does not say what a trap does. The bonus in a duel, the retreat and the loss of treasures are ours.
C16:
  mark: T
  clauses: {Nothing happens there: H}
  narrows: >-
    The text applies a square's index, objective or trap to a pawn that reaches it, and makes no exception for a retreat. Here
    none applies after one.
  adds: The text has a retreat only after a lost duel for an objective. Here a trap causes one too.
C17:
  mark: T
  clauses: {at face value: H, "`card_game` and `finish`": H, share the win: H}
  narrows: The text counts points won in confrontations. Here Card Games earn them, and die duels do not.
Worked examples:
  clauses: {takes it to square 1: P, marches exactly 3: P}
