"""The turn's known moves played out on the time map by a plain rule, for the action features.

Each seat takes the march that leaves it the most treasure in prospect: what it can save with its own known marches,
plus the larger of `slow_haul` and `detour`. A Card Game branches by its equilibrium odds. A trap that may be held takes
that share of the heaviest other load. Nothing here is tuned.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, assign, clear, kernel, scratch
from ludarium.games.cetatea.effort import Effort, exhausted
from ludarium.games.cetatea.equilibrium import new_contest, solve
from ludarium.games.cetatea.forecast import Forecast, Landing
from ludarium.games.cetatea.hands import holds, lowest_of
from ludarium.games.cetatea.state import MAX_CARDS, MAX_PLAYERS, NONE, Box, Table
from ludarium.games.cetatea.trips import arrive, explore, lying_treasures, new_prospects, new_trip

LEAST_BRANCH = 0.1
"""In a line of play that is less likely than this, nobody starts another Card Game."""


class Scene(Record):
    """One line of play."""

    lying: Annotated[int, np.int64]
    chance: float
    moves_made: int
    soldiers: Annotated[Array[int], MAX_PLAYERS]
    loads: Annotated[Array[float], MAX_PLAYERS]
    points: Annotated[Array[float], MAX_PLAYERS]  # gained in it


class Scenes(Record):
    count: int
    open: Annotated[Array[Scene], MAX_CARDS + 1]


class Fights(Record):
    """By attacker and defender: the attacker's odds plus 1, or 0 if they have not been worked out."""

    odds: Annotated[Array[float], MAX_PLAYERS * MAX_PLAYERS]
    effort: Effort


class Lot(Record):
    """Where the sequel leaves one seat, on average. The features of these names say what they mean."""

    points: float
    quick: float
    haul: float
    slow: float
    detour: float
    lure: float
    hunted: float
    chase: float
    track: float


class Ending(Record):
    seats: Annotated[Array[Lot], MAX_PLAYERS]


new_scene, new_scenes, new_fights, new_ending = scratch(Scene), scratch(Scenes), scratch(Fights), scratch(Ending)


@kernel
def set_scene(state: Table, box: Box, scene: Scene) -> None:
    clear(scene)
    scene.lying, scene.chance = lying_treasures(state, box), 1
    for seat in range(box.num_players):
        scene.soldiers[seat], scene.loads[seat] = state.players[seat].soldier, state.players[seat].carried


@kernel
def fight_odds(state: Table, box: Box, fights: Fights, attacker: int, defender: int) -> float:
    pair = attacker * MAX_PLAYERS + defender
    if not fights.odds[pair]:
        contest = new_contest()
        contest.attacker.hand = state.players[attacker].battle_cards
        contest.defender.hand = state.players[defender].battle_cards
        solve(box, contest, False)
        fights.odds[pair] = 1 + contest.odds
    return fights.odds[pair] - 1


@kernel
def rival_on(box: Box, scene: Scene, seat: int, place: int) -> int:
    for other in range(box.num_players):
        if scene.soldiers[other] == place and other != seat and place != box.start:
            return other
    return NOBODY


@kernel
def in_prospect(
    box: Box, forecast: Forecast, effort: Effort, scene: Scene, seat: int, place: int, load: float, picks: bool
) -> float:
    """For a soldier that ends the next move here with this load, and `picks` up or saves what it can."""
    trip, best = new_trip(), new_prospects()
    trip.lying, trip.place, trip.load = scene.lying, place, round(load)
    if picks:
        arrive(box, trip, place)
    trips = explore(box, forecast, seat, scene.moves_made + 1, effort.depth, trip, best)
    effort.work += trips * (box.treasures + box.num_players)
    return max(best.slow_haul, best.detour)


@kernel
def greedy_march(state: Table, box: Box, forecast: Forecast, fights: Fights, scene: Scene) -> int:
    """The place, or `NONE` if there is none to go to."""
    seat, steps = forecast.landings[scene.moves_made].seat, forecast.landings[scene.moves_made].steps
    ends, load, best, most = box.places[scene.soldiers[seat]].marches[steps], scene.loads[seat], NONE, -np.inf
    for index in range(ends.count):
        if exhausted(fights.effort):
            return NONE
        place = int(ends.places[index])
        rival = rival_on(box, scene, seat, place)
        if rival == NOBODY:
            gain = in_prospect(box, forecast, fights.effort, scene, seat, place, load, True)
        elif scene.chance < LEAST_BRANCH:
            continue
        else:
            odds, prize = fight_odds(state, box, fights, seat, rival), box.points.card_game + box.points.seal
            won = in_prospect(box, forecast, fights.effort, scene, seat, place, load + scene.loads[rival], False)
            lost = in_prospect(box, forecast, fights.effort, scene, seat, box.start, 0.0, False)
            theirs = (1 - odds) * (prize + load) - odds * scene.loads[rival]
            gain = odds * (prize + won) + (1 - odds) * lost - theirs / (box.num_players - 1)
        if gain > most:
            best, most = place, gain
    return best


