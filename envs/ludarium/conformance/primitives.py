"""The clauses on pools, memory, chance and many boards: each agrees with `State`, and tells a seat no secret."""

import math
from collections import Counter

import numpy as np

from ludarium.adapters.aec import AecEnv
from ludarium.conformance.comparing import differing_fields, facts, visible_difference, whole
from ludarium.conformance.sample import Breach, Sample, after, require
from ludarium.conformance.twins import find_twins
from ludarium.core import chance
from ludarium.core.base import Role
from ludarium.core.batch import Batch
from ludarium.core.events import seen_by
from ludarium.core.game import Game, State, alone, engine_of, positions_of
from ludarium.core.layout import OBSERVATION_BOUND
from ludarium.core.loops import LENGTH
from ludarium.core.positions import FIRST
from ludarium.core.sets import generated

MOST_WAYS = 2_000  # a step with more is not listed here, to save time
THROWS = 400
SURPRISE = 20  # a frequency is wrong if it would be seen less often than e to the minus this
BOARDS = 3


def _batch_of(states: list[State]) -> Batch:
    (batch := Batch(states[0].game, len(states), record=True)).reset(states=states)
    return batch


def _loaded(source: Batch, seed: int | None, *, view: bool = False) -> list[State]:
    pool = Batch(source.game, source.size, record=True)
    step = pool.load(source.view() if view else source, seed=seed)
    copies = [pool.state(row) for row in range(pool.size)]
    for row, state in enumerate(copies):
        positions_of(fresh := state.copy()).refresh()
        require(step.seat[row] == state.seat == fresh.seat, "a loaded row shows another seat than its state")
        require(np.array_equal(step.action_mask[row], fresh.action_mask()), "a loaded row shows another mask")
        require(np.array_equal(step.observation[row], state.observe(state.seat)), "a loaded row is observed wrongly")
    return copies


def pools(sample: Sample) -> int:
    """`Batch.load` copies a batch exactly. Of a view it keeps all that the seat knows, and nothing else."""
    states = list(sample.positions(6))
    batch, sample.where = _batch_of(states), ""
    for state, exact, shaken, guess in zip(
        states, _loaded(batch, None), _loaded(batch, 0), _loaded(batch, 0, view=True), strict=True
    ):
        log = positions_of(state).log(0)
        require(whole(exact) == whole(state) and positions_of(exact).log(0) == log, "an exact copy differs")
        require(facts(shaken) == facts(state) and whole(shaken) != whole(state), "a seed changes more than the dice")
        require(positions_of(guess).log(0) == seen_by(log, state.seat), "a copy from a view has other events")
        difference = visible_difference(state, guess, state.seat)
        require(not difference, f"a copy from a view changes {difference}")
    twins = [twin for twin in find_twins(sample) if twin.seat == twin.state.seat]
    if twins:
        truths, others = _batch_of([twin.fork.truth for twin in twins]), _batch_of([twin.state for twin in twins])
        for twin, one, other in zip(twins, _loaded(truths, 1, view=True), _loaded(others, 1, view=True), strict=True):
            if whole(one) != whole(other):
                sample.look_at(*twin.fork)
                raise Breach(f"the copies from two views that are alike differ in {differing_fields(one, other)}")
    return len(states) + len(twins)


def _decisions_of(state: State, seat: int) -> list[int]:
    logs = positions_of(state).recorded()
    log = logs.entries[0, : logs.heads[0, LENGTH]]
    return list(log["a"][(log["role"] == Role.DECISION) & (log["seat"] == seat)].tolist())


def _memory(state: State, seat: int) -> tuple[int, bytes]:
    return state.information_key(seat), positions_of(state).new_events(FIRST, np.array([seat])).values.tobytes()


def memory(sample: Sample) -> int:
    """A seat's new events add up to all that it saw. Its keys never repeat in a game. Neither tells it more."""
    env, cases = AecEnv(sample.game, events=True), 0
    for playthrough in sample.playthroughs:
        told: list[list[list[int]]] = [[] for _ in sample.seats]
        keys: set[int] = set()
        env.reset(seed=playthrough.deal)
        for decision, action in enumerate(playthrough.actions):
            view = (state := sample.look_at(playthrough, decision)).view()
            news, key = view.new_events().values, state.information_key(state.seat)
            require(np.array_equal(env.last()[-1]["events"], news), "the env's events differ")
            require(view.information_key[0] == key, "a view and its state have different keys")
            require(key not in keys, "two decisions of one game have the same key")
            told[state.seat] += news.tolist()
            keys.add(key)
            env.step(action)
        log = positions_of(sample.look_at(playthrough, len(playthrough.actions))).log(0)
        for seat in sample.seats:
            seen = [[kind, who, *values] for kind, who, _, *values in seen_by(log, seat)]
            news = env.infos[f"player_{seat}"]["events"]
            require(told[seat] + news.tolist() == seen, f"seat {seat}'s new events do not add up to its events")
        cases += len(keys)
    for state in sample.positions(6):
        for seat in sample.seats:
            guess = state.determinize(seat, cases)
            require(_memory(guess, seat) == _memory(state, seat), f"determinizing changes seat {seat}'s key or news")
    for fork, seat, state in find_twins(sample):
        if _decisions_of(truth := sample.look_at(*fork), seat) == _decisions_of(state, seat):
            same = truth.information_key(seat) == state.information_key(seat)
            require(same, f"seat {seat} saw and chose the same in two games, yet has different keys")
    return cases


