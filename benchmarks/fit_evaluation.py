"""Fits the evaluation of a game's search to the heuristic's games against itself, and writes its weights.

    python benchmarks/fit_evaluation.py alea --games 40000

Most games are played at the default table, and the rest at the other tables and variants. The evaluation is fitted
wherever a stage begins, by TD(lambda): its target is a mix of its own later values and of who won.

The shipped weights are frozen: others make another opponent. This is for a new game or a new version. It needs torch.
"""

import argparse
import json
from functools import cache
from typing import NamedTuple

import numpy as np
import torch

import ludarium
from ludarium.agents.bots import frozen_constants
from ludarium.agents.evaluation import UNITS, VERSION
from ludarium.core.game import engine_of, positions_of
from ludarium.core.jit import entry
from ludarium.core.record import zeros
from ludarium.core.stream import derive, numbered_seeds

BATCH, MINIBATCH = 500, 1024
OTHER_TABLES = 0.2  # their share of the games
HELD_OUT = 10  # one game in so many


class Samples(NamedTuple):
    """One table's positions, game after game and in the order of play."""

    traits: torch.Tensor  # [positions, seats, traits]
    temperatures: torch.Tensor
    games: torch.Tensor  # each position's game
    shares: torch.Tensor  # [positions, seats]: of the win, in the end


@cache
def measuring(guide):
    stage, measure = guide.stage, guide.measure

    def measure_new_stages(states, boxes, rows, constants, stages, traits, temperatures):
        for index in range(len(rows)):
            state = states[rows[index]]
            if stage(state, boxes[0]) > stages[rows[index]]:
                if stages[rows[index]] >= 0:
                    temperatures[index] = measure(state, boxes[0], constants[0], traits[index])
                stages[rows[index]] = stage(state, boxes[0])

    return entry(measure_new_stages)


def collect(game, games, seed):
    guide, constants, players = engine_of(game).definition.guide, frozen_constants(game), game.num_players
    batch, bot = ludarium.batch(game, BATCH), ludarium.agent("heuristic", game, seed)
    deals = numbered_seeds(derive(seed, "fitting", players, str(game.variant)), np.arange(games))
    shares, found = np.zeros((games + BATCH, players), np.float32), []
    for first in range(0, games, BATCH):
        step, stages = batch.reset(deals=deals[first : first + BATCH]), np.full(BATCH, -1)
        while len(rows := step.active.nonzero()[0]):
            traits = zeros(guide.traits, len(rows) * players).reshape(-1, players)
            temperatures = np.zeros(len(rows), np.float32)
            positions_of(batch).run(measuring(guide), rows, constants, stages, traits, temperatures)
            new = temperatures > 0
            values = traits.view(np.float32).reshape(len(rows), players, -1)
            found.append((values[new], temperatures[new], first + rows[new]))
            step = batch.step(bot.act(batch.view(rows)), rows)
            shares[first : first + BATCH] += step.win_shares
    traits, temperatures, numbers = map(np.concatenate, zip(*found, strict=True))
    order = numbers.argsort(kind="stable")
    return Samples(*(torch.from_numpy(part[order]) for part in (traits, temperatures, numbers, shares[numbers])))


class Evaluation(torch.nn.Module):
    """On standardised traits."""

    def __init__(self, traits):
        super().__init__()
        self.mean, self.scale = traits.mean(0), 1 / traits.std(0).clamp(min=0.01)
        self.linear, self.hidden = (
            torch.nn.Linear(len(self.mean), 1, bias=False),
            torch.nn.Linear(len(self.mean), UNITS),
        )
        self.outputs = torch.nn.Linear(UNITS, 1, bias=False)
        torch.nn.init.zeros_(self.linear.weight)

    def forward(self, traits, temperatures):
        """The logarithm of each seat's chance to win."""
        traits = (traits - self.mean) * self.scale
        strengths = (self.linear(traits) + self.outputs(self.hidden(traits).relu())).squeeze(-1)
        return (strengths / temperatures[:, None]).log_softmax(-1)

    def stored(self, names, unit):
        """For the traits as they are, and temperatures that are `unit` times those that it was fitted with."""

        def rounded(values):
            return [float(f"{value:.4g}") for value in values.tolist()]

        inputs = self.hidden.weight * self.scale
        return {
            "version": VERSION,
            "linear": dict(zip(names, rounded(self.linear.weight[0] * self.scale * unit), strict=True)),
            "inputs": dict(zip(names, map(rounded, inputs.T), strict=True)),
            "biases": rounded(self.hidden.bias - inputs @ self.mean),
            "outputs": rounded(self.outputs.weight[0] * unit),
        }


