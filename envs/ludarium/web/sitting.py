"""A person at a table of agents, for the page and the terminal alike."""

import os
from collections.abc import Iterator

from ludarium.agents.lookup import agent, split_label
from ludarium.agents.seating import decide
from ludarium.core.game import Game, engine_of
from ludarium.core.stream import checked_seed, derive
from ludarium.render import Replay


class OpponentError(ValueError):
    """Its message keeps the opponent's secrets. What the agent itself raised is its cause."""


class Sitting:
    """Game after game, with the person in one seat and the named agent in all the others."""

    def __init__(
        self,
        game: Game,
        against: str | os.PathLike[str] = "heuristic",
        *,
        seat: int = 0,
        seed: int | None = None,
        greedy: bool = False,
        trust: bool = False,
    ) -> None:
        self.game = game
        self.seat = engine_of(game).checked_seat(seat)
        self.against = against
        self.label = split_label(against)[0]
        self.loading = {"greedy": greedy, "trust": trust}
        self._seed = checked_seed(seed)
        self._games = 0
        self.opponent = agent(against, game, derive(self._seed, "opponent"), **self.loading)
        self.turn = 0
        """Rises with each deal and each of the person's decisions, and with nothing that the others do."""
        self.deal()

    def deal(self) -> None:
        """The first game is that of `new_state(seed)`."""
        self._deal = derive(self._seed, "sitting", self._games) if self._games else self._seed
        self.state = self.game.new_state(self._deal, record=True)
        self._actions: list[int] = []
        self._games += 1
        self.turn += 1

    @property
    def is_asked(self) -> bool:
        return self.state.seat == self.seat

    def play(self, action: int) -> None:
        """The person's decision."""
        if not self.is_asked:
            raise ValueError("the game is over" if self.state.is_over else "it is not your turn")
        self.state.step(action)
        self._actions.append(action)
        self.turn += 1

    def others(self) -> Iterator[None]:
        """Lets the others play up to the person's next decision. It pauses only after steps that the person sees."""
        state = self.state
        while not (state.is_over or self.is_asked):
            seen = len(state.events(self.seat))
            try:
                action = int(decide(state.view(), [self.opponent])[0])
            except Exception as error:
                raise OpponentError(f"the agent {self.label} failed, or chose an illegal action") from error
            state.step(action)
            self._actions.append(action)
            if len(state.events(self.seat)) > seen:
                yield

    def replay(self) -> Replay:
        """With every seat's secrets, so the person gets it only at the end."""
        players = ["person" if seat == self.seat else self.label for seat in range(self.game.num_players)]
        return Replay(self.game, self._deal, self._actions, players)
