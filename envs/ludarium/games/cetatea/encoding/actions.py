"""The action numbers, block by block, and the rule that each one calls."""

from ludarium.authoring import NOBODY, Array, Block, kernel, natural, seat_after
from ludarium.games.cetatea.rules import chain, conflicts, time_map, turns
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import Box, CetateaPosition, Phase


def blocks(box: Box) -> dict[str, Block]:
    return {
        "attack": Block(box.num_players - 1, "C5: the opponent, from the next seat on"),
        "march": Block(box.num_places, "C7: the position, in rising order"),
        "card": Block(box.battle_cards, "C14: the battle card, from the lowest up"),
        "seal": Block(box.gates, "C7: the gate that a new seal is for, along the track"),
        "retake": Block(1, "C13: spend a seal"),
        "trap": Block(box.num_players, "C15: for one's own die duel; then on each opponent, from the next seat on"),
        "passing": Block(1, "C13, C15: `pass`"),
    }


@kernel
def target_of(state: CetateaPosition, box: Box, action: int) -> int:
    """The opponent whom an attack is made on, or a trap is played against."""
    if state.phase == Phase.ATTACK:
        return seat_after(box, state.seat, action - box.actions.attack.start + 1)
    return state.rival if state.rival != NOBODY else seat_after(box, state.seat, action - box.actions.trap.start)


@kernel
def legal(state: CetateaPosition, box: Box, mask: Array[bool]) -> None:
    actions, player = box.actions, state.players[state.seat]
    match state.phase:
        case Phase.MARCH:
            ends = time_map.march_ends(state, box)
            for place in range(box.num_places):
                mask[natural(actions.march.start) + place] = holds(ends, place)
        case Phase.ATTACK:
            for action in range(actions.attack.start, actions.attack.start + box.num_players - 1):
                mask[action] = chain.may_attack(state, box, target_of(state, box, action))
        case Phase.LAY | Phase.ANSWER:
            for card in range(box.battle_cards):
                mask[natural(actions.card.start) + card] = holds(player.battle_cards, card)
        case Phase.SEAL:
            for gate in range(box.gates):
                mask[actions.seal.start + gate] = True
        case Phase.RETAKE:
            mask[actions.passing.start] = mask[actions.retake.start] = True
        case Phase.MEETING_TRAP:
            mask[actions.passing.start] = True
            mask[actions.trap.start] = holds(player.traps, conflicts.trap_here(state, box))
        case Phase.TRAP:
            mask[actions.passing.start] = True
            for place in range(1, box.num_players):
                mask[actions.trap.start + place] = holds(player.traps, conflicts.trap_here(state, box))


@kernel
def apply(state: CetateaPosition, box: Box, action: int) -> None:
    actions = box.actions
    match state.phase:
        case Phase.MARCH:
            state.phase = time_map.march(state, box, action - actions.march.start)
        case Phase.ATTACK:
            state.phase = chain.attack(state, box, target_of(state, box, action))
        case Phase.LAY:
            state.phase = conflicts.lay(state, box, action - actions.card.start)
        case Phase.ANSWER:
            state.phase = conflicts.answer(state, box, action - actions.card.start)
        case Phase.SEAL:
            conflicts.gain_seal(state, box, state.seat, action - actions.seal.start)
            state.phase = Phase.SETTLE
        case Phase.RETAKE if action == actions.retake.start:
            state.phase = conflicts.retake(state, box)
        case Phase.RETAKE:
            state.phase = conflicts.keep_seal(state, box)
        case Phase.MEETING_TRAP | Phase.TRAP if action == actions.passing.start:
            state.phase = conflicts.keep_trap(state, box)
        case Phase.MEETING_TRAP | Phase.TRAP:
            state.phase = conflicts.play_trap(state, box, target_of(state, box, action))
    turns.proceed(state, box)
