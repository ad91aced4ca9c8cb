"""The clauses on one `State`. Each returns the number of cases that it checked."""

import copy
import pickle
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.bots import frozen_constants
from ludarium.agents.lookup import agent
from ludarium.conformance.comparing import differing_fields, whole
from ludarium.conformance.sample import Breach, Sample, after, check_decision, require
from ludarium.core.batch import Batch
from ludarium.core.engine import REWARDS
from ludarium.core.game import Game, State, View, engine_of, positions_of, selection_of
from ludarium.core.layout import OBSERVATION_BOUND
from ludarium.core.positions import Positions


def decisions(sample: Sample) -> int:
    """Every decision has a seat and a legal action, and every game ends."""
    sample.play()
    return sum(len(playthrough.actions) for playthrough in sample.playthroughs)


def _require_refused(state: State, action: Any) -> None:
    before = whole(state), state.legal_actions()
    try:
        state.step(action)
    except ValueError:
        require((whole(state), state.legal_actions()) == before, f"refusing action {action!r} changed the state")
    else:
        raise Breach(f"action {action!r} was accepted, though the mask does not offer it")


def masks(sample: Sample) -> int:
    """`step` accepts exactly what the mask offers, and only the deciding seat has a mask."""
    cases = 0
    for state in sample.positions(12):
        for seat in sample.seats:
            require(state.action_mask(seat).any() == (seat == state.seat), f"seat {seat} has the wrong mask")
        positions_of(listed := state.copy()).refresh()
        require(whole(listed) == whole(state), "listing the legal actions changes the position")
        for action in state.legal_actions():
            if not (moved := after(state, action)).is_over:
                check_decision(moved, 0)
            cases += 1
        masked = sample.rng.permutation(np.flatnonzero(~state.action_mask()))[:2].tolist()
        for illegal in (*masked, (-1, state.game.num_actions, 1.5, None)[cases % 4]):
            _require_refused(state.copy(), illegal)
    for playthrough in sample.playthroughs:
        end = sample.look_at(playthrough, len(playthrough.actions))
        require(not end.legal_actions(), "a finished game has legal actions")
        _require_refused(end.copy(), 0)
    return cases


