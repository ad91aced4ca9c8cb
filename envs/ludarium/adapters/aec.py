"""The PettingZoo AEC environment, for every game."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from ludarium.adapters.dealing import Dealer
from ludarium.adapters.features import (
    blank_action_features,
    dense_action_features,
    feature_space,
    optional_spaces,
    split_by_row,
)
from ludarium.adapters.options import OPTIONS_OF_AEC, warn_of_unused
from ludarium.adapters.rendering import RENDER_FPS, RENDER_MODES, Frame, checked_render_mode, close_window, render
from ludarium.core.checks import whole_number
from ludarium.core.game import Game, State, as_game, positions_of
from ludarium.core.positions import FIRST
from ludarium.core.wording import unknown

Observation = dict[str, NDArray[Any]]


class AecEnv(Dealer, AECEnv[str, Observation, Any]):  # type: ignore[misc]
    """One game at a time, with agents `player_0`, `player_1`, ... Make one with `ludarium.env`.

    The order of calls is checked here: PettingZoo's wrapper for that would triple the cost of a step.
    """

    def __init__(
        self,
        game: str | Game,
        *,
        render_mode: str | None = None,
        max_cycles: int | None = None,
        action_features: bool = False,
        context: bool = False,
        events: bool = False,
        **options: Any,
    ) -> None:
        """With `max_cycles`, a game is truncated after `max_cycles * num_players` decisions, whoever makes them.

        With `action_features`, observations have an entry of that name: [actions, features], zero where illegal.
        With `context`, they have one for the set of components in play. With `events`, an agent's `info["events"]` is
        what it saw since its last decision, as the values of `View.new_events`.
        """
        super().__init__(game := as_game(game, options))
        self.render_mode = checked_render_mode(render_mode)
        self.max_cycles = None if max_cycles is None else whole_number("max_cycles", max_cycles, 1)
        self._with_features, self._with_context, self._with_events = action_features, context, events
        self.metadata = {
            "name": game.id.replace("-", "_"),
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players)]
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(game.num_actions) for agent in self.possible_agents}
        self.state_space = feature_space(game.num_players * game.observation_size)
        self.agents: list[str] = []
        self._seat_of = {agent: seat for seat, agent in enumerate(self.possible_agents)}

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        added = optional_spaces(self.game, self._with_features, self._with_context)
        return spaces.Dict({"observation": feature_space(self.game.observation_size), "action_mask": mask, **added})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals `game.new_state(seed)` or, with no seed, the next game that follows from the last seed."""
        warn_of_unused(options, "ludarium.env", OPTIONS_OF_AEC)
        state = self._deal_next(seed, record=self._with_events)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = self._new_infos(state)
        self._skip_agent_selection = None
        self.agent_selection = self.possible_agents[state.seat]
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """Plays the selected agent's action. An illegal one raises `ValueError` and changes nothing."""
        state = self._started("step")
        if not self.agents:
            raise ValueError("the game is over and every agent has left; call env.reset()")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._play(state, action)
        if self.render_mode == "human":
            self.render()
        if self._with_events:
            self.infos = self._new_infos(state)
        if state.is_over:
            self.rewards = dict(zip(self.agents, state.rewards, strict=True))
            self._cumulative_rewards = dict(self.rewards)
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[state.seat]
            if self.max_cycles is None or len(self._actions) < self.max_cycles * self.game.num_players:
                return
            self.truncations = dict.fromkeys(self.agents, True)
        scores = positions_of(state).results(FIRST)[0][0].tolist()
        self.infos = {
            name: self.infos[name] | {"score": score} for name, score in zip(self.agents, scores, strict=True)
        }

    def _new_infos(self, state: State) -> dict[str, dict[str, Any]]:
        if not self._with_events:
            return {agent: {} for agent in self.agents}
        seats = np.arange(self.game.num_players)
        with (positions := positions_of(state)).lock:
            told = split_by_row(positions.new_events(np.zeros_like(seats), seats), len(seats))
        return {agent: {"events": events} for agent, events in zip(self.agents, told, strict=True)}

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if self._state is None:
            EnvLogger.error_agent_iter_before_reset()
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._started("last")
        return super().last(observe)

    def _seat(self, agent: str) -> int:
        if agent not in self._seat_of:
            raise ValueError(unknown("agent", agent, self.possible_agents))
        return self._seat_of[agent]

    def observe(self, agent: str) -> Observation:
        """What this agent knows, in new arrays. Its mask is empty unless it is to move."""
        state, seat = self._started("observe"), self._seat(agent)
        observation: Observation = {
            "observation": state.observe(seat),
            "action_mask": state.action_mask(seat).view(np.int8),
        }
        if self._with_features:
            observation["action_features"] = (
                dense_action_features(self.game, state.view())[0]
                if seat == state.seat
                else blank_action_features(self.game)
            )
        if self._with_context:
            observation["context"] = positions_of(state).contexts(FIRST)[0]
        return observation

    def state(self) -> NDArray[np.float32]:
        """All seats' observations end to end, for a central critic."""
        return np.concatenate([self._started("state").observe(seat) for seat in range(self.game.num_players)])

    def render(self, agent: str | None = None) -> Frame | None:
        """The position as one agent knows it or, by default, only what all of them know."""
        if self.render_mode is None:
            return None
        return render(self._started("render"), self.render_mode, None if agent is None else self._seat(agent))

    def close(self) -> None:
        close_window(self.render_mode)
