"""C5: what the choice of an opponent does to the rest of the chain.

That opponent has its duel against the card that is up in place of an average one, and whoever comes last in the chain
has one duel less. A duel that is won counts as one more move after the rollout.
"""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, count_bits, kernel, scratch
from ludarium.games.cetatea.analysis import forecast
from ludarium.games.cetatea.analysis.forecast import Forecast
from ludarium.games.cetatea.analysis.marches import read_map
from ludarium.games.cetatea.encoding.actions import target_of
from ludarium.games.cetatea.features.outcome import Line, Outcome, add_share, describe_outcome, new_line, new_outcome
from ludarium.games.cetatea.features.record import Rows
from ludarium.games.cetatea.features.rollout import Planning, roll_out
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import MAX_PLAYERS, MAX_STEPS, NONE, Box, CetateaPosition


class Duels(Record):
    """By seat: how one duel of that seat changes the outcome."""

    average: Annotated[Array[Outcome], MAX_PLAYERS]
    against_card_up: Annotated[Array[Outcome], MAX_PLAYERS]


new_duels = scratch(Duels)


@kernel
def one_more_move(
    state: CetateaPosition, box: Box, known: Forecast, shared: Planning, end: Line, seat: int, steps: int, out: Outcome
) -> None:
    """The outcome if a seat moves once more after the `end` of the rollout or, with 0 steps, if it does not."""
    extra, line = forecast.new_forecast(), new_line()
    assign(line, end)
    extra.finisher = known.finisher
    for other in range(MAX_PLAYERS):
        extra.pawns[other], extra.certainty[other] = known.pawns[other], known.certainty[other]
    square = forecast.landing_square(box, known, seat, steps)
    if steps and square > box.last_square:
        extra.finisher = seat
    elif steps:
        forecast.add_landing(state, box, state.seat, extra, seat, steps, square)
    roll_out(state, box, extra, shared, line, NONE, out)


@kernel
def weigh_duels(state: CetateaPosition, box: Box, known: Forecast, planning: Planning, end: Line, out: Duels) -> None:
    without, change, losses = new_outcome(), new_outcome(), forecast.possible_losses(state, box)
    one_more_move(state, box, known, planning, end, 0, 0, without)
    for seat in range(box.num_players):
        for steps in range(1, MAX_STEPS + 1):
            if box.step_chance[steps]:
                one_more_move(state, box, known, planning, end, seat, steps, change)
                add_share(box, without, -1.0, change)
                add_share(box, change, box.step_chance[steps] / 2, out.average[seat])
                if holds(losses, steps):
                    add_share(box, change, 1 / count_bits(state.unturned), out.against_card_up[seat])


@kernel
def describe_attacks(
    state: CetateaPosition, box: Box, known: Forecast, planning: Planning, actions: Array[int], out: Rows
) -> None:
    line, duels, before, after = new_line(), new_duels(), new_outcome(), new_outcome()
    read_map(state, box, line.sketch)
    roll_out(state, box, known, planning, line, NONE, before)
    if known.finisher == NOBODY:
        weigh_duels(state, box, known, planning, line, duels)
    for index in range(len(actions)):
        opponent = target_of(state, box, actions[index])
        assign(after, before)
        add_share(box, duels.against_card_up[opponent], 1.0, after)
        for seat in range(box.num_players):
            duels_fewer = forecast.chance_to_be_last(state, box, opponent, seat) + (seat == opponent)
            add_share(box, duels.average[seat], -duels_fewer, after)
        describe_outcome(state, box, known, after, out[index])
        out[index].comes_last = forecast.chance_to_be_last(state, box, opponent, state.seat)