def predictions(model, samples):
    with torch.no_grad():
        return torch.cat(
            [model(*part) for part in zip(samples.traits.split(4096), samples.temperatures.split(4096), strict=True)]
        )


def targets(model, samples, decay):
    """The lambda-returns, worked out backwards from the end of all games at once."""
    values, returns = predictions(model, samples).exp(), samples.shares.clone()
    goes_on = torch.cat([samples.games[1:] == samples.games[:-1], torch.tensor([False])])
    known = (~goes_on).nonzero()[:, 0]
    while len(known := known[goes_on[known - 1]] - 1):
        returns[known] = (1 - decay) * values[known + 1] + decay * returns[known + 1]
    return returns


def fit(tables, epochs, decay, weight_decay):
    """Prints the loss on the default table's held-out games, against who won."""
    model = Evaluation(torch.cat([samples.traits[::7].flatten(0, 1) for samples in tables]))
    groups = [
        {"params": [model.linear.weight], "weight_decay": 0},
        {"params": [*model.hidden.parameters(), model.outputs.weight]},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=weight_decay, fused=True)
    for epoch in range(epochs):
        wanted = [targets(model, samples, decay if epoch else 1.0) for samples in tables]
        kept = [(samples.games % HELD_OUT > 0).nonzero()[:, 0] for samples in tables]
        parts = [(t, part) for t, rows in enumerate(kept) for part in rows[torch.randperm(len(rows))].split(MINIBATCH)]
        for done, index in enumerate(torch.randperm(len(parts)).tolist()):
            for group in optimizer.param_groups:
                group["lr"] = 0.01 * (1 - (epoch + done / len(parts)) / epochs) ** 2
            table, rows = parts[index]
            optimizer.zero_grad()
            chances = model(tables[table].traits[rows], tables[table].temperatures[rows])
            (-(wanted[table][rows] * chances).sum() / MINIBATCH).backward()
            optimizer.step()
        losses = -(tables[0].shares * predictions(model, tables[0])).sum(1)
        print(f"epoch {epoch + 1}: held-out loss {losses[tables[0].games % HELD_OUT == 0].mean():.4f}", flush=True)
    return model


def as_text(stored):
    """JSON with a line for each trait."""
    parts = []
    for name, part in stored.items():
        lines = isinstance(part, dict) and ",\n".join(
            f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in part.items()
        )
        parts.append(f' "{name}": ' + (f"{{\n{lines}\n }}" if lines else json.dumps(part)))
    return "{\n" + ",\n".join(parts) + "\n}\n"


def play_all_tables(name, games, seed):
    default = ludarium.game(name)
    definition = engine_of(default).definition
    others = [ludarium.game(name, num_players=n) for n in definition.players if n != default.num_players]
    others += [ludarium.game(name, variant=variant) for variant in definition.variants]
    each = int(games * OTHER_TABLES / len(others)) if others else 0
    return [collect(default, games - each * len(others), seed), *(collect(game, each, seed) for game in others)]


def fitted(guide, tables, epochs, decay, weight_decay, seed):
    torch.manual_seed(seed)
    unit = float(tables[0].temperatures.mean())
    model = fit(
        [samples._replace(temperatures=samples.temperatures / unit) for samples in tables], epochs, decay, weight_decay
    )
    return model.stored(list(guide.traits.MEANINGS), unit)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=40_000)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--decay", type=float, default=0.6, help="lambda")
    parser.add_argument("--weight-decay", type=float, default=0.1)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if (guide := engine_of(ludarium.game(args.game)).definition.guide) is None:
        parser.error(f"{args.game} has no guide")
    torch.set_num_threads(1)
    tables = play_all_tables(args.game, args.games, args.seed)
    stored = fitted(guide, tables, args.epochs, args.decay, args.weight_decay, args.seed)
    guide.weights.write_text(as_text(stored), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
