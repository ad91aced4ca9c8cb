"""A16 to A19."""

import numpy as np

from ludarium.authoring import assign, clear, kernel, scratch
from ludarium.games.alea.rules.state import (
    COLOURS,
    GREY,
    KINDS,
    MAN,
    MAX_COUNT,
    WOMAN,
    AleaPosition,
    Box,
    Card,
    Estate,
    Housing,
    Player,
)

BITS_SET = np.array([ranks.bit_count() for ranks in range(1 << MAX_COUNT)], np.int8)
ABOVE_ANY_VALUE = 10_000  # more than all patricians together can be worth


new_housing, new_estate = scratch(Housing), scratch(Estate)


@kernel
def count_of(ranks: int) -> int:
    return int(BITS_SET[ranks])


@kernel
def best_values(box: Box, ranks: int, beds: int) -> int:
    """The total value of the best `beds` patricians of one colour and sex."""
    total = 0
    for rank in range(box.patrician_ranks - 1, -1, -1):
        taken = (ranks >> rank & 1) * (beds > 0)
        total += taken * box.patrician_value[rank]
        beds -= taken
    return total


@kernel
def house_one_sex(estate: Estate, box: Box, sex: int, mandate: bool, housing: Housing) -> None:
    """Houses one sex from the most valuable down: in its own colour if there is a bed, and if not in a grey one."""
    anywhere = housing.provinces if mandate else estate.provinces[GREY] + estate.cards[Card.COLONY]
    for rank in range(box.patrician_ranks - 1, -1, -1):
        for colour in range(COLOURS):
            ranks = estate.patricians[colour * 2 + sex] >> rank
            if ranks & 1:
                at_home = not mandate and count_of(ranks) <= estate.provinces[colour]
                if at_home or anywhere:
                    anywhere -= not at_home
                    housing.housed += 1
                    housing.housed_value += box.patrician_value[rank]


@kernel
def merit(box: Box, men: int, women: int, provinces: int) -> int:
    """A18's order of preference for one colour in so many provinces: points first, then less value housed."""
    housed = best_values(box, men, provinces) + best_values(box, women, provinces)
    return (housed + min(provinces, count_of(men) + count_of(women))) * ABOVE_ANY_VALUE - housed


@kernel
def house_by_colour(estate: Estate, box: Box, housing: Housing) -> None:
    """Without a Mandate, each grey province takes one colour. Its gain never rises with more, so greed is exact."""
    homes = new_estate().provinces
    for colour in range(COLOURS):
        homes[colour] = estate.provinces[colour]
    for _ in range(estate.provinces[GREY] + estate.cards[Card.COLONY]):
        best, best_gain = 0, -1
        for colour in range(COLOURS):
            men, women = estate.patricians[colour * 2 + MAN], estate.patricians[colour * 2 + WOMAN]
            gain = merit(box, men, women, homes[colour] + 1) - merit(box, men, women, homes[colour])
            if gain > best_gain:
                best, best_gain = colour, gain
        homes[best] += 1
    for colour in range(COLOURS):
        men, women = estate.patricians[colour * 2 + MAN], estate.patricians[colour * 2 + WOMAN]
        if homes[colour] and men | women:
            housed = min(homes[colour], count_of(men)) + min(homes[colour], count_of(women))
            housing.housed += housed
            housing.housed_value += best_values(box, men, homes[colour]) + best_values(box, women, homes[colour])
            housing.occupied += min(homes[colour], housed)


@kernel
def house(estate: Estate, box: Box, housing: Housing) -> int:
    """A17 and A18, into a blank `housing`. Returns the points of provinces, Colonies and patricians together."""
    housing.provinces = estate.cards[Card.COLONY]
    for colour in range(COLOURS + 1):
        housing.provinces += estate.provinces[colour]
    if estate.cards[Card.MANDATE_MEN] or estate.cards[Card.MANDATE_WOMEN]:
        # One sex can live anywhere, so it fills the provinces that the other leaves empty.
        house_one_sex(estate, box, MAN, estate.cards[Card.MANDATE_MEN] > 0, housing)
        house_one_sex(estate, box, WOMAN, estate.cards[Card.MANDATE_WOMEN] > 0, housing)
        housing.occupied = min(housing.provinces, housing.housed)
    else:
        house_by_colour(estate, box, housing)
    housing.homeless_value = -housing.housed_value
    for ranks in estate.patricians:
        if ranks:
            housing.homeless_value += best_values(box, ranks, MAX_COUNT)
    empty = housing.provinces - housing.occupied
    return estate.province_points + estate.cards[Card.COLONY] - empty + housing.housed_value


@kernel
def card_points(estate: Estate, kind: int) -> int:
    """A19. What one card of this kind scores. Colonies and Mandates act through the housing instead."""
    tiles, colours, most_tiles = estate.provinces[GREY], 0, 0
    patricians = most_patricians = couples = 0
    for colour in range(COLOURS):
        men, women = count_of(estate.patricians[colour * 2 + MAN]), count_of(estate.patricians[colour * 2 + WOMAN])
        tiles += estate.provinces[colour]
        colours += estate.provinces[colour] > 0
        most_tiles = max(most_tiles, estate.provinces[colour])
        patricians += men + women
        most_patricians = max(most_patricians, men + women)
        couples += min(men, women, 1)
    points = 0
    match kind:
        case Card.CONQUEST:
            points = tiles
        case Card.EXPANSE:
            points = colours
        case Card.STRONGHOLD:
            points = 2 * most_tiles
        case Card.CENSUS:
            points = patricians // 2
        case Card.DYNASTY:
            points = most_patricians
        case Card.MARRIAGE:
            points = 2 * couples
        case Card.PIETY:
            points = estate.fortuna_tiles
        case Card.THRIFT:
            points = estate.tokens // 3
        case Card.ORATORY:
            for cards in estate.cards:
                points += cards
        case Card.TRIUMPH:
            points = 3
    return points


@kernel
def token_points(estate: Estate) -> int:
    return estate.tokens // 2 + estate.cards[Card.THRIFT] * (estate.tokens // 3)


@kernel
def points_without_tokens(estate: Estate, box: Box, housing: Housing) -> int:
    points = house(estate, box, housing) + estate.fortuna_points
    for kind in range(KINDS):
        if estate.cards[kind] and kind != Card.THRIFT:
            points += estate.cards[kind] * card_points(estate, kind)
    return points


@kernel
def rescore(player: Player, box: Box) -> None:
    """Call it whenever anything in the estate but its tokens has changed."""
    clear(player.housing)
    clear(player.open_housing)
    player.points = points_without_tokens(player.estate, box, player.housing)
    if player.card_count:
        openly = new_estate()
        assign(openly, player.estate)
        openly.cards.fill(0)
        player.open_points = points_without_tokens(openly, box, player.open_housing)
    else:
        player.open_points = player.points
        assign(player.open_housing, player.housing)


@kernel
def score(state: AleaPosition, box: Box, seat: int) -> int:
    """A16."""
    return state.players[seat].points + token_points(state.players[seat].estate)


@kernel
def open_score(state: AleaPosition, seat: int) -> int:
    """The score without Senate cards, which everyone can work out."""
    return state.players[seat].open_points + state.players[seat].estate.tokens // 2


@kernel
def standing(state: AleaPosition, box: Box, seat: int) -> int:
    """A18. The highest score wins; then the highest value of patricians without a home."""
    return score(state, box, seat) * ABOVE_ANY_VALUE + state.players[seat].housing.homeless_value
