"""The action numbers and the observation, block by block."""

from ludarium.authoring import Block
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