@kernel
def win_fight(box: Box, scene: Scene, winner: int, loser: int, chance: float) -> None:
    scene.chance *= chance
    scene.points[winner] += box.points.card_game + box.points.seal
    scene.loads[winner] += scene.loads[loser]
    scene.loads[loser], scene.soldiers[loser] = 0, box.start


@kernel
def end_move(box: Box, landing: Landing, scene: Scene) -> None:
    scene.moves_made += 1
    if landing.trap:
        victim = 1 if landing.seat == 0 else 0
        for seat in range(box.num_players):
            if seat != landing.seat and scene.loads[seat] > scene.loads[victim]:
                victim = seat
        scene.loads[victim] *= 1 - landing.trap


@kernel
def make_move(state: Table, box: Box, landing: Landing, fights: Fights, place: int, scenes: Scenes) -> None:
    """C7, in the last open scene. A Card Game opens one more."""
    scene, seat = scenes.open[scenes.count - 1], landing.seat
    if place != NONE:
        scene.soldiers[seat], treasure = place, box.places[place].treasure
        rival = rival_on(box, scene, seat, place)
        if rival != NOBODY:
            odds, lost = fight_odds(state, box, fights, seat, rival), scenes.open[scenes.count]
            scenes.count += 1
            assign(lost, scene)
            win_fight(box, scene, seat, rival, odds)
            win_fight(box, lost, rival, seat, 1 - odds)
            end_move(box, landing, lost)
        elif place == box.exit:
            scene.points[seat] += scene.loads[seat]
            scene.soldiers[seat], scene.loads[seat] = box.start, 0
        elif treasure != NONE and holds(scene.lying, treasure):
            scene.lying ^= 1 << int(treasure)
            scene.loads[seat] += box.treasure_value[treasure]
    end_move(box, landing, scene)


@kernel
def add_ending(box: Box, scene: Scene, round_goes_on: bool, ending: Ending) -> None:
    escape = box.places[box.exit].chance
    for seat in range(box.num_players):
        lot, place, load = ending.seats[seat], scene.soldiers[seat], scene.loads[seat]
        lot.points += scene.chance * scene.points[seat]
        if not round_goes_on:
            continue
        lying, detour, slow = scene.lying, 0.0, scene.chance * load * escape[4][place]
        while lying:
            treasure, lying = lowest_of(lying), lying & lying - 1
            there, value = box.treasure_place[treasure], box.treasure_value[treasure]
            detour = max(detour, (load + value) * box.places[there].chance[2][place] * escape[2][there])
            lot.lure += scene.chance * value * box.places[there].chance[1][place]
        lot.quick += scene.chance * load * escape[1][place]
        lot.haul += scene.chance * load * escape[2][place]
        lot.slow += slow
        lot.detour += scene.chance * detour
        for hunter in range(box.num_players * (place != box.start)):
            if hunter != seat:
                lot.hunted += slow * box.places[place].chance[1][scene.soldiers[hunter]]
                ending.seats[hunter].chase += slow * box.places[place].chance[1][scene.soldiers[hunter]]


@kernel
def add_landings(state: Table, box: Box, forecast: Forecast, ending: Ending) -> None:
    """A pawn is taken to win every other contest for a gate or a held objective."""
    if forecast.finisher != NOBODY:
        ending.seats[forecast.finisher].track += box.points.finish * forecast.certainty[forecast.finisher]
    for index in range(forecast.count):
        landing = forecast.landings[index]
        square, holder = box.squares[landing.square], state.holder[landing.square]
        if holder != landing.seat and not landing.meets:
            objective = square.is_objective * box.points.objective / (1 if holder == NOBODY else 2)
            gain = landing.certainty * (objective + (square.gate != NONE) * box.points.gate / 2)
            ending.seats[landing.seat].track += gain
            if holder != NOBODY:
                ending.seats[holder].track -= gain


@kernel
def play_on(state: Table, box: Box, forecast: Forecast, fights: Fights, start: Scene, place: int, out: Ending) -> None:
    """Fills an ending, and leaves the likeliest last scene in `start`. A `place` is where the first move ends."""
    scenes = new_scenes()
    scenes.count = 1
    assign(scenes.open[0], start)
    start.chance = 0
    clear(out)
    add_landings(state, box, forecast, out)
    while scenes.count:
        scene = scenes.open[scenes.count - 1]
        if scene.moves_made == forecast.count:
            add_ending(box, scene, forecast.finisher == NOBODY, out)
            scenes.count -= 1
            if scene.chance > start.chance:
                assign(start, scene)
        else:
            given = place != NONE and scene.moves_made == 0
            chosen = place if given else greedy_march(state, box, forecast, fights, scene)
            make_move(state, box, forecast.landings[scene.moves_made], fights, chosen, scenes)
