"""The clauses that take the game's `resample` at its word on what is secret. `twins.py` does not."""

from ludarium.conformance.comparing import differing_fields, facts, visible_difference, whole
from ludarium.conformance.sample import Breach, Sample, check_decision, require
from ludarium.core.game import positions_of


def secrets_stay_hidden(sample: Sample) -> int:
    """Determinizing for a seat changes nothing that it is given, nor the heuristic's choice."""
    cases = 0
    for state in sample.positions(16):
        for seat in {state.seat, sample.pick(list(sample.seats))}:
            guess = state.determinize(seat, cases)
            if difference := visible_difference(state, guess, seat):
                raise Breach(
                    f"determinizing for seat {seat} changes {difference}: either a secret shows there, or `resample` "
                    f"changes what the seat knows. It changed {differing_fields(state, guess)}"
                )
            cases += 1
    return cases


def determinize_is_playable(sample: Sample) -> int:
    """A determinization can be played to its end. That of a finished game has its result."""
    cases = 0
    for playthrough in sample.playthroughs:
        end = sample.look_at(playthrough, len(playthrough.actions))
        guess = end.determinize(0, 0)
        require((guess.scores, guess.winners) == (end.scores, end.winners), "determinizing changes a game's result")
    for state in sample.positions(1):
        guess = state.determinize(sample.pick(list(sample.seats)), cases)
        positions_of(guess).logs, decisions = None, 0
        while not guess.is_over:
            check_decision(guess, decisions := decisions + 1)
            guess.step(sample.pick(guess.legal_actions()))
        for seat in sample.seats:
            parts, score = guess.breakdown(seat), guess.scores[seat]
            require(sum(parts.values()) == score, f"from a determinization, {score} points break down as {parts}")
        cases += 1
    return cases


def determinize_is_seeded(sample: Sample) -> int:
    """With one seed, a determinization is the same from any other, and whatever the future dice were."""
    cases = 0
    for state in sample.positions(30):
        before = facts(state)
        for seat in sample.seats:
            guess = state.determinize(seat, cases)
            for start, how in ((state.determinize(seat, cases + 1), "another one"), (state.copy(cases), "other dice")):
                if whole(again := start.determinize(seat, cases)) != whole(guess):
                    fields = differing_fields(again, guess)
                    raise Breach(f"seat {seat}'s determinization differs in {fields} when it starts from {how}")
            cases += 1
        require(facts(state) == before, "determinizing changes the original")
    return cases
