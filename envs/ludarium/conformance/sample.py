"""The games that the clauses are checked on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ludarium.agents.bots import HeuristicAgent
from ludarium.core.game import Game, State, engine_of
from ludarium.core.stream import derive

MOST_DECISIONS = 20_000
ERRATIC = 0.2  # the share of random choices in the heuristic's games


class Breach(Exception):
    """How a clause is broken."""


def require(condition: object, problem: str) -> None:
    """As `assert`, but also under `python -O`."""
    if not condition:
        raise Breach(problem)


@dataclass
class Playthrough:
    """A recorded game. `actions[i]` leads from `states[i]` to the next, and the last state is over."""

    deal: int
    actions: list[int]
    states: list[State]


class Sample:
    """Seeded games: at random and, if there is a heuristic, every other one mostly by it."""

    def __init__(self, game: Game, games: int, seed: int) -> None:
        self.game, self.seats = game, range(game.num_players)
        self.rng = np.random.default_rng(derive(seed, "conformance"))
        self.deals = [derive(seed, "conformance", number) % 10**9 for number in range(games)]
        self.playthroughs: list[Playthrough] = []
        self.found: dict[str, Any] = {}
        """What one clause has worked out for the next."""
        self.where = ""
        """The position that is being checked, for a failure's message."""

    def pick(self, actions: list[int]) -> int:
        return actions[self.rng.integers(len(actions))]

    def look_at(self, playthrough: Playthrough, decision: int) -> State:
        self.where = f" (new_state({playthrough.deal}), after {decision} decisions{_listed(playthrough, decision)})"
        return playthrough.states[decision]

    def play(self) -> None:
        for number, deal in enumerate(self.deals):
            bot = HeuristicAgent(self.game, deal) if engine_of(self.game).definition.bot and number % 2 else None
            playthrough = Playthrough(deal, [], [self.game.new_state(deal, record=True)])
            while not (state := self.look_at(playthrough, len(playthrough.actions))).is_over:
                check_decision(state, len(playthrough.actions))
                action = self.pick(state.legal_actions())
                if bot and self.rng.random() > ERRATIC:
                    choice = int(bot.act(state.view())[0])
                    action = choice if choice in state.legal_actions() else action  # `agents` reports that
                playthrough.actions.append(action)
                playthrough.states.append(after(state, action))
            self.playthroughs.append(playthrough)

    def decisions(self, count: int) -> Iterator[tuple[Playthrough, int]]:
        """About `count` decisions of each game: one of each kind of action, so that none is missed, and random ones."""
        for playthrough in self.playthroughs:
            by_kind: dict[int, list[int]] = {}
            starts = [span.start for span in self.game.action_layout.values()]
            for decision, kind in enumerate(np.searchsorted(starts, playthrough.actions, side="right")):
                by_kind.setdefault(kind, []).append(decision)
            chosen = {self.pick(decisions) for decisions in by_kind.values()}
            chosen.update(self.rng.permutation(len(playthrough.actions))[: max(1, count - len(chosen))].tolist())
            for decision in sorted(chosen):
                self.look_at(playthrough, decision)
                yield playthrough, decision

    def positions(self, count: int) -> Iterator[State]:
        return (playthrough.states[decision] for playthrough, decision in self.decisions(count))


def _listed(playthrough: Playthrough, decision: int) -> str:
    return f": {playthrough.actions[:decision]}" if 0 < decision <= 40 else ""


def check_decision(state: State, number: int) -> None:
    require(0 <= state.seat < state.game.num_players, f"the seat to decide is {state.seat}")
    require(state.legal_actions(), "the deciding seat has no legal action")
    require(number < MOST_DECISIONS, f"the game has not ended after {MOST_DECISIONS:,} decisions")


def after(state: State, action: int) -> State:
    moved = state.copy()
    moved.step(action)
    return moved
