"""The Gymnasium environment, for every game."""

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ludarium.adapters.one_seat import Observation, OneSeat, take
from ludarium.adapters.options import OPTIONS_OF_ONE_SEAT, warn_of_unused
from ludarium.adapters.rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, close_window
from ludarium.core.checks import set_once
from ludarium.core.copying import CopiedWhole
from ludarium.core.game import Game
from ludarium.core.stream import checked_seed
from ludarium.core.wording import shown

if TYPE_CHECKING:
    from ludarium.render import Replay


class GymnasiumEnv(CopiedWhole, gymnasium.Env[Observation, Any]):
    """One seat of one game, with the others playing inside. Make one with `gymnasium.make("ludarium/alea-v0")`.

    Besides `render_mode` and the options of `ludarium.game`, it takes:
        opponents: An agent or its name, by default "heuristic"; or a list, for the seats after the learner's.
        seat: The learner's. By default it is drawn for each game.
        action_features: Whether the observation is a dict of "observation" and "action_features".
        context: Whether it is a dict with "context", the set of components in play.
        events: Whether `info["events"]` is what the learner saw since its last decision, as in `View.new_events`.
        on_illegal: "forfeit", the default, or "raise".
    """

    game: Game = set_once()
    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(self, game: str | Game, *, render_mode: str | None = None, **options: Any) -> None:
        # Checked only by `render`: Gymnasium warns of a typo.
        self.render_mode = render_mode
        options.setdefault("replays", True)
        self._games = OneSeat(game, 1, **options)
        self.game = self._games.game
        self.observation_space = self._games.observation_space
        self.action_space = spaces.Discrete(self.game.num_actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals `game.new_state(seed)` or, with no seed, the next game that follows from the last seed."""
        super().reset(seed=None if seed is None else checked_seed(seed))
        warn_of_unused(options, "gymnasium.make", OPTIONS_OF_ONE_SEAT)
        with self._games.lock:
            self._games.reset(self._games.all, [seed])
            return self._observe(), self._info(0, False)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays the learner's action, and then the others' up to its next decision or the end."""
        number = np.asarray(action)
        if number.size != 1 or number.dtype.kind not in "iu":
            raise ValueError(f"an action is a whole number from 0 to {self.game.num_actions - 1}, not {shown(action)}")
        with self._games.lock:
            terminated, truncated, reward, score, forfeited = self._games.step(number.reshape(1))
            info = self._info(score.item(), forfeited.item())
            return self._observe(), reward.item(), terminated.item(), truncated.item(), info

    def action_masks(self) -> NDArray[np.bool_]:
        """The learner's choices, under the name that sb3-contrib looks for. At the end it offers only action 0."""
        mask: NDArray[np.bool_] = self._games.masks()[0]
        return mask

    def render(self) -> Any:
        """The position as the learner knows it."""
        return self._games.render(0, checked_render_mode(self.render_mode))

    def replay(self) -> "Replay":
        """This game so far, with every seat's secrets."""
        return self._games.replay(0, last_ended=False)

    def close(self) -> None:
        close_window(self.render_mode)

    def _observe(self) -> Observation:
        self._games.show(self.render_mode)
        return take(self._games.observe(self._games.all), 0)

    def _info(self, score: int, forfeited: bool) -> dict[str, Any]:
        mask, seat = self.action_masks().view(np.int8), self._games.seats.item()
        events = {key: values[0] for key, values in self._games.events().items()}
        return {"action_mask": mask, "seat": seat, "score": score, "illegal_action": forfeited, **events}
