"""What the choice of an opponent does to the rest of the chain, for the action features.

That opponent has its duel against the card that is up in place of an average one, and whoever comes last in the chain
has one duel less. A duel counts as one more move after the sequel.
"""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, kernel, scratch
from ludarium.games.cetatea.forecast import Forecast, add_landing, chance_to_be_last, landing_square
from ludarium.games.cetatea.hands import holds, size_of
from ludarium.games.cetatea.sequel import Ending, Fights, Scene, new_ending, new_scene, play_on
from ludarium.games.cetatea.state import MAX_PLAYERS, MAX_STEPS, NONE, Box, Table


class Duels(Record):
    """By seat: how one duel of that seat changes the ending."""

    usual: Annotated[Array[Ending], MAX_PLAYERS]
    now: Annotated[Array[Ending], MAX_PLAYERS]  # against the card that is up


new_duels, new_forecast = scratch(Duels), scratch(Forecast)


@kernel
def add_share(box: Box, ending: Ending, share: float, out: Ending) -> None:
    for seat in range(box.num_players):
        lot, total = ending.seats[seat], out.seats[seat]
        total.points += share * lot.points
        total.quick += share * lot.quick
        total.haul += share * lot.haul
        total.slow += share * lot.slow
        total.detour += share * lot.detour
        total.lure += share * lot.lure
        total.hunted += share * lot.hunted
        total.chase += share * lot.chase
        total.track += share * lot.track


@kernel
def one_more_move(
    state: Table, box: Box, forecast: Forecast, fights: Fights, last: Scene, seat: int, steps: int, out: Ending
) -> None:
    """The ending if a seat moves once more after the `last` scene, or with 0 steps if it does not."""
    extra, scene, square = new_forecast(), new_scene(), landing_square(box, forecast, seat, steps)
    assign(extra, forecast)
    assign(scene, last)
    extra.count, scene.moves_made, scene.chance = 0, 0, 1
    if steps and square > box.last_square:
        extra.finisher = seat
    elif steps:
        extra.landings[0].trap = 0
        add_landing(state, box, state.seat, extra, seat, steps, square)
    play_on(state, box, extra, fights, scene, NONE, out)


@kernel
def weigh_duels(state: Table, box: Box, forecast: Forecast, fights: Fights, last: Scene, duels: Duels) -> None:
    if forecast.finisher != NOBODY:
        return
    stay, change = new_ending(), new_ending()
    one_more_move(state, box, forecast, fights, last, 0, 0, stay)
    for seat in range(box.num_players):
        for steps in range(1, MAX_STEPS + 1):
            if box.step_chance[steps]:
                one_more_move(state, box, forecast, fights, last, seat, steps, change)
                add_share(box, stay, -1.0, change)
                add_share(box, change, box.step_chance[steps] / 2, duels.usual[seat])
                for card in range(state.card_up, box.main_cards):
                    if holds(state.unturned, card) and box.main_value[card] - box.main_value[state.card_up] == steps:
                        add_share(box, change, 1 / size_of(state.unturned), duels.now[seat])


@kernel
def add_attack(state: Table, box: Box, duels: Duels, opponent: int, ending: Ending) -> None:
    add_share(box, duels.now[opponent], 1.0, ending)
    for seat in range(box.num_players):
        add_share(box, duels.usual[seat], -chance_to_be_last(state, box, opponent, seat) - (seat == opponent), ending)