def names(sample: Sample) -> int:
    """Legal actions have distinct names, every action has one, and so do the events."""
    cases = 0
    for state in sample.positions(30):
        legal = [state.action_name(action) for action in state.legal_actions()]
        require(len(set(legal)) == len(legal), f"legal actions share a name: {legal}")
        cases += 1
    for playthrough in sample.playthroughs:
        for decision in (0, len(playthrough.actions) // 2, len(playthrough.actions)):
            state = sample.look_at(playthrough, decision)
            for action in range(sample.game.num_actions):
                name = state.action_name(action)
                require(isinstance(name, str) and name, f"action {action} has no name")
        for seat in sample.seats:
            for event in state.events(seat):
                require(isinstance(event.text, str) and event.text, f"the event {event.kind} has no text")
                require(event.seat is None or event.seat in sample.seats, f"{event} concerns no seat of this game")
    return cases


def _behind(view: View) -> bytes:
    with selection_of(view) as positions:
        return positions.records.tobytes()


def observations(sample: Sample) -> int:
    """Observations and action features are finite and within their space. Reading them changes nothing."""
    cases = 0
    for playthrough in sample.playthroughs:
        for decision in range(len(playthrough.states)):
            before = whole(state := sample.look_at(playthrough, decision))
            view = state.view()
            for what, values in (
                ("an observation", np.stack([state.observe(seat) for seat in sample.seats])),
                ("an action feature", view.action_features().features),
            ):
                require((abs(values) <= OBSERVATION_BOUND).all(), f"{what} is not within {OBSERVATION_BOUND:g} of 0")
            require(whole(state) == before, "observing changes the position")
            require(_behind(view) == before, "working out action features changes the position")
            cases += 1
        require(all(state.describe(seat) for seat in (None, *sample.seats)), "the end has no text")
    return cases


def _paid(game: Game, end: State) -> NDArray[np.float32]:
    positions = Positions.vacant(engine_of(game), 1)
    positions.put(positions.all, positions_of(end), positions.all)
    rewards: NDArray[np.float32] = positions.results(positions.all)[2][0]
    return rewards


def results(sample: Sample) -> int:
    """Each kind of reward follows from the result and sums to zero, and a breakdown sums to its score."""
    game, players = sample.game, sample.game.num_players
    by_reward = {reward: Game(engine_of(game).name, **{**game.options, "reward": reward}) for reward in REWARDS}
    for playthrough in sample.playthroughs:
        end = sample.look_at(playthrough, len(playthrough.actions))
        scores, won = np.array(end.scores), np.isin(sample.seats, end.winners)
        require(won.any(), "nobody has won")
        for seat in sample.seats:
            parts = end.breakdown(seat)
            require(sum(parts.values()) == scores[seat], f"seat {seat} scores {scores[seat]}, but by parts {parts}")
        paid = {reward: _paid(paying, end) for reward, paying in by_reward.items()}
        margins = (scores - (scores.sum() - scores) / (players - 1)) / engine_of(game).definition.margin_scale
        for reward, right in (
            ("win", np.allclose(paid["win"], (won / won.sum() * players - 1) / (players - 1), atol=1e-6)),
            ("rank", np.array_equal(paid["rank"] == paid["rank"].max(), won)),
            ("margin", np.allclose(paid["margin"], margins, atol=1e-6)),
        ):
            zero_sum = abs(paid[reward].sum()) <= 1e-5 * max(1, abs(paid[reward]).max())
            require(right and zero_sum, f"{reward} pays {paid[reward]} for scores {scores} and winners {end.winners}")
    return len(sample.playthroughs)


def seeds(sample: Sample) -> int:
    """A seed and the actions fix a game, whether or not it is recorded."""
    for playthrough in sample.playthroughs:
        state = sample.game.new_state(playthrough.deal)
        for decision, action in enumerate([*playthrough.actions, None]):
            recorded = sample.look_at(playthrough, decision)
            if whole(state) != whole(recorded):
                raise Breach(
                    f"played again without record=True, the game differs in {differing_fields(state, recorded)}"
                )
            if action is not None:
                state.step(action)
    return len(sample.playthroughs)


def copies(sample: Sample) -> int:
    """A copy, a deep copy and a pickle go on as the original does, and leave it alone."""
    playthrough = sample.playthroughs[0]
    middle, end = len(playthrough.actions) // 2, playthrough.states[-1]
    before = whole(state := sample.look_at(playthrough, middle))
    made = {"copy": state.copy(), "deepcopy": copy.deepcopy(state), "pickle": pickle.loads(pickle.dumps(state))}
    for how, twin in made.items():
        for action in playthrough.actions[middle:]:
            twin.step(action)
        same_events = positions_of(twin).log(0) == positions_of(end).log(0)
        require(whole(twin) == whole(end) and same_events, f"a {how} ends differently")
        require(whole(state) == before, f"playing a {how} changes the original")
    return len(made)


def agents(sample: Sample) -> int:
    """`random` and `heuristic` choose legal actions, the same for one seed, and leave the position alone."""
    cases = 0
    for name in ("random", "heuristic") if engine_of(sample.game).definition.bot else ("random",):
        one, other = (agent(name, sample.game, seed=0) for _ in range(2))
        for state in sample.positions(50):
            action = one.act(view := state.view()).item()
            require(action in state.legal_actions(), f"{name} chooses the illegal action {action}")
            require(_behind(view) == whole(state), f"{name} changes the position")
            require(other.act(state.view()).item() == action, f"{name} chooses differently with the same seed")
            cases += 1
    if (bot := engine_of(sample.game).definition.bot) and bot.draws:
        _check_draws(sample)
    return cases


def _check_draws(sample: Sample) -> None:
    states = list(sample.positions(100))
    (batch := Batch(sample.game, len(states))).reset(states=states)
    positions, sample.where = positions_of(batch), ""
    choose = partial(positions.heuristic_actions, positions.all, frozen_constants(sample.game), None, 0)
    same = np.array_equal(choose(), choose(as_threads=True))
    require(same, "`Bot.draws` is not how many numbers `choose` takes, so threads would change the heuristic's choices")
