"""Which components make a game of Cetatea, and how they go into the box."""

from functools import cache
from itertools import accumulate, pairwise
from typing import Annotated

import numpy as np

from ludarium.authoring import Components, ComponentsError, Name, Section, keyed, listed, whole
from ludarium.games.cetatea.rules import state
from ludarium.games.cetatea.rules.routes import Network, march_ends, moves_to_finish, reach_chances, step_chances
from ludarium.games.cetatea.rules.state import MAX_CARDS, MAX_PLACES, MAX_SQUARES, MAX_STEPS, MAX_TRAPS, NONE, Box

MAX_ROUNDS = 10
MAX_TURNS = 100
MAX_VALUE = 100
MAX_LABEL = 9999
MAX_ROADS = MAX_PLACES * (MAX_PLACES - 1) // 2
MAX_ROAD_LENGTH = 200

Square = Annotated[int, whole(1, MAX_SQUARES)]
Label = Annotated[int, whole(0, MAX_LABEL)]
Value = Annotated[int, whole(0, MAX_VALUE)]
Steps = Annotated[int, whole(0, MAX_STEPS)]
Deck = Annotated[list[Value], listed(2, MAX_CARDS, distinct=True)]


class Track(Section):
    last_square: Square
    index: Annotated[dict[Square, Annotated[int, whole(-MAX_STEPS, MAX_STEPS)]], keyed(0, MAX_SQUARES)]
    gates: Annotated[list[Square], listed(1, state.MAX_GATES, distinct=True)]
    objectives: Annotated[dict[Square, Name], keyed(0, MAX_SQUARES)]


class Traps(Section):
    squares: Annotated[list[Square], listed(0, MAX_TRAPS, distinct=True)]
    hand: Annotated[int, whole(0, MAX_TRAPS)]
    setback: Steps
    duel_bonus: Steps


class TimeMap(Section):
    start: Label
    exit: Label
    roads: Annotated[list[Annotated[list[Label], listed(0, MAX_ROAD_LENGTH)]], listed(1, MAX_ROADS)]
    stars: Annotated[list[Label], listed(0, MAX_PLACES, distinct=True)]
    treasures: Annotated[dict[Label, Value], keyed(0, MAX_PLACES)]

    @property
    def labels(self) -> list[int]:
        return sorted({label for road in self.roads for label in road})

    @property
    def network(self) -> Network:
        number = {label: place for place, label in enumerate(self.labels)}
        roads = tuple(tuple(number[label] for label in road) for road in self.roads)
        stars = tuple(number[label] for label in self.stars)
        return Network(len(number), roads, stars, number[self.start], number[self.exit])


class Points(Section):
    gate: Value
    all_gates: Value
    objective: Value
    seal: Value
    conquest: Value
    card_game: Value
    finish: Value


class CetateaComponents(Components):
    rounds: Annotated[int, whole(1, MAX_ROUNDS)]
    turns_per_round: Annotated[int, whole(1, MAX_TURNS)]
    main_cards: Deck
    battle_cards: Deck
    track: Track
    traps: Traps
    time_map: TimeMap
    points: Points

    @property
    def longest_move(self) -> int:
        return max(self.main_cards) - min(self.main_cards)

    def check(self, num_players: int) -> None:
        if len(self.main_cards) % num_players:
            need = f"an even deal to {num_players} players needs a multiple of {num_players}"
            raise ComponentsError("main_cards", f"has {len(self.main_cards)} cards, but {need}")
        if self.longest_move > MAX_STEPS:
            allowed = f"the highest and the lowest may differ by at most {MAX_STEPS}"
            raise ComponentsError("main_cards", f"gives a move of {self.longest_move} steps; {allowed}")
        self._check_track()
        self._check_time_map()
        if num_players == 2 and self._may_ask_nothing():  # more players always choose whom to attack first
            raise ComponentsError(
                "main_cards",
                f"with moves of up to {self.longest_move} steps, two players might finish a round with no decision to "
                "make; a longer track (track.last_square), longer roads from time_map.start or closer cards are needed",
            )

    def _check_track(self) -> None:
        track = self.track
        for key, squares in (
            ("track.index", track.index),
            ("track.gates", track.gates),
            ("track.objectives", track.objectives),
            ("traps.squares", self.traps.squares),
        ):
            if (furthest := max(squares, default=0)) > track.last_square:
                allowed = f"squares from 1 to {track.last_square} (track.last_square) are allowed"
                raise ComponentsError(key, f"has square {furthest}; {allowed}")
        if shared := set(track.gates) & set(track.objectives):
            raise ComponentsError("track.gates", f"square {min(shared)} has an objective; a gate needs another square")

    def _check_time_map(self) -> None:
        chart, labels = self.time_map, self.time_map.labels
        if len(labels) > MAX_PLACES:
            raise ComponentsError("time_map.roads", f"have {len(labels)} positions; at most {MAX_PLACES} are allowed")
        for number, road in enumerate(chart.roads):
            if looped := [first for first, second in pairwise(road) if first == second]:
                raise ComponentsError(
                    f"time_map.roads.{number}", f"links {looped[0]} to itself; neighbours must differ"
                )
        for key, used in (
            ("start", [chart.start]),
            ("exit", [chart.exit]),
            ("stars", chart.stars),
            ("treasures", list(chart.treasures)),
        ):
            if astray := [label for label in used if label not in labels]:
                allowed = f"the roads have {', '.join(map(str, labels)) or 'none'}"
                raise ComponentsError(f"time_map.{key}", f"position {astray[0]} is on no road; {allowed}")
        if chart.start == chart.exit:
            raise ComponentsError("time_map.exit", f"is {chart.exit}, as the start is; the two portals must differ")
        if portals := {chart.start, chart.exit} & set(chart.treasures):
            allowed = "a treasure may lie on any other position"
            raise ComponentsError("time_map.treasures", f"position {min(portals)} is a portal; {allowed}")
        march_ends(chart.network, self.longest_move)

    def _may_ask_nothing(self) -> bool:
        """Whether two players' first turn might go by, or end the round, before any soldier has marched."""
        network, last = self.time_map.network, self.track.last_square
        can_march = [ends[network.start].any() for ends in march_ends(network, self.longest_move)]
        landings = (square + max(0, self.track.index.get(square, 0)) for square in range(last + MAX_STEPS + 1))
        furthest = list(accumulate(landings, max))

        @cache
        def silent(face_down: frozenset[int], card_up: int, attacker: int, attacked: int) -> bool:
            """The last two are the furthest that those pawns can be. Once both have moved, they may meet and go on."""
            if not face_down or (attacker and attacked):
                return True
            for card in face_down:
                steps = abs(card - card_up)
                first = furthest[attacked + steps] if card > card_up else attacked
                second = furthest[attacker + steps] if card < card_up else attacker
                if max(first, second) > last:
                    return True
                if not can_march[steps] and silent(face_down - {card}, card, first, second):
                    return True
            return False

        return any(silent(frozenset(self.main_cards) - {card}, card, 0, 0) for card in self.main_cards)


