"""Positions of Jocul Cetății, set up by name."""

from functools import cache

import numpy as np

import ludarium
from ludarium.authoring import NOBODY
from ludarium.core.stream import GAMMA, mix
from ludarium.games.cetatea.rules.conflicts import has_window, take
from ludarium.games.cetatea.rules.state import DICE_STREAM, NONE, Phase


@cache
def cetatea(players=3):
    return ludarium.game("cetatea", num_players=players)


def changed(**changes):
    """The default components with some changed: `rounds=1`, or `track={"last_square": 30}`."""
    components = cetatea().components
    for key, value in changes.items():
        components[key] = {**components[key], **value} if isinstance(value, dict) else value
    return components


def bits(items, among):
    return sum(1 << sorted(among).index(item) for item in items)


def members(hand, among):
    return [item for index, item in enumerate(sorted(among)) if int(hand) >> index & 1]


class Scene:
    """A position between two moves of round one. Nobody holds a trap unless `traps` says so.

    Positions of the time map, cards and traps are given as the rulebook names them, and `carries` by the treasures'
    positions. All but `pawns`, `soldiers` and `holders` map seats to lists. Other keywords change the components, and
    `trap_cards` stands for their key `traps`.
    """

    def __init__(
        self, players=3, pawns=(), soldiers=(), holders=(), traps=(), seals=(), carries=(), hands=(), seed=0, **changes
    ):
        changes = {"traps" if key == "trap_cards" else key: value for key, value in changes.items()}
        self.game = cetatea(players)
        if changes:
            self.game = ludarium.game("cetatea", num_players=players, components=changed(**changes))
        self.state = self.game.new_state(seed, record=True)
        self.table, self.box, self.parts = (
            self.state._positions.records[0],
            self.game._engine.boxes[0],
            self.game.components,
        )
        self.players, self.labels = self.table.players[:players], self.game._engine.components.time_map.labels
        self.gates, self.treasures = sorted(self.parts["track"]["gates"]), self.parts["time_map"]["treasures"]
        for player in self.players:
            player.pawn = player.traps = player.face_down = 0
        for player, square in zip(self.players, pawns, strict=False):
            player.pawn = square
        for player, label in zip(self.players, soldiers, strict=False):
            player.soldier = self.labels.index(label)
        for square, seat in dict(holders).items():
            take(self.table, self.box, seat, square)
        for seat, squares in dict(traps).items():
            self.players[seat].traps = bits(squares, self.parts["traps"]["squares"])
        for seat, squares in dict(seals).items():
            for square in squares:
                self.players[seat].seals[self.gates.index(square)] += 1
        for seat, labels in dict(carries).items():
            for label in labels:
                self.table.carrier[list(self.treasures).index(label)] = seat
                self.players[seat].carried += self.treasures[label]
        for seat, cards in dict(hands).items():
            self.players[seat].battle_cards = bits(cards, self.parts["battle_cards"])

    def dice(self, *rolls):
        """Fixes the next rolls: the newcomer's, its opponent's, and so on."""
        counters = np.arange(40 * 6 ** len(rolls), dtype=np.uint64)
        draws = mix(counters[:, None] + GAMMA * np.arange(1, len(rolls) + 1, dtype=np.uint64))
        faces = 1 + ((draws >> np.uint64(24)).astype(np.int64) * 6 >> 40)
        self.table.streams[DICE_STREAM].counter = counters[(faces == rolls).all(axis=1)][0]
        return self

    def moves(self, *moves):
        """Begins these moves, each `(seat, steps)`, as if a chain had given them, by a pass that changes nothing."""
        table = self.table
        table.moves_won, table.moves_begun, table.unturned, table.card_up = len(moves), 0, 0, NONE
        for move, (seat, steps) in zip(table.moves, moves, strict=False):
            move.seat, move.steps = seat, steps
        table.mover = 0
        while has_window(table, self.box):
            table.mover += 1
        table.seat, table.rival, table.gate, table.phase = (
            (table.mover - 1) % len(self.players),
            NOBODY,
            0,
            Phase.RETAKE,
        )
        self.state._positions.refresh()
        return self.play("pass")

    def play(self, *names):
        for name in names:
            self.state.step(name)
        return self

    @property
    def asked(self):
        """Who decides, and among what."""
        return self.state.seat, [self.state.action_name(action) for action in self.state.legal_actions()]

    @property
    def turn_is_over(self):
        return self.table.phase == Phase.ATTACK

    @property
    def pawns(self):
        return [player.pawn for player in self.players]

    @property
    def soldiers(self):
        return [self.labels[player.soldier] for player in self.players]

    @property
    def carried(self):
        return [player.carried for player in self.players]

    def hand(self, seat):
        return members(self.players[seat].battle_cards, self.parts["battle_cards"])

    def traps(self, seat):
        return members(self.players[seat].traps, self.parts["traps"]["squares"])

    def seals(self, seat):
        return [square for gate, square in enumerate(self.gates) for _ in range(self.players[seat].seals[gate])]

    def lying(self):
        return [label for index, label in enumerate(self.treasures) if self.table.carrier[index] == -1]

    def points(self, seat):
        return {name: value for name, value in self.game._engine.narrator.breakdown(self.table, seat).items() if value}

    def told(self, kind):
        return [(event.seat, *event.values) for event in self.state.events() if event.kind == kind]

    def features(self):
        """Action name -> feature name -> value."""
        _, actions, values = self.state.view().action_features()
        names = self.game.action_feature_names
        return {
            self.state.action_name(action): dict(zip(names, row, strict=True))
            for action, row in zip(actions, values, strict=True)
        }
