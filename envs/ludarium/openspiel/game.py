"""OpenSpiel's game, state and observer. `pyspiel` has no type annotations."""

from typing import Any, ClassVar

import numpy as np
import pyspiel

from ludarium.core.game import Game
from ludarium.core.registry import find_definition
from ludarium.core.wording import shown, unknown
from ludarium.openspiel.nodes import CHANCE, MOST_OUTCOMES, TERMINAL, Node, by_draws, by_outcomes

MOST_DECISIONS = 1_000_000  # OpenSpiel wants a bound, and a game's definition gives none
KEY_BITS = np.arange(64, dtype=np.uint64)
_ROOTS = {"draws": by_draws, "outcomes": by_outcomes}


def game_type(game_id: str) -> Any:
    definition, kind = find_definition(game_id), pyspiel.GameType
    return kind(
        short_name="ludarium_" + game_id.removesuffix("-v0").replace("-", "_"),
        long_name=f"Ludarium: {definition.title}",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION,
        utility=kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=max(definition.players),
        min_num_players=min(definition.players),
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"players": definition.default_players, "components": "", "variant": "", "chance": ""},
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """Each registered game has a subclass, with its id."""

    game_id: ClassVar[str]

    def __init__(self, params: dict[str, Any]) -> None:
        components, variant = params["components"] or None, params["variant"] or None
        form = params["chance"] or ("outcomes" if components == "mini" else "draws")
        if form not in _ROOTS:
            raise ValueError(unknown("form of chance", form, _ROOTS))
        table = Game(self.game_id, num_players=params["players"], variant=variant, components=components)
        info = pyspiel.GameInfo(
            num_distinct_actions=table.num_actions,
            max_chance_outcomes=MOST_OUTCOMES,
            num_players=table.num_players,
            min_utility=-1 / (table.num_players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=MOST_DECISIONS,
        )
        super().__init__(game_type(self.game_id), info, params)
        self.table, self.root = table, _ROOTS[form](table)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def make_py_observer(self, kind: Any = None, params: dict[str, Any] | None = None) -> "Observer | None":
        """Only of what one seat knows. For another kind, OpenSpiel expects `None`."""
        if isinstance(kind, dict):  # OpenSpiel leaves out the kind when it wants the default
            kind, params = None, kind
        if params:
            raise ValueError(f"an observation takes no parameters, not {shown(params)}")
        if kind and not (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER):
            return None
        return Observer(self.table, bool(kind and kind.perfect_recall))

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (self.get_type().short_name, self.get_parameters())


def _loaded(name: str, params: dict[str, Any]) -> Any:
    return pyspiel.load_game(name, params)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._node: Node | None = game.root

    @property
    def node(self) -> Node:
        if self._node is None:  # it was serialised
            node = self.get_game().root
            for action in self.history():
                node = node.child(action)
            self._node = node
        return self._node

    def current_player(self) -> int:
        return self.node.player

    def is_terminal(self) -> bool:
        return self.node.player == TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(enumerate(self.node.chances))

    def returns(self) -> list[float]:
        return list(self.node.returns) if self.is_terminal() else [0.0] * self.num_players()

    def _legal_actions(self, _player: int) -> list[int]:
        return self.node.choices

    def _apply_action(self, action: int) -> None:
        if action not in self.node.choices:
            raise ValueError(f"action {action} is illegal here; the legal ones are {shown(self.node.choices)}")
        self._node = self.node.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == CHANCE:
            return f"outcome {action}"
        return self.node.state.action_name(action) if self.node.state else f"action {action}"

    def __str__(self) -> str:
        """The history gives away every secret."""
        return f"{self.node.state.describe() if self.node.state else 'Dealing.'}\nHistory: {self.history_str()}"


class Observer:
    """A seat's observation and description or, with perfect recall, its information key too. Blank until the deal."""

    def __init__(self, table: Game, recalls: bool) -> None:
        self._recalls, size = recalls, table.observation_size
        self.tensor = np.zeros(size + recalls * len(KEY_BITS), np.float32)
        self.dict = {"observation": self.tensor[:size]} | ({"key": self.tensor[size:]} if recalls else {})

    def set_from(self, state: SpielState, player: int) -> None:
        if state.node.state is None:
            self.tensor.fill(0)
            return
        self.dict["observation"][:] = state.node.state.observe(player)
        if self._recalls:
            self.dict["key"][:] = np.uint64(state.node.keys[player]) >> KEY_BITS & 1

    def string_from(self, state: SpielState, player: int) -> str:
        node = state.node
        if node.state is None:
            return f"P{player} awaits the deal"
        return f"{node.keys[player]:016x}" if self._recalls else node.state.describe(player)
