"""A person at a table of agents, for the page and the terminal alike."""

import os
from collections.abc import Iterator

from ludarium.agents.lookup import agent, split_label
from ludarium.agents.seating import AnswerError, decide
from ludarium.core.events import seen_by
from ludarium.core.game import Game, engine_of, positions_of
from ludarium.core.stream import checked_seed, derive
from ludarium.render import Replay
from ludarium.web.keeping import Keeper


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
        keeper: Keeper | None = None,
    ) -> None:
        self.game = game
        self.seat = engine_of(game).checked_seat(seat)
        self.against = against
        self.label = split_label(against)[0]
        self.loading = {"greedy": greedy, "trust": trust}
        self.keeper = keeper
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
        self.since = 0
        """How many events the person had seen at their last decision."""
        self.forced: set[int] = set()
        """The numbers of the events that tell of the moves that were made for them."""
        self._has_decided = False
        self._games += 1
        self.turn += 1

    @property
    def is_asked(self) -> bool:
        return self.state.seat == self.seat

    def _seen(self) -> int:
        return len(seen_by(positions_of(self.state).log(0), self.seat))

    def _step(self, action: int) -> None:
        self.state.step(action)
        self._actions.append(action)

    def _keep(self) -> None:
        if self.keeper and self._has_decided:
            self.keeper.keep(self.replay())

    def play(self, *actions: int) -> None:
        """The person's decision, or a run of them that they made as one."""
        seen = self._seen()
        for action in actions:
            if not self.is_asked:
                raise ValueError("the game is over" if self.state.is_over else "it is not your turn")
            self._step(action)
            self.since, self._has_decided = seen, True
            self.turn += 1
        self._keep()

    def _opponents_move(self) -> int:
        try:
            return int(decide(self.state.view(), [self.opponent])[0])
        except AnswerError as error:
            raise OpponentError(f"the agent {self.label} {error.problem}") from error
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise OpponentError(f"the agent {self.label} failed with {type(error).__name__}") from error

    def others(self, *, forced: bool = False) -> Iterator[None]:
        """Lets the others play up to the person's next decision. It pauses only after steps that the person sees.

        With `forced`, a decision of the person's that has one choice is played too. No other seat can tell.
        """
        state, steps = self.state, len(self._actions)
        try:
            while not state.is_over:
                seen = self._seen()
                if not self.is_asked:
                    self._step(self._opponents_move())
                elif forced and len(legal := state.legal_actions()) == 1:
                    self._step(*legal)
                    if self._seen() > seen:
                        self.forced.add(seen)
                else:
                    break
                if self._seen() > seen:
                    yield
        finally:
            if len(self._actions) > steps:
                self._keep()

    def replay(self) -> Replay:
        """With every seat's secrets, so the person gets it only at the end."""
        players = ["person" if seat == self.seat else self.label for seat in range(self.game.num_players)]
        return Replay(self.game, self._deal, self._actions, players)