def _outcome(state: State) -> tuple[object, ...]:
    return facts(state), *(state.information_key(seat) for seat in range(state.game.num_players))


def _surprise(count: int, share: float) -> float:
    """Chernoff's exponent for so many of the throws."""
    parts = ((count, share), (THROWS - count, 1 - share))
    return sum(seen * math.log(seen / THROWS / max(due, 1e-300)) for seen, due in parts if seen)


def _check_listed(listed: list[tuple[float, State]], thrown: Batch) -> None:
    shares = {_outcome(state): share for share, state in listed}
    require(
        abs(sum(shares.values()) - 1) < 1e-9 and len(shares) == len(listed), "the outcomes' chances do not sum to 1"
    )
    positions, seats = positions_of(thrown), range(thrown.game.num_players)
    keys = [positions.information_keys(positions.all, np.full(THROWS, seat)).tolist() for seat in seats]
    counts = Counter(zip((record.tobytes()[chance.CHANCE_ENDS :] for record in positions.records), *keys, strict=True))
    require(counts.keys() <= shares.keys(), "a real throw has an outcome that is not listed; check `discard_throw`")
    for outcome, share in shares.items():
        if _surprise(counts[outcome], share) > SURPRISE:
            raise Breach(f"an outcome has the chance {share:.3g}, yet came {counts[outcome]} times in {THROWS} throws")


def outcomes(sample: Sample) -> int:
    """The outcomes of a deal or a step are those of real throws, with their frequencies; or there are too many."""
    game, cases = sample.game, 1
    thrown = Batch(game, THROWS, seed=0, record=True)
    if chance.is_listable(chance.undealt(engine_of(game)), None, MOST_WAYS):
        thrown.reset(deals=range(THROWS))
        _check_listed(game.starts(), thrown)
    for playthrough, decision in sample.decisions(3):
        state, action, cases = playthrough.states[decision], playthrough.actions[decision], cases + 1
        before = whole(state)
        if chance.is_listable(positions_of(state), np.array([action]), MOST_WAYS):
            listed = state.outcomes(action)
            if len(listed) > 1:
                thrown.load(_batch_of([state]), source_rows=np.zeros(THROWS, int), seed=cases)
                thrown.step(np.full(THROWS, action))
                _check_listed(listed, thrown)
            same = _outcome(after(state, action)) in {_outcome(outcome) for _, outcome in listed}
            require(same, "the real outcome of a step is not listed; check `discard_throw`")
        require(whole(state) == before, "listing outcomes changes the position")
    return cases


def _sets(game: Game) -> list[dict[str, object]]:
    engine = engine_of(game)
    if engine.definition.generator is None:
        return [engine.sets[index % len(engine.sets)].model_dump() for index in range(BOARDS)]
    made = [generated(engine.definition, seed, {}, game.num_players).model_dump() for seed in (*range(BOARDS), 0)]
    require(made.pop() == made[0] != made[1], "the generator does not give one set for each seed")
    usual, own = (Game(engine.name, num_players=game.num_players, components=one) for one in (None, made[0]))
    require(own.layout_hash == usual.layout_hash, "a generated set has another layout than the default components")
    require(own.context_size == usual.context_size, "a generated set's context has another size than the default's")
    return made


def boards(sample: Sample) -> int:
    """Among many sets of components, a game goes as it does with its set alone, and its context is that set's."""
    game, cases = Game(engine_of(sample.game).name, **{**sample.game.options, "components": _sets(sample.game)}), 0
    state = game.new_state(sample.deals[0], record=True)
    single = alone(state).new_state(sample.deals[0], record=True)
    context = single.view().context
    require((abs(context) <= OBSERVATION_BOUND).all(), f"the context is not within {OBSERVATION_BOUND:g} of 0")
    while not (state.is_over or single.is_over):
        if cases % 16 == 0:
            difference = visible_difference(single, state, state.seat)
            require(not difference, f"among other sets of components, a game differs in {difference}")
        action, cases = sample.pick(state.legal_actions()), cases + 1
        state.step(action)
        single.step(action)
    same = (
        state.is_over
        and single.is_over
        and (state.scores, _outcome(state)[1:]) == (single.scores, _outcome(single)[1:])
    )
    require(same, "among other sets of components, a game ends differently")
    return cases