def unpack(components: CetateaComponents, box: Box) -> None:
    box.rounds, box.turns = components.rounds, components.turns_per_round
    box.main_cards, box.battle_cards = len(components.main_cards), len(components.battle_cards)
    np.asarray(box.main_value)[: box.main_cards] = sorted(components.main_cards)
    np.asarray(box.battle_value)[: box.battle_cards] = sorted(components.battle_cards)
    np.asarray(box.step_chance)[:] = step_chances(components.main_cards)
    for name, points in components.points:
        setattr(box.points, name, points)
    _unpack_track(components, box)
    _unpack_time_map(components, box)


def _unpack_track(components: CetateaComponents, box: Box) -> None:
    track, traps = components.track, components.traps
    box.last_square, box.gates, box.objectives = track.last_square, len(track.gates), len(track.objectives)
    box.traps, box.trap_hand = len(traps.squares), traps.hand
    box.setback, box.duel_bonus = traps.setback, traps.duel_bonus
    for number, square in enumerate(box.squares):
        square.index, square.gate, square.trap = track.index.get(number, 0), NONE, NONE
    for number, moves in enumerate(moves_to_finish(track.last_square, track.index, components.main_cards)):
        box.squares[number].moves_left = moves
    for gate, number in enumerate(sorted(track.gates)):
        box.gate_square[gate], box.squares[number].gate = number, gate
    for objective, number in enumerate(track.objectives):
        box.objective_square[objective], box.squares[number].is_objective = number, True
    for trap, number in enumerate(sorted(traps.squares)):
        box.trap_square[trap], box.squares[number].trap = number, trap


def _unpack_time_map(components: CetateaComponents, box: Box) -> None:
    chart = components.time_map
    network, labels = chart.network, chart.labels
    ends = march_ends(network, components.longest_move)
    chances = reach_chances(network, tuple(components.main_cards))
    box.num_places, box.start, box.exit = network.places, network.start, network.exit
    for number, label in enumerate(labels):
        place = box.places[number]
        place.label, place.treasure = label, NONE
        np.asarray(place.chance)[:, : network.places] = chances[:, :, number]
        np.asarray(place.marches)[: len(ends)] = ends[:, number] @ (1 << np.arange(network.places))
    box.treasures = len(chart.treasures)
    sites, in_two = [labels.index(label) for label in chart.treasures], chances[2].astype(np.float32).astype(float)
    for number, detours in enumerate(in_two[:, sites] * in_two[sites, network.exit]):
        np.asarray(box.places[number].detour)[: box.treasures] = detours
    for treasure, (site, value) in enumerate(zip(sites, chart.treasures.values(), strict=True)):
        box.treasure_place[treasure], box.treasure_value[treasure] = site, value
        box.places[site].treasure, box.places[site].treasure_bit = treasure, 1 << treasure
