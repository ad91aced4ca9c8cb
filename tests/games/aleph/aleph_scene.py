"""Positions of Aleph, set up by name."""

from functools import cache

import numpy as np

import ludarium
from ludarium.core.stream import GAMMA, mix
from ludarium.games.aleph.rules.cells import flip
from ludarium.games.aleph.rules.geometry import OFF_BOARD
from ludarium.games.aleph.rules.state import COMBAT_STREAM, MAX_KINDS, ROLL_OFF_STREAM, Phase

SOL = ["army sol", *["recruit knight"] * 3, "obstacle a3", "obstacle b3", "obstacle c3"]
LUNA = ["army luna", "recruit mage", *["recruit archer"] * 4, "obstacle a6", "obstacle b6", "obstacle c6"]


@cache
def aleph(variant=None):
    return ludarium.game("aleph", variant=variant)


def changed(*, figures=None, **keys):
    """The default components with other top-level keys, and other values for figures such as "sol knight"."""
    components = aleph().components | keys
    for name, values in (figures or {}).items():
        army, kind = name.split()
        components["armies"][army][kind] |= values
    return components


def other_game(**changes):
    return ludarium.game("aleph", components=changed(**changes))


def play(state, *names):
    for name in names:
        state.step(name)
    return state


def after(*names, game=None, defender=None):
    """A recorded game after these actions, in which `defender` wins the roll-off."""
    state = (game or aleph()).new_state(0, record=True)
    if defender is not None:
        load_dice(state, ROLL_OFF_STREAM, (2, 9) if defender else (9, 2))
    return play(state, *names)


def choices(state, start=""):
    """What follows `start` in the names of the legal actions that begin so."""
    names = map(state.action_name, state.legal_actions())
    return {name.removeprefix(start).strip() for name in names if name.startswith(start)}


def seen(state, seat, block):
    return state.observe(seat)[state.game.layout[block]].reshape(state.game.shapes[block])


@cache
def _counter_for(rolls):
    counters = np.arange(200_000, dtype=np.uint64) * GAMMA
    faces = 1 + ((mix(counters + GAMMA) >> np.uint64(24)) * np.uint64(10) >> np.uint64(40))
    windows = np.lib.stride_tricks.sliding_window_view(faces, len(rolls))
    return counters[np.flatnonzero((windows == rolls).all(axis=1))[0]]


def load_dice(state, stream, rolls):
    state._positions.records[0].streams[stream].counter = _counter_for(tuple(rolls))


def strike(state, name, *rolls):
    """Attacks with these rolls."""
    load_dice(state, COMBAT_STREAM + state.seat, rolls)
    state.step(name)
    return state


def cell(game, name):
    return (int(name[1:]) - 1) * game.components["width"] + ord(name[0]) - ord("a")


def battle(first, second, *, obstacles="", seat=0, defender=1, turn=0, game=None):
    """A battle between two armies such as "sol: commander a1, knight d4 5", where 5 is the life left.

    A commander that is not listed has fallen. The defender's first figure holds the Aleph.
    """
    game = game or aleph()
    state = game.new_state(0, record=True)
    table, armies = state._positions.records[0], game.components["armies"]
    table.phase, table.seat, table.defender, table.turn = Phase.BATTLE, seat, defender, turn
    for name in obstacles.split():
        flip(table.obstacles, cell(game, name))
        flip(table.empty, cell(game, name))
    for owner, text in enumerate((first, second)):
        army, _, listing = text.partition(": ")
        figures = [entry.split() for entry in listing.split(", ")]
        if figures[0][0] != "commander":
            figures.insert(0, ["commander", None, 0])
        side = table.sides[owner]
        side.army, side.count, side.deployed = list(armies).index(army), len(figures), len(figures)
        for figure, (kind, where, *life) in zip(side.figures, figures, strict=False):
            figure.kind = side.army * MAX_KINDS + list(armies[army]).index(kind)
            figure.life = int(life[0]) if life else armies[army][kind]["life"]
            figure.cell = cell(game, where) if where else OFF_BOARD
            if where:
                flip(table.empty, figure.cell)
        side.living = sum(1 << number for number, figure in enumerate(side.figures) if figure.life)
        if owner == defender:
            table.holder = 0 if figures[0][1] else 1
    state._positions.refresh()
    return state


def _figures(state):
    sides = state._positions.records[0].sides
    return [(seat, n, figure) for seat in (0, 1) for n, figure in enumerate(sides[seat].figures[: sides[seat].count])]


def life_on(state, where):
    return sum(figure.life for *_, figure in _figures(state) if figure.cell == cell(state.game, where))


def holder(state):
    """The defender, and the cell of the figure that holds the Aleph."""
    table = state._positions.records[0]
    return table.defender, state.game._engine.narrator.cell(table.sides[table.defender].figures[table.holder].cell)


def told(state, kind, seat=None):
    return [event for event in state.events(seat) if event.kind == kind]
