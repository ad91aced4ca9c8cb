"""The clauses that find secrets without asking `resample`.

A seat's events are all that it saw. So two games in which it saw the same events, with the same seat to decide, are
twins to it, and whatever else differs is a secret. Twins arise where a step is taken with another action, or with one
stream of chance replaced, or is not seen at all. They are then played on side by side, as a secret may show later.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ludarium.conformance.comparing import differing_fields, facts, visible_difference, whole
from ludarium.conformance.sample import Breach, Playthrough, Sample, after, require
from ludarium.core.base import STREAMS
from ludarium.core.chance import undealt
from ludarium.core.events import seen_by
from ludarium.core.game import State, engine_of, positions_of
from ludarium.core.logs import Entry
from ludarium.core.loops import START
from ludarium.core.positions import FIRST

FORKS, SECRET_FORKS = 7, 3  # in each game: among all steps, and for each kind of private event
OTHER_ACTIONS, OTHER_CHANCES = 6, 4
FOLLOWED_FOR = 64  # decisions
UNSEEN_STEPS = 100


class Fork(NamedTuple):
    """The step that led to `playthrough.states[decision]`; for 0, the deal."""

    playthrough: Playthrough
    decision: int

    @property
    def truth(self) -> State:
        return self.playthrough.states[self.decision]

    def _before(self) -> State:
        if self.decision:
            return self.playthrough.states[self.decision - 1].copy()
        box_number = positions_of(self.truth).records[0].box_number
        positions = undealt(engine_of(self.truth.game), self.playthrough.deal).copy(box_number, new_episode=True)
        return State(self.truth.game, positions)

    def with_chance(self, stream: int, counter: int) -> State:
        """The outcome with one stream replaced, for this step only."""
        positions = positions_of(state := self._before())
        positions.records[0].streams[stream].counter = counter
        if self.decision:
            state.step(self.playthrough.actions[self.decision - 1])
        else:
            positions.advance(FIRST, START, FIRST)
        positions.records["streams"] = positions_of(self.truth).records["streams"]
        return state

    def streams_used(self) -> list[int]:
        old, new = (positions_of(state).records["streams"]["counter"][0] for state in (self._before(), self.truth))
        return [stream for stream in range(STREAMS) if old[stream] != new[stream]]

    def by_action(self, sample: Sample) -> list[State]:
        if not self.decision:
            return []
        before = self.playthrough.states[self.decision - 1]
        return [after(before, int(action)) for action in sample.rng.permutation(before.legal_actions())[:OTHER_ACTIONS]]

    def by_chance(self, sample: Sample, stream: int, count: int) -> list[State]:
        return [self.with_chance(stream, int(counter)) for counter in sample.rng.integers(2**63, size=count)]


class Twin(NamedTuple):
    """A state that `seat` cannot tell from the outcome of `fork`."""

    fork: Fork
    seat: int
    state: State


def _seen(state: State, seat: int) -> list[Entry]:
    return seen_by(positions_of(state).log(0), seat)


def _are_twins(one: State, other: State, seat: int) -> bool:
    return one.seat == other.seat and _seen(one, seat) == _seen(other, seat)


def _forks(sample: Sample) -> Iterator[Fork]:
    """The deals, a sample of all steps, and a sample of those with an event that not everyone sees."""
    for playthrough, decision in sample.decisions(FORKS):
        yield Fork(playthrough, decision + 1)
    for playthrough in sample.playthroughs:
        logs, by_kind = [positions_of(state).log(0) for state in playthrough.states], defaultdict(list)
        for decision in range(1, len(logs)):
            new = logs[decision][len(logs[decision - 1]) :]
            by_kind[frozenset(entry[0] for entry in new if entry[2] >= 0)].append(decision)
        yield Fork(playthrough, 0)
        for kinds, decisions in by_kind.items():
            for decision in sample.rng.permutation(decisions)[: SECRET_FORKS if kinds else 0].tolist():
                yield Fork(playthrough, decision)


def _caught_up(sample: Sample, state: State, target: State, seat: int, hint: int) -> State | None:
    """Plays on until the seat has seen what it has in `target`, if a way is found. It tries `hint` first."""
    wanted = _seen(target, seat)
    for _ in range(UNSEEN_STEPS):
        if state.is_over:
            return None
        if _are_twins(state, target, seat):
            return state
        legal = state.legal_actions()
        for action in [hint] * (hint in legal) + sample.rng.permutation(legal)[:OTHER_ACTIONS].tolist():
            if (seen := _seen(moved := after(state, action), seat)) == wanted[: len(seen)]:
                state = moved
                break
        else:
            return None
    return None


def _followed(sample: Sample, twin: Twin) -> Iterator[Twin]:
    """Some of the twins that follow, the last among them. It ends early where their observations differ."""
    (playthrough, start), seat, state = twin
    last = None
    for decision in range(start + 1, min(start + FOLLOWED_FOR + 1, len(playthrough.actions))):
        target = playthrough.states[decision]
        found = _caught_up(sample, state, target, seat, playthrough.actions[decision - 1])
        if found is None or facts(found) == facts(target):
            break
        if last and state.seat == seat and sample.rng.random() < 4 / (decision - start):
            yield last
        state, last = found, Twin(Fork(playthrough, decision), seat, found)
        if (state.observe(seat) != target.observe(seat)).any():
            break
    if last:
        yield last


def find_twins(sample: Sample) -> list[Twin]:
    if "twins" not in sample.found:
        twins = []
        for fork in _forks(sample):
            if (truth := sample.look_at(*fork)).is_over:
                continue
            tries = OTHER_CHANCES * (1 if fork.decision else 8)
            groups = [fork.by_action(sample), *(fork.by_chance(sample, s, tries) for s in fork.streams_used())]
            for others in [*groups, fork.playthrough.states[max(0, fork.decision - 1) : fork.decision]]:
                different = [state for state in others if facts(state) != facts(truth)]
                found = [
                    Twin(fork, s, other) for other in different for s in sample.seats if _are_twins(other, truth, s)
                ]
                if found:
                    twin = found[sample.rng.integers(len(found))]
                    twins += [twin, *_followed(sample, twin)]
        sample.found["twins"] = twins
    return list(sample.found["twins"])


def twins_look_alike(sample: Sample) -> int:
    """Twins give their seat the same observation, text, mask, action features and choice of the heuristic."""
    twins = find_twins(sample)
    for fork, seat, state in twins:
        if difference := visible_difference(sample.look_at(*fork), state, seat):
            raise Breach(
                f"seat {seat} saw the same events in two games, yet can tell them apart by {difference}: either a "
                f"secret shows there, or an event is missing. They differ in {differing_fields(fork.truth, state)}"
            )
    return len(twins)


def determinize_forgets(sample: Sample) -> int:
    """With one seed, twins have the same determinization. With other seeds, it is not always the same."""
    twins, varies = find_twins(sample), False
    for number, (fork, seat, state) in enumerate(twins):
        one, other = sample.look_at(*fork).determinize(seat, number), state.determinize(seat, number)
        if whole(one) != whole(other):
            raise Breach(
                f"seat {seat} saw the same events in two games, yet their determinizations differ in "
                f"{differing_fields(one, other)}: either `resample` keeps a secret, or an event is missing"
            )
        varies = varies or facts(one) != facts(state.determinize(seat, number + 1))
    require(varies or len(twins) < 20, "the game has secrets, but `resample` gives the same whatever its stream")
    return len(twins)


def _told_apart(states: list[State], seat: int) -> tuple[State, State] | None:
    """Two states that the seat determinizes alike, from a group of such in which its events and the truth go together.

    The seat may see something that leaves no trace, as the dice of a duel. Then one truth has several sets of events.
    """
    groups = defaultdict(list)
    for state in states:
        if not state.is_over:
            groups[whole(state.determinize(seat, 0))].append(state)
    for group in groups.values():
        cases = {(facts(state), tuple(_seen(state, seat))): state for state in group}
        if 1 < len(cases) == len({truth for truth, _ in cases}) == len({seen for _, seen in cases}):
            one, other, *_ = cases.values()
            return one, other
    return None


def _confirmed(sample: Sample, fork: Fork, stream: int, seat: int) -> tuple[State, State] | None:
    """As `_told_apart`, on so many draws that a secret which the events do not fix would have shown itself."""
    states = fork.by_chance(sample, stream, 256)
    guesses = [whole(state.determinize(seat, 0)) for state in states]
    group = [
        state for state, guess in zip(states, guesses, strict=True) if guess == max(guesses[:16], key=guesses.count)
    ]
    repeats = len(group) - len({facts(state) for state in group})
    return _told_apart(group, seat) if repeats >= 8 else None


def determinize_remembers(sample: Sample) -> int:
    """What a seat's events tell it, `resample` does not draw again."""
    cases = 0
    for fork in _forks(sample):
        sample.look_at(*fork)
        siblings, streams = fork.by_action(sample), fork.streams_used()
        by_chance = [fork.by_chance(sample, stream, OTHER_CHANCES * (1 if fork.decision else 4)) for stream in streams]
        for seat in sample.seats if not fork.decision else {sample.pick(list(sample.seats)) for _ in range(2)}:
            searches = [partial(_told_apart, siblings, seat)] + [
                partial(_confirmed, sample, fork, stream, seat)
                for stream, states in zip(streams, by_chance, strict=True)
                if _told_apart(states, seat)
            ]
            for search in searches:
                if pair := search():
                    events = [[event.text for event in state.events(seat)] for state in pair]
                    told = next((a for a, b in zip(*events, strict=False) if a != b), max(events, key=len)[-1])
                    raise Breach(
                        f"seat {seat} is told {told!r}, yet `resample` draws {differing_fields(*pair)} again: either "
                        "the event lacks `seen_by`, or `resample` changes what the seat knows"
                    )
            cases += 1
    return cases
