"""`Game.starts` and `State.outcomes`, against chances that are worked out by hand."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

import ludarium
from auction import rules
from contract.test_planted_faults import planted
from ludarium.authoring import below, discard_throw, draw, uniform
from ludarium.core import loops

THREE_DICE = ludarium.game("alea").components | {"dice": 3}


def chances_of(outcomes, read):
    chances = Counter()
    for share, state in outcomes:
        chances[read(state)] += share
    return chances


def last(state, kind):
    return [event for event in state.events() if event.kind == kind][-1]


def before(name, kind):
    """A state, and an action that leads to an event of this kind."""
    game = ludarium.game(name, components=THREE_DICE if name == "alea" else None)
    state, rng = game.new_state(0, record=True), np.random.default_rng(0)
    while True:
        earlier, action = state.copy(), int(rng.choice(state.legal_actions()))
        state.step(action)
        if kind in [event.kind for event in state.events(earlier.seat)[len(earlier.events(earlier.seat)) :]]:
            return earlier, action


def test_every_deal_of_the_auction_is_as_likely():
    starts = ludarium.game("auction:DEFINITION", num_players=2).starts()
    dealt = chances_of(starts, lambda state: tuple(e.values[0] for seat in (0, 1) for e in state.events(seat)))
    assert len(starts) == len(dealt) == 6**3 and list(dealt.values()) == pytest.approx([6**-3] * 6**3)


def test_dice_that_differ_only_in_order_are_one_outcome():
    state = ludarium.game("alea", components=THREE_DICE).new_state(0, record=True)
    rolls = chances_of(state.outcomes(state.legal_actions()[0]), lambda after: last(after, "roll").values[0])
    ways = Counter(sum(16**face for face in dice) for dice in itertools.product(range(6), repeat=3))
    assert rolls == pytest.approx({roll: count / 216 for roll, count in ways.items()})


def test_a_tied_roll_off_is_no_outcome():
    state, action = before("aleph", "roll_off")
    assert chances_of(outcomes := state.outcomes(action), lambda after: last(after, "aleph").seat) == pytest.approx(
        {0: 0.5, 1: 0.5}
    )
    assert len(outcomes) == 2


def test_a_real_game_with_a_tie_stays_among_the_outcomes():
    state, action = before("aleph", "roll_off")
    keys, tied = {after.information_key(0) for _, after in state.outcomes(action)}, 0
    for seed in range(60):
        (real := state.copy(seed)).step(action)
        tied += [event.kind for event in real.events()].count("roll_off") > 1
        assert real.information_key(0) in keys
    assert tied


@pytest.mark.parametrize(("name", "kind"), [("aleph", "rolls"), ("cetatea", "die_duel"), ("alea", "fortuna_drawn")])
def test_the_chances_are_the_frequencies_of_real_throws(name, kind):
    state, action = before(name, kind)
    shares = chances_of(state.outcomes(action), lambda after: after.observe(state.seat).tobytes())
    (source := ludarium.batch(state.game, 1)).reset(states=[state])
    pool = ludarium.batch(state.game, throws := 20_000)
    pool.load(source, source_rows=[0] * throws, seed=0)
    pool.step([action] * throws)
    counts = Counter(row.tobytes() for row in pool.observe(state.seat))
    assert len(shares) > 1 and counts.keys() <= shares.keys()
    chi_squared = sum((counts[seen] - throws * share) ** 2 / (throws * share) for seen, share in shares.items())
    assert chi_squared < len(shares) + 5 * math.sqrt(2 * len(shares))


def test_outcomes_leave_their_state_alone_and_can_be_played_on():
    state, action = before("cetatea", "die_duel")
    key = state.information_key(0)
    _, after = state.outcomes(state.action_name(action))[0]
    assert state.information_key(0) == key and after.events(0)[: len(state.events(0))] == state.events(0)
    while not after.is_over:
        after.step(after.legal_actions()[0])
    with pytest.raises(ValueError, match="the game is over"):
        after.outcomes(0)
    with pytest.raises(ValueError, match="illegal"):
        state.outcomes(int(state.action_mask().argmin()))


def test_too_many_outcomes_are_refused():
    game = ludarium.game("alea")
    state = game.new_state(0)
    for listing in (game.starts, lambda: state.outcomes(state.legal_actions()[0])):
        with pytest.raises(ValueError, match=r"too many outcomes to list: .* 100,000 ways"):
            listing()


def prizes_of(throw, monkeypatch):
    """The auction, with another way to find the first prize."""

    def start(state, box):
        state.prize = throw(state, state.streams[0])

    monkeypatch.setattr(loops, "entry", lambda function, *_, **__: function)
    return chances_of(ludarium.Game(planted(start=start)).starts(), lambda state: state._positions.records[0].prize)


def test_a_discarded_throws_weight_goes_to_that_throws_other_results(monkeypatch):
    def throw(state, stream):
        if below(stream, 2):
            return 6
        while (first := below(stream, 3)) == 0 and below(stream, 2):
            discard_throw(state, stream, 2, 0)
        while not (second := below(stream, 3 if first == 2 else 2)):
            discard_throw(state, stream, 1, 0)
        return first + second

    assert prizes_of(throw, monkeypatch) == pytest.approx({6: 0.5, 1: 0.1, 2: 0.2, 3: 0.1, 4: 0.1})


def test_a_draw_is_weighted_by_what_remains(monkeypatch):
    def throw(_state, stream):
        deck = np.array([0, 3, 0, 1])
        return draw(stream, deck) + draw(stream, deck)

    assert prizes_of(throw, monkeypatch) == pytest.approx({2: 0.5, 4: 0.5})


def unmarked(_state, stream):
    while not (face := below(stream, 6)):
        pass
    return face


@pytest.mark.parametrize("throw", [unmarked, lambda _state, stream: 1 + int(uniform(stream) * rules.FACES)])
def test_endless_chance_is_refused_with_its_cause(throw, monkeypatch):
    with pytest.raises(ValueError, match=r"real number, or more than 64 times.*discard_throw"):
        prizes_of(throw, monkeypatch)
