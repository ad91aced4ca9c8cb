"""The action numbers and the observation, block by block, and the action features."""

from typing import Annotated

from ludarium.authoring import Block, Record
from ludarium.games.cetatea.state import DECISIONS, Box

ROUNDS_SHOWN = 3


def actions(box: Box) -> dict[str, Block]:
    return {
        "attack": Block(box.num_players - 1, "C5: the opponent, from the next seat on"),
        "march": Block(box.num_places, "C7: the position, in rising order"),
        "card": Block(box.battle_cards, "C14: the battle card, from the lowest up"),
        "seal": Block(box.gates, "C7: the gate that a new seal is for, along the track"),
        "retake": Block(1, "C13: spend a seal"),
        "trap": Block(box.num_players, "C15: for one's own die duel; then on each opponent, from the next seat on"),
        "passing": Block(1, "C13, C15: `pass`"),
    }


def observation(box: Box) -> dict[str, Block]:
    players = box.num_players
    return {
        "phase": Block(
            DECISIONS, "one-hot: attack, march, attacker's card, defender's card, seal, retake, trap at a meeting, trap"
        ),
        "rounds_left": Block(ROUNDS_SHOWN + 1, "rounds after this one / 2; then one-hot, from 0 to 2 or more"),
        "turns_left": Block(1, "turns after this one that C9 allows / 60"),
        "to_move": Block(players, "one-hot: who decides"),
        "mover": Block(players, "one-hot: the attacker, or whose soldier marches or whose pawn settles"),
        "rival": Block(players, "one-hot: the defender, the pawn met, or who held the gate that has just fallen"),
        "face_down": Block(players, "face-down main cards / 2"),
        "unturned": Block(box.main_cards, "1 for each main card that is face down, from the lowest up"),
        "card_up": Block(box.main_cards, "one-hot: the attacker's main card, during the chain"),
        "steps": Block(1, "the steps of the march being chosen / 4"),
        "moves": Block((box.main_cards - 1, players), "the moves still to come, in order: steps / 4, under the winner"),
        "pawns": Block((players, 2), "the pawn's square, and the same plus its steps to come, over the last square"),
        "soldiers": Block((players, box.num_places), "one-hot: the soldier's position"),
        "treasures": Block(
            (box.treasures, players + 1), "by position: its value / 16, under its carrier or, last, if it lies there"
        ),
        "carried": Block((players, 2), "treasure carried / 16; that times the chance to reach the exit in two moves"),
        "gates": Block((box.gates, players), "one-hot: the holder"),
        "objectives": Block((box.objectives, players), "one-hot: the holder"),
        "seals": Block((box.gates, players), "seals / 2"),
        "gate_at_stake": Block(box.gates, "one-hot: the gate that is attacked, or that may be retaken"),
        "battle_cards": Block((players, box.battle_cards), "1 for each card not yet shown, from the lowest up"),
        "card_laid": Block(box.battle_cards, "one-hot: this seat's own face-down card"),
        "traps": Block(box.traps, "own traps, along the track"),
        "traps_unseen": Block(box.traps, "traps that another seat holds or that lie aside"),
        "trap_counts": Block(players, "traps held / 4"),
        "traps_passed": Block((players, box.traps), "1 for each unplayed trap on whose square it passed this round"),
        "scores": Block(players, "own score so far / 64; then each other's lead over it / 32"),
    }


class Features(Record):
    """The "known moves" are those of this turn that will be made before the round ends, as `forecast.py` sees it.

    The "sequel" is those moves after the action, if each seat marches for the most treasure: see `sequel.py`.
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
    then_track: Annotated[float, "the points that its pawn may win in the sequel, less those it may lose, / 8"]
    then_points: Annotated[float, "the points that it gains on the time map in the sequel / 8"]
    then_quick: Annotated[float, "its load after the sequel, times its chance to exit in one move, / 8"]
    then_haul: Annotated[float, "the same in two moves"]
    then_slow: Annotated[float, "the same in four"]
    then_detour: Annotated[float, "as `then_haul`, with two moves more to fetch the best treasure first"]
    then_lure: Annotated[float, "`lure`, after the sequel"]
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
