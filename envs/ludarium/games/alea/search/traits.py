"""What search's evaluation knows of a seat as a round begins."""

import math

from ludarium.authoring import Array, Record, count_bits, kernel, place_of
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.rules.scoring import score
from ludarium.games.alea.rules.state import COLOURS, GREY, MAN, WOMAN, AleaPosition, Box, Card, Estate, Housing


class Traits(Record):
    """All from `tokens_later` on are scaled by how much of the game is left."""

    lead: float  # in points, over the mean of all seats
    rounds: float  # left, up to 5
    crowd: float  # 1 / players
    has_temple: float
    equal_turns: float
    place: float  # in this round's order, from 0 to 1
    starts: float  # how many of those rounds it will start
    tokens: float  # up to 8
    few_tokens: float  # up to 2
    odd_token: float
    tokens_later: float
    empty_provinces: float
    beds: float  # empty ones
    colours_with_beds: float
    colours: float
    grey: float
    homeless: float
    homeless_value: float
    best_homeless: float  # the most that one more province would house
    colonies: float  # from here on: Senate cards held, and some times what they could still gain from
    mandates: float
    mandate_beds: float
    mandate_homeless: float
    conquest: float
    expanse: float
    expanse_to_gain: float
    stronghold: float
    census: float
    census_odd: float
    dynasty: float
    marriage: float
    marriage_singles: float
    piety: float
    thrift: float
    thrift_tokens: float
    oratory: float


@kernel
def temperature(rounds: float) -> float:
    """The lead in points that multiplies the odds of winning by e, with so many rounds to come."""
    return 2.5 * math.sqrt(rounds)


@kernel
def measure_estate(estate: Estate, housing: Housing, later: float, out: Traits) -> None:
    patricians = colours = singles = 0
    for colour in range(COLOURS):
        men = count_bits(estate.patricians[colour * 2 + MAN])
        women = count_bits(estate.patricians[colour * 2 + WOMAN])
        provinces = estate.provinces[colour]
        patricians += men + women
        colours += provinces > 0
        singles += (men > 0) != (women > 0)
        out.colours_with_beds += later * (int(men < provinces) + int(women < provinces))
        out.best_homeless = max(out.best_homeless, later * (int(men > provinces) + int(women > provinces)))
    out.tokens, out.few_tokens, out.odd_token = min(estate.tokens, 8), min(estate.tokens, 2), estate.tokens & 1
    out.tokens_later = later * out.tokens
    out.colours, out.grey = later * colours, later * estate.provinces[GREY]
    out.empty_provinces = later * (housing.provinces - housing.occupied)
    out.beds = later * (2 * housing.provinces - housing.housed)
    out.homeless, out.homeless_value = later * (patricians - housing.housed), later * housing.homeless_value

    cards = estate.cards
    mandates = min(cards[Card.MANDATE_MEN], 1) + min(cards[Card.MANDATE_WOMEN], 1)
    out.colonies = later * cards[Card.COLONY]
    out.mandates = later * mandates
    out.mandate_beds, out.mandate_homeless = mandates * out.beds, mandates * out.homeless_value
    out.conquest = later * cards[Card.CONQUEST]
    out.expanse = later * cards[Card.EXPANSE]
    out.expanse_to_gain = out.expanse * (COLOURS - colours)
    out.stronghold = later * cards[Card.STRONGHOLD]
    out.census = later * cards[Card.CENSUS]
    out.census_odd = out.census * (patricians & 1)
    out.dynasty = later * cards[Card.DYNASTY]
    out.marriage = later * cards[Card.MARRIAGE]
    out.marriage_singles = out.marriage * singles
    out.piety = later * cards[Card.PIETY]
    out.thrift = later * cards[Card.THRIFT]
    out.thrift_tokens = out.thrift * (estate.tokens % 3)
    out.oratory = later * cards[Card.ORATORY]


@kernel
def measure(state: AleaPosition, box: Box, _constants: Constants, traits: Array[Traits]) -> float:
    players, rounds = box.num_players, box.rounds - state.round
    mean = 0.0
    for seat in range(players):
        mean += score(state, box, seat) / players
    for seat in range(players):
        out, place = traits[seat], place_of(box, seat, state.starter)
        out.lead = score(state, box, seat) - mean
        out.rounds = min(rounds, 5)
        out.crowd = 1 / players
        out.has_temple, out.equal_turns = box.has_temple, box.equal_turns
        out.place = place / (players - 1)
        out.starts = (min(rounds, 5) + players - 1 - place) // players
        measure_estate(state.players[seat].estate, state.players[seat].housing, rounds / (rounds + 2), out)
    return temperature(float(rounds))
