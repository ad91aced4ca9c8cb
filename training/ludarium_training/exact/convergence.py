"""Best responses, and `nash_conv`."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

import ludarium
from ludarium import Game
from ludarium.core.checks import whole_number
from ludarium.core.game import as_game
from ludarium.core.stream import checked_seed
from ludarium_training.arena.play.entrants import Given, enter, printable, working_in
from ludarium_training.arena.reports.sheets import table_text
from ludarium_training.exact.policies import DEFAULT_SAMPLES, check_forgets, realization_plan
from ludarium_training.exact.tree import Floats, Tree, check_size, tree_of

VERSION = 1


@dataclass(frozen=True)
class NashConv:
    """The result of `nash_conv`. All of its figures are in `win` reward."""

    nash_conv: float
    """The sum of the gains. It is 0 in an equilibrium."""
    gains: list[float]
    """By seat: what it gains by a best response, while the agent keeps the other seats."""
    values: list[float]
    """By seat: its expected reward with the agent in every seat."""
    method: str
    """`exact`, or `estimate` if the agent's choices were sampled."""
    samples: int | None
    """For an estimate, how often the agent was asked at each information set."""
    agent: str
    about: dict[str, Any]
    """What the agent is, as an evaluation's `agents` tells it."""
    setting: dict[str, Any]
    """The table, the size of its tree, and the seed."""

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"format": "ludarium-nash-conv", "version": VERSION, **asdict(self)}

    def __str__(self) -> str:
        method, seats = "exact", len(self.gains)
        if self.samples:
            method = f"an estimate from {self.samples:,} samples at each information set, which tends to be too high"
        points = 100 * self.nash_conv * (seats - 1) / seats**2
        tree = f"{self.setting['endings']:,} endings, {self.setting['information_sets']:,} information sets"
        lines = [
            f"{printable(self.agent)}, {table_text(self.setting)}",
            f"  NashConv        {self.nash_conv:.4f} in win reward ({method})",
            f"  gains by seat   {', '.join(f'{gain:.4f}' for gain in self.gains)}",
            f"  values by seat  {', '.join(f'{value:z.4f}' for value in self.values)}",
            f"  exploitability  {points:.1f} points of win share above the fair one, in the mean over the seats",
            f"  tree            {tree}",
        ]
        return "\n".join(lines)


def values_and_best(tree: Tree, plan: Floats) -> tuple[Floats, Floats]:
    """By seat: its expected reward when all follow a realization plan, and that of its best response to the others."""
    reach, seats = plan[tree.last], tree.game.num_players
    worth = np.zeros(tree.num_sequences)  # of a sequence to its seat, weighted by the others' and chance's reach
    for seat in range(seats):
        others = np.delete(reach, seat, axis=1).prod(axis=1)
        worth += np.bincount(tree.last[:, seat], others * tree.payoff[:, seat], tree.num_sequences)
    for level in reversed(tree.levels):
        np.add.at(worth, level.parent, np.maximum.reduceat(worth[level.sequences], level.starts))
    return reach.prod(axis=1) @ tree.payoff, worth[:seats]


def nash_conv(
    game: str | Game,
    agent: Given,
    *,
    samples: int | None = None,
    seed: int = 0,
    greedy: bool = False,
    trust: bool = False,
) -> NashConv:
    """How much the seats could gain, each alone, by a best response to `agent`, on a table small enough to list.

    The first call for a table builds its tree, which the process then keeps. A table that is too large, or an agent
    with a memory, raises `ValueError`.

    Args:
        game: Such as `ludarium.game("aleph", components="mini")`. Its own `reward` does not matter.
        agent: A name, as `ludarium.agent` takes it, or a live agent. It is asked for its `probabilities`.
        samples: Asks its `act` so many times at each information set instead, which gives an estimate. That is done
            1,000 times for an agent without `probabilities`.
        seed: Of a named agent.
        greedy: A checkpoint plays its likeliest action instead of sampling one.
        trust: Lets a checkpoint import a network from outside Ludarium.
    """
    game, seed = as_game(game), checked_seed(seed)
    samples = None if samples is None else whole_number("samples", samples, 1)
    check_size(game)
    entrant = enter(agent, game, greedy=greedy, trust=trust)
    with working_in(entrant.working_folder):
        player = entrant.make(game, seed)
        if samples is None and not hasattr(player, "probabilities"):
            samples = DEFAULT_SAMPLES
        check_forgets(game, player, samples)
        tree = tree_of(game)
        values, best = values_and_best(tree, realization_plan(tree, player, samples))
    gains = np.maximum(best - values, 0)  # rounding may leave a hair below
    setting = {
        "game": game.id,
        "options": game.options,
        "components_hash": game.components_hash,
        "seed": seed,
        "endings": tree.endings,
        "information_sets": tree.information_sets,
        "versions": {"ludarium": ludarium.__version__},
    }
    method = "estimate" if samples else "exact"
    return NashConv(
        float(gains.sum()), gains.tolist(), values.tolist(), method, samples, entrant.label, entrant.about(), setting
    )
