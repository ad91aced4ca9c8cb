"""The heuristic's constants. Their names are the keys of `bot.json`."""

from ludarium.authoring import Record


class Constants(Record):
    """A "pass" is one pawn going by a square in what is left of the game."""

    # How long the round lasts.
    pace: float  # each seat's moves to come, for each that the leading pawn needs to finish alone
    race: float  # how much each pawn that is close behind shortens that
    spread: float  # how uncertain that number is
    reprieve: float  # the odds that a finish among the known moves does not happen
    finish: float  # the weight of the points for finishing
    finish_race: float  # how far behind a pawn still has a chance of them
    # From points to a chance of winning.
    doubt: float  # the temperature at the game's end, in points
    doubt_a_move: float  # what each move to come adds to it, in quadrature
    doubt_a_round: float  # and each round
    margin: float  # the weight of the lead in points, beside the chance to win
    # Treasure.
    carried: float  # the weight of a load
    hazard: float  # the rate at which a load is lost, by the move
    trap_hazard: float  # the same, for each trap that opponents may come to
    first_escape: float  # the weight of reaching the exit with the very next move
    patience: float  # the rate at which a lying treasure goes to someone else
    fetch: float  # the weight of a treasure that must be fetched first
    both: float  # that of the worse plan, of making for the exit and of fetching
    all_lying: float  # that of all lying treasures together
    fresh_start: float  # points for each move that is left after saving a load
    hunt: float  # the weight of a load that the soldier may capture with one move
    hunt_later: float  # and within two
    hunted: float  # the same two, for its carrier
    hunted_later: float
    # The Card Game.
    hand: float  # points for an average stake in later Card Games
    hand_horizon: float  # how fast that is reached, by the rounds to come
    hand_foresight: float  # the weight of the cards that a foreseen Card Game spends
    stake: float  # the share of the two loads that is at stake
    odds_trust: float  # how far the equilibrium's odds are believed
    seal_later: float  # points for a seal's use, beyond its score
    # Gates and objectives.
    conquests_a_pass: float
    shield: float  # the chance that a holder's seal undoes one conquest
    second_shield: float  # and a second seal any other
    claim: float  # how much another's seals raise its chance to end up with the gate
    raid: float  # the weight of the points from conquests to come
    upsets_a_pass: float  # how often an objective changes hands
    gate_landing: float  # the chance to conquer a gate that a pawn is about to land on
    objective_landing: float  # the weight of an objective that it is about to land on
    # Traps.
    trap_use: float  # the chance that a trap which can be played is played
    trap_price: float  # points for keeping one
    trap_price_later: float  # and for each round to come
    duel_trap: float  # one is played before a meeting if this is above 0, with the next two added:
    duel_trap_later: float  # for each round to come
    duel_trap_finish: float  # for the points of finishing, over the moves that it takes
    # The chain.
    tempo: float  # points for a step on the track
    last_card: float  # the weight of the duel that the chain's last card misses
