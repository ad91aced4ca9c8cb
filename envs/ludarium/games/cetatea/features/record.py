"""The features of one action."""

from typing import Annotated

from ludarium.authoring import Array, Record


class Features(Record):
    """The "known moves" are those of this turn that will be made before the round ends: see `analysis/forecast.py`.

    The "rollout" plays those moves after the action, with each seat marching for the most treasure: see `rollout.py`.
    """

    moves_left: Annotated[float, "moves after the known ones that the leading pawn needs to finish, on average, / 8"]
    own_moves: Annotated[float, "this seat's known moves after this one / 2"]
    others_saved: Annotated[float, "the sum of the opponents' `saved`, were each left alone"]
    others_haul: Annotated[float, "the same for `slow_haul`"]
    others_detour: Annotated[float, "the same for `detour`"]
    points: Annotated[float, "the points that it gives at once, or if it wins the Card Game, / 8"]
    found: Annotated[float, "the treasure picked up / 8"]
    load: Annotated[float, "the treasure then carried / 8"]
    aims: Annotated[float, "whether it concerns an opponent: one attacked, fought, trapped or robbed of a gate"]
    rival_lead: Annotated[float, "that opponent's lead / 32"]
    rival_load: Annotated[float, "the treasure that it carries, where that is at stake, / 8"]
    rival_haul: Annotated[float, "`haul` for that opponent, were it left alone"]
    odds: Annotated[float, "the chance to win the duel of main cards, or the Card Game against its equilibrium"]
    saved: Annotated[
        float, "the most treasure that it can save with this march, if it is one, and two more known ones / 8"
    ]
    haul: Annotated[float, "the same, plus what it then carries times its chance to exit in two moves"]
    quick_haul: Annotated[float, "`haul`, with one move to exit"]
    slow_haul: Annotated[float, "`haul`, with four"]
    gathered: Annotated[float, "the most treasure that it can have saved or carry after those marches / 8"]
    detour: Annotated[float, "as `haul`, with two moves more to fetch the best treasure first"]
    lure: Annotated[float, "after those marches, lying treasure times the chance to land on it in one move, / 4"]
    contested: Annotated[float, "`found`, if an opponent's known moves can end there too"]
    ambush: Annotated[float, "the most treasure on a soldier that its next known move can catch / 8"]
    chase: Annotated[float, "others' treasure, times the chance that one move from there lands on it, / 4"]
    exposed: Annotated[float, "whether an opponent's known moves can end there before this seat moves again"]
    load_exposed: Annotated[float, "`load` times `exposed`"]
    load_hunted: Annotated[float, "`load` times the chances that each opponent's soldier gets there in one move"]
    load_trapped: Annotated[float, "`load` times the traps that opponents may play before this seat moves again"]
    height: Annotated[float, "the card's rank, from 0 to 1"]
    lowest: Annotated[float, "whether it is the lowest battle card of the set"]
    beats: Annotated[float, "the share of the opponent's battle cards that it beats"]
    mix: Annotated[float, "its share in an equilibrium of this one Card Game, with no thought for later ones"]
    cheapness: Annotated[float, "the share of this seat's other battle cards that are higher"]
    hand_left: Annotated[float, "the equilibrium odds of the hand that is left, defending against a full one"]
    rival_cards: Annotated[float, "1 over the number of the opponent's battle cards"]
    holder: Annotated[float, "of the gate: 1 if this seat holds it, -1 if another does"]
    seals: Annotated[float, "own seals for the gate, up to 2, / 2"]
    holder_seals: Annotated[float, "those of the opponent that holds it or, for a defender, of all others, likewise"]
    pawns_behind: Annotated[float, "the share of the pawns that have yet to reach the gate"]
    own_gates: Annotated[float, "the share of the gates that this seat holds, where a gate is concerned"]
    holder_gates: Annotated[float, "the same for the opponent that holds this one"]
    comes_last: Annotated[float, "for an attack: the chance that this seat then has the chain's last card"]
    rounds_left: Annotated[float, "rounds after this one / 2"]
    then_track: Annotated[float, "the points that its pawn may win in the rollout, less those it may lose, / 8"]
    then_points: Annotated[float, "the points that it gains on the time map in the rollout / 8"]
    then_quick: Annotated[float, "its load after the rollout, times its chance to exit in one move, / 8"]
    then_haul: Annotated[float, "the same in two moves"]
    then_slow: Annotated[float, "the same in four"]
    then_detour: Annotated[float, "as `then_haul`, with two moves more to fetch the best treasure first"]
    then_lure: Annotated[float, "`lure`, after the rollout"]
    then_hunted: Annotated[float, "`then_slow`, times the chances that each opponent gets there in one move"]
    others_then_points: Annotated[float, "the opponents' mean of `then_points`"]
    others_then_track: Annotated[float, "likewise"]
    others_then_quick: Annotated[float, "likewise"]
    others_then_haul: Annotated[float, "likewise"]
    others_then_slow: Annotated[float, "likewise"]
    others_then_detour: Annotated[float, "likewise"]
    others_then_lure: Annotated[float, "likewise"]
    others_then_hunted: Annotated[float, "likewise"]
    then_chase: Annotated[float, "the part of the opponents' `then_hunted` that is this seat's doing"]
    then_lead: Annotated[float, "its lead over the best opponent / 32, with `then_points` and `then_slow` for each"]
    then_rivalry: Annotated[float, "each opponent's `then_points` and `then_slow`, times its lead over their mean / 32"]


Rows = Array[Features]  # one for each legal action
