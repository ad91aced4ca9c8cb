"""The native Gymnasium vector environment, for every game."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ludarium.adapters.one_seat import Observation, OneSeat, Outcome, take
from ludarium.adapters.options import OPTIONS_OF_ONE_SEAT, warn_of_unused
from ludarium.adapters.rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, close_window
from ludarium.core.checks import set_once
from ludarium.core.copying import CopiedWhole
from ludarium.core.game import Game
from ludarium.core.stream import checked_seed
from ludarium.core.wording import shown, unknown

if TYPE_CHECKING:
    from ludarium.render import Replay

Info = dict[str, Any]


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise ValueError(unknown("autoreset mode", mode, (known.value for known in AutoresetMode))) from None


def _marked(info: Info, present: NDArray[np.bool_]) -> Info:
    """Adds Gymnasium's `_key` beside each key, which says for which envs it is present."""
    return info | {f"_{key}": present.copy() for key in info}


class GymnasiumVectorEnv(CopiedWhole, VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games on one batch, with the opponents batched too. Make one with `gymnasium.make_vec`.

    It takes the options of `GymnasiumEnv`, `autoreset_mode` and `max_episode_steps`. All that it returns is the
    caller's to keep. The render mode "human" shows the first env as it plays.
    """

    game: Game = set_once()
    num_envs: int = set_once()

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.autoreset_mode, self.render_mode = _checked_mode(autoreset_mode), checked_render_mode(render_mode)
        self.metadata = {
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "autoreset_mode": self.autoreset_mode,
        }
        self._games = OneSeat(game, num_envs, **options)
        self.game, self.num_envs = self._games.game, int(num_envs)
        self.single_observation_space = self._games.observation_space
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everywhere = np.ones(self.num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Starts new games in all envs, or in those of `options["reset_mask"]`.

        Given a list of seeds, each env deals what `GymnasiumEnv` does with its seed. One seed is hashed into a list.
        """
        games, chosen = self._games, np.asarray((options or {}).get("reset_mask", self._everywhere))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {chosen.dtype} of shape {chosen.shape}")
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif not isinstance(seed, Iterable):
            super().reset(seed=(number := checked_seed(seed)))
            seeds = games.spread(number)
        elif len(seeds := list(seed)) != self.num_envs:
            raise ValueError(f"give one seed, or one for each of the {self.num_envs} envs, not {shown(seed)}")
        warn_of_unused(options, "gymnasium.make_vec", (*OPTIONS_OF_ONE_SEAT, "autoreset_mode"), "reset_mask")
        rows, nothing = chosen.nonzero()[0], (np.zeros(self.num_envs, np.int32), np.zeros(self.num_envs, np.bool_))
        with games.lock:
            games.reset(rows, [seeds[row] for row in rows])
            games.show(self.render_mode)
            return games.observe(games.all), _marked(self._info(*nothing), self._everywhere)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """In every mode, `info["score"]` and `info["illegal_action"]` go with the reward: they tell of this step."""
        with (games := self._games).lock:
            outcome = games.step(actions, deal_ended=self.autoreset_mode is AutoresetMode.NEXT_STEP)
            games.show(self.render_mode)
            final: Info = {}
            if self.autoreset_mode is AutoresetMode.SAME_STEP and len(ended := outcome.ended.nonzero()[0]):
                final = self._final(outcome)
                games.deal(ended)
            info = _marked(self._info(outcome.score, outcome.forfeited), self._everywhere) | final
            return games.observe(games.all), outcome.reward, outcome.terminated, outcome.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """[envs, actions]. An env whose game has ended offers only action 0."""
        return self._games.masks()

    def render(self) -> tuple[Any, ...]:
        """Each position as the learner knows it."""
        return tuple(self._games.render(row, self.render_mode) for row in range(self.num_envs))

    def replay(self, index: int) -> "Replay":
        """The last game that ended in this env, with every seat's secrets. It needs the option `replays=True`."""
        return self._games.replay(index, last_ended=True)

    def close_extras(self, **_options: Any) -> None:
        close_window(self.render_mode)

    def _info(self, score: NDArray[np.int32], forfeited: NDArray[np.bool_]) -> Info:
        masks, seats = self._games.masks().view(np.int8), self._games.seats.copy()
        info = {"action_mask": masks, "seat": seats, "score": score.astype(np.int64), "illegal_action": forfeited}
        return info | self._games.events()

    def _final(self, outcome: Outcome) -> Info:
        ended, observations = outcome.ended.nonzero()[0], np.full(self.num_envs, None, object)
        seen = self._games.observe(ended)
        for index, row in enumerate(ended):
            observations[row] = take(seen, index)
        info = _marked(self._info(outcome.score, outcome.forfeited.copy()), outcome.ended)
        return _marked({"final_obs": observations, "final_info": info}, outcome.ended)
