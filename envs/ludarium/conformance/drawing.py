"""The clause on a game's picture."""

from ludarium.conformance.comparing import differing_fields, facts
from ludarium.conformance.sample import Breach, Sample
from ludarium.conformance.twins import Fork, Twin, find_twins

PAIRS = 6  # for each game, as drawing is slow


def pictures(sample: Sample) -> int:
    """A seat's picture and the public one are the same in a twin and in a determinization."""
    from ludarium.render import Picture

    twins = find_twins(sample)
    pairs = [twins[index] for index in sample.rng.permutation(len(twins))[: PAIRS * len(sample.playthroughs)]]
    for playthrough, decision in sample.decisions(1):
        state, seat = playthrough.states[decision], sample.pick(list(sample.seats))
        if facts(guess := state.determinize(seat, decision)) != facts(state):
            pairs.append(Twin(Fork(playthrough, decision), seat, guess))
    for number, (fork, seat, other) in enumerate(pairs):
        state, reader = sample.look_at(*fork), seat if number % 3 else None
        if Picture(state, reader).svg() != Picture(other, reader).svg():
            whose = "the public picture" if reader is None else "its picture"
            raise Breach(f"{whose} shows seat {seat} a secret, which lies in {differing_fields(state, other)}")
    return len(pairs)
