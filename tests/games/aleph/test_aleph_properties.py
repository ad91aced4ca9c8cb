"""A referee follows whole games from their public events alone, and says what is legal from the rulebook."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import ludarium
from games.aleph.aleph_components import random_components
from games.aleph.aleph_scene import aleph, choices, seen
from ludarium.games.aleph.rules.state import MAX_KINDS

LINES = {"straight": ((0, 1), (1, 0), (0, -1), (-1, 0)), "diagonal": ((1, 1), (1, -1), (-1, 1), (-1, -1))}


def name(cell):
    return f"{chr(ord('a') + cell[0])}{cell[1] + 1}"


class Referee:
    def __init__(self, components):
        self.rules, self.figures, self.obstacles = components, [], set()
        self.armies = [
            [army["commander"], *(values for kind, values in army.items() if kind != "commander")]
            for army in components["armies"].values()
        ]
        self.seat = self.holder = self.heir = self.due = None
        self.turns, self.tally = [0, 0], Counter()

    def cell(self, number):
        return number % self.rules["width"], number // self.rules["width"]

    def side(self, seat):
        return [figure for figure in self.figures if figure.seat == seat and figure.life]

    def on(self, number):
        (figure,) = (figure for figure in self.figures if figure.life and figure.cell == self.cell(number))
        return figure

    def moves(self, figure):
        taken, reached = self.obstacles | {other.cell for other in self.figures if other.life}, {figure.cell}
        for _ in range(0 if figure.moved else figure.move):
            near = {(x + dx, y + dy) for x, y in reached for dx, dy in LINES["straight"]} - taken
            reached |= {(x, y) for x, y in near if 0 <= x < self.rules["width"] and 0 <= y < 2 * self.rules["depth"]}
        return reached - {figure.cell}

    def targets(self, figure):
        (x, y), enemies = figure.cell, {enemy.cell for enemy in self.side(1 - figure.seat)}
        return {
            (x + dx * far, y + dy * far)
            for line, steps in LINES.items()
            for far in figure.red[line] + figure.green[line]
            for dx, dy in steps
            if not figure.struck and (x + dx * far, y + dy * far) in enemies
            if not any((x + dx * near, y + dy * near) in self.obstacles for near in range(1, far))
        }

    def legal(self):
        return {
            f"{word} {name(figure.cell)} {name(cell)}"
            for figure in self.side(self.seat)
            for word, cells in (("move", self.moves(figure)), ("attack", self.targets(figure)))
            for cell in cells
        }

    def follow(self, event):
        seat, (a, b, c) = event.seat, event.values
        self.tally[event.kind] += 1
        assert (event.kind == "damage") == bool(self.due)
        match event.kind:
            case "figure_shown":
                values = self.armies[b // MAX_KINDS][b % MAX_KINDS]
                self.figures.append(SimpleNamespace(**values, seat=seat, number=a, cell=None))
            case "obstacle_shown":
                assert self.rules["camp_rows"] <= self.cell(a)[1] < 2 * self.rules["depth"] - self.rules["camp_rows"]
                self.obstacles.add(self.cell(a))
            case "roll_off":
                assert len(self.obstacles) == 2 * self.rules["obstacles"]
                assert all(sum(f.cost for f in self.side(s)) == self.rules["army_points"] for s in (0, 1))
                self.seat, self.heir = int(b > a), self.side(int(b > a))[0]
            case "aleph":
                assert (seat, a) == (self.heir.seat, self.heir.number)
                self.holder, self.heir = self.heir, None
            case "deployment_shown":
                assert self.cell(c) not in [figure.cell for figure in self.figures]
                assert abs(self.cell(c)[1] - seat * (2 * self.rules["depth"] - 1)) < self.rules["camp_rows"]
                self.side(seat)[a].cell = self.cell(c)
            case "turn":
                assert seat == 1 - self.seat and a == self.turns[seat] + 1 <= self.rules["turn_limit"]
                self.seat = seat
                for figure in self.figures:
                    figure.moved = figure.struck = False
            case "move":
                figure = self.on(b)
                figure.cell, figure.moved = self.cell(c), True
            case "attack":
                self.striker, self.target = self.on(b), self.on(c)
                self.striker.struck = True
            case "rolls":
                assert 1 <= a <= 10 and (b == 0) == (a == 1) and (c == 0) == (a == 1 or b >= 8)
                self.due = max(0, (a - c) * self.striker.attack // self.target.defence) if c else 0
            case "damage":
                self.target.life = max(0, self.target.life - self.due)
                assert (b, c) == (self.due, self.target.life)
                self.due = None
                if self.target is self.holder and not self.target.life:
                    first = self.side(self.seat)[0]
                    self.heir = first if first.number == 0 else self.striker
            case "end":
                assert bool(self.legal()) == bool(a)
                self.turns[seat] += 1

    def check_observation(self, state, seat):
        figures, values = seen(state, seat, "figures"), seen(state, seat, "values")
        for figure in self.figures:
            entry, (x, y) = (figure.seat ^ seat, figure.number), figure.cell
            x, y = (self.rules["width"] - 1 - x, 2 * self.rules["depth"] - 1 - y) if seat else (x, y)
            facts = [1, 1, x / 8, y / 8, figure is self.holder, figure.moved, figure.struck]
            facts += [figure.life / 16, figure.attack / 16, figure.defence / 4, figure.move / 4]
            assert [*figures[entry], *values[entry]] == (facts if figure.life else [0] * 11)
        plane = seen(state, seat, "obstacles")
        assert {(x, y) for y, x in np.argwhere(plane[::-1, ::-1] if seat else plane)} == self.obstacles

    def check_result(self, state):
        scores = [sum(figure.life for figure in self.side(seat)) for seat in (0, 1)]
        winners = [seat for seat in (0, 1) if scores[seat]]
        if len(winners) == 2:
            assert self.turns == [self.rules["turn_limit"]] * 2
            winners = [self.holder.seat] if self.rules["at_limit"] == "holder" else winners
        assert (state.scores, state.winners) == (scores, winners)
        assert self.holder.life and self.heir is None


def refereed(game, style, seed, check_every=1):
    """Plays one game, and returns how many events of each kind it had."""
    state, referee, rng = game.new_state(seed, record=True), Referee(game.components), np.random.default_rng(seed)
    bot, attacks = ludarium.agent("heuristic", game, seed), range(game.num_actions)[game.action_layout["attack"]]
    while not state.is_over:
        if referee.tally["turn"] and rng.random() * check_every < 1:
            assert state.seat == referee.seat and referee.heir is None
            assert choices(state) - {"end"} == referee.legal() != set() and "end" in choices(state)
            referee.check_observation(state, int(rng.integers(2)))
        legal = state.legal_actions()
        if style == "aggressive":
            legal = [action for action in legal if action in attacks] or legal[:-1] or legal
        state.step(bot.act(state.view()).item() if style == "heuristic" else int(rng.choice(legal)))
        for event in state.events():
            referee.follow(event)
        state._positions.logs.heads.fill(0)
    referee.check_result(state)
    return referee.tally


@pytest.mark.parametrize("variant", [None, "siege"])
@pytest.mark.parametrize("style", ["random", "aggressive", "heuristic"])
@pytest.mark.parametrize("games", [3, pytest.param(30, marks=pytest.mark.slow)])
def test_the_referee_agrees_on_every_decision(variant, style, games):
    tally = sum((refereed(aleph(variant), style, seed + 100 * bool(variant)) for seed in range(games)), Counter())
    assert tally["fall"] > games


@pytest.mark.parametrize("files", [25, pytest.param(200, marks=pytest.mark.slow)])
def test_the_referee_agrees_on_random_components(files):
    rng, tally = np.random.default_rng(files), Counter()
    for seed in range(files):
        game = ludarium.game("aleph", components=random_components(rng, 2))
        tally += refereed(game, ("aggressive", "heuristic")[seed % 2], seed, check_every=4)
    assert tally["fall"] > files / 2
    assert tally["aleph"] > files  # it changed hands


def test_a_position_is_under_4_kb():
    assert aleph().new_state(0)._positions.records.nbytes < 4000
