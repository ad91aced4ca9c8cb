"""Stable-Baselines3's vector interface, for every game."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ludarium import Game
from ludarium.adapters.one_seat import Observation, OneSeat, take
from ludarium.adapters.options import OPTIONS_OF_ONE_SEAT, warn_of_unused
from ludarium.adapters.rendering import RENDER_FPS, checked_render_mode, close_window
from ludarium.core.checks import set_once
from ludarium.core.copying import CopiedWhole
from ludarium.core.stream import checked_seed
from ludarium_training.extras import require

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn
except ModuleNotFoundError:
    require("train", "Sb3VecEnv")
    raise

__all__ = ["Sb3VecEnv"]


class Sb3VecEnv(CopiedWhole, VecEnv):
    """One seat in many games, on one batch, for `MaskablePPO`. It takes the Gymnasium environment's options.

    The envs are rows of one object, so they share their attributes. In `infos`, "action_mask" and "events" go with the
    observation that is returned, and "seat", "score", "illegal_action" and "terminal_events" go with the reward. The
    render mode "human" shows the first env as it plays.
    """

    game: Game = set_once()

    def __init__(
        self,
        game: str | Game,
        num_envs: int,
        *,
        seed: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._games = games = OneSeat(game, num_envs, **options)
        self.game, self.render_mode = games.game, checked_render_mode(render_mode)
        super().__init__(int(num_envs), games.observation_space, gymnasium.spaces.Discrete(self.game.num_actions))
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": RENDER_FPS}
        if seed is not None:
            self.seed(seed)

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Seeds the next `reset`. The envs' seeds are hashed, so that seed 1 shares no deals with seed 0."""
        self._seeds = list(self._games.spread(checked_seed(seed)))
        return self._seeds

    def reset(self) -> Observation:
        warn_of_unused({key: None for options in self._options for key in options}, "Sb3VecEnv", OPTIONS_OF_ONE_SEAT)
        with (games := self._games).lock:
            games.reset(games.all, self._seeds)
            games.show(self.render_mode)
            self._reset_seeds()
            self._reset_options()
            self.reset_infos = self._infos(games.seats.tolist(), [0] * self.num_envs, [False] * self.num_envs)
            return games.observe(games.all)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        with (games := self._games).lock:
            outcome = games.step(self._actions)
            games.show(self.render_mode)
            seats, ended = games.seats.tolist(), outcome.ended.nonzero()[0]
            if len(ended):
                last_seen, last_told = games.observe(ended), games.events()
                games.deal(ended)
            infos = self._infos(seats, outcome.score.tolist(), outcome.forfeited.tolist())
            for index, row in enumerate(ended):
                start = {"seat": int(games.seats[row]), "score": 0, "illegal_action": False}
                self.reset_infos[row] = infos[row] | start
                infos[row]["terminal_observation"] = take(last_seen, index)
                infos[row] |= {f"terminal_{key}": values[row] for key, values in last_told.items()}
                infos[row]["TimeLimit.truncated"] = not outcome.terminated[row]
            return games.observe(games.all), outcome.reward, outcome.ended, infos

    def _infos(self, seats: list[int], scores: list[int], forfeits: list[bool]) -> list[dict[str, Any]]:
        infos = [
            {"action_mask": mask, "seat": seat, "score": score, "illegal_action": forfeit}
            for mask, seat, score, forfeit in zip(
                self.action_masks().view(np.int8), seats, scores, forfeits, strict=True
            )
        ]
        for key, values in self._games.events().items():
            for info, value in zip(infos, values, strict=True):
                info[key] = value
        return infos

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]"""
        return self._games.masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        """The envs have two methods: `action_masks` and `render`."""
        rows = list(self._get_indices(indices))
        if method_name == "action_masks":
            return list(self.action_masks()[rows])
        if method_name == "render":
            return [self._games.render(row, self.render_mode) for row in rows]
        raise AttributeError(f"the envs have no method {method_name!r}; they have action_masks and render")

    def get_images(self) -> list[Any]:
        return self.env_method("render") if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if attr_name in OPTIONS_OF_ONE_SEAT and attr_name != "render_mode":
            raise ValueError(f"{attr_name} is fixed when the envs are made: write Sb3VecEnv(..., {attr_name}=...)")
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ValueError(f"the envs share their attributes, so {attr_name!r} can be set only for all of them")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        close_window(self.render_mode)
