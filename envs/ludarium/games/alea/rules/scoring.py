"""A16 to A19."""

from ludarium.authoring import count_bits, inlined, kernel, natural, scratch
from ludarium.games.alea.rules.state import (
    COLOURS,
    GREY,
    HALF,
    KINDS,
    MAN,
    WOMAN,
    AleaPosition,
    Box,
    Card,
    Estate,
    Housing,
    Player,
)

ABOVE_ANY_VALUE = 10_000  # more than all patricians together can be worth


new_housing, new_estate = scratch(Housing), scratch(Estate)


@inlined
def nth_value(box: Box, ranks: int, n: int) -> int:
    """The value of the nth best patrician of one sort, or 0 if there are fewer. No value exceeds that for n = 0."""
    upper = natural(ranks >> HALF)
    if upper:
        if n <= count_bits(upper):
            return int(box.nth_values[1][natural(n)][upper])
        n -= count_bits(upper)
    return int(box.nth_values[0][natural(min(n, HALF + 1))][ranks & (1 << HALF) - 1])


@inlined
def province_effect(estate: Estate, box: Box, colour: int, homes: int) -> tuple[int, int, int]:
    """A17. With `homes` provinces of a colour, one more houses so many, of such a value, and is occupied or not."""
    men, women = estate.patricians[colour * 2 + MAN], estate.patricians[colour * 2 + WOMAN]
    housed = int(count_bits(men) > homes) + int(count_bits(women) > homes)
    value = nth_value(box, men, homes + 1) + nth_value(box, women, homes + 1)
    return housed, value, int(count_bits(men) + count_bits(women) > homes)


@inlined
def patrician_effect(estate: Estate, box: Box, tile: int) -> tuple[int, int, int]:
    """Likewise for one more patrician, who takes a free bed of its colour or that of a less valuable one."""
    sort, rank = natural(box.patrician_sort[tile]), natural(box.patrician_rank[tile])
    homes, alike = estate.provinces[sort >> 1], estate.patricians[sort]
    value = max(0, box.patrician_value[rank] - nth_value(box, alike, homes))
    occupied = count_bits(alike) + count_bits(estate.patricians[sort ^ 1]) < homes
    return int(count_bits(alike) < homes), int(value), int(occupied)


@kernel
def move_in(housing: Housing, effect: tuple[int, int, int]) -> None:
    housed, value, occupied = effect
    housing.housed += housed
    housing.housed_value += value
    housing.homeless_value -= value
    housing.occupied += occupied


@kernel
def add_province(estate: Estate, box: Box, tile: int) -> None:
    colour = natural(box.province_colour[tile])
    homes = estate.provinces[colour]
    if colour != GREY:
        move_in(estate.at_home, province_effect(estate, box, colour, homes))
        estate.colours += homes == 0
        estate.most_provinces = max(estate.most_provinces, homes + 1)
    estate.provinces[colour] += 1
    estate.at_home.provinces += 1
    estate.province_points += box.province_value[tile]


@kernel
def add_patrician(estate: Estate, box: Box, tile: int) -> None:
    sort, rank = natural(box.patrician_sort[tile]), natural(box.patrician_rank[tile])
    alike, partners = count_bits(estate.patricians[sort]), count_bits(estate.patricians[sort ^ 1])
    estate.at_home.homeless_value += box.patrician_value[rank]
    move_in(estate.at_home, patrician_effect(estate, box, tile))
    estate.patricians[sort] |= 1 << rank
    estate.patrician_count += 1
    estate.most_patricians = max(estate.most_patricians, alike + partners + 1)
    estate.couples += (alike == 0) & (partners > 0)


@kernel
def house_one_sex(estate: Estate, box: Box, sex: int, mandate: bool, housing: Housing) -> None:
    """Houses one sex from the most valuable down: in its own colour if there is a bed, and if not in a grey one."""
    anywhere = housing.provinces if mandate else estate.provinces[GREY] + estate.cards[Card.COLONY]
    for rank in range(box.patrician_ranks - 1, -1, -1):
        held = at_home = 0
        for colour in range(COLOURS):
            ranks = estate.patricians[colour * 2 + sex] >> rank
            held += ranks & 1
            at_home += ranks & (count_bits(ranks) <= estate.provinces[colour] * (not mandate))
        guests = min(held - at_home, anywhere)
        anywhere -= guests
        move_in(housing, (at_home + guests, (at_home + guests) * box.patrician_value[rank], 0))


@kernel
def house_by_mandate(estate: Estate, box: Box, housing: Housing) -> None:
    """One sex can live anywhere, so it fills the provinces that the other leaves empty."""
    housing.homeless_value += housing.housed_value
    housing.housed = housing.housed_value = 0
    house_one_sex(estate, box, MAN, estate.cards[Card.MANDATE_MEN] > 0, housing)
    house_one_sex(estate, box, WOMAN, estate.cards[Card.MANDATE_WOMEN] > 0, housing)
    housing.occupied = min(housing.provinces, housing.housed)


@kernel
def house_in_grey(estate: Estate, box: Box, provinces: int, housing: Housing) -> None:
    """Without a Mandate, each grey province takes one colour. Its gain never rises with more, so greed is exact.

    Equal gains house equal values, so A18 has nothing more to prefer.
    """
    added = new_estate().provinces
    for _grey in range(provinces):
        best = 0
        for colour in range(COLOURS):
            _, value, occupied = province_effect(estate, box, colour, estate.provinces[colour] + added[colour])
            best = max(best, (value + occupied) << 3 | GREY - colour)
        colour = natural(GREY - (best & 7))
        move_in(housing, province_effect(estate, box, colour, estate.provinces[colour] + added[colour]))
        added[colour] += 1


@kernel
def house(estate: Estate, box: Box, with_cards: bool, housing: Housing) -> int:
    """A17 and A18, into `housing`. Returns the points of provinces, Colonies and patricians together."""
    at_home, colonies = estate.at_home, estate.cards[Card.COLONY] * with_cards
    housing.provinces, housing.occupied = at_home.provinces + colonies, at_home.occupied
    housing.housed, housing.housed_value = at_home.housed, at_home.housed_value
    housing.homeless_value = at_home.homeless_value
    if with_cards and estate.cards[Card.MANDATE_MEN] | estate.cards[Card.MANDATE_WOMEN]:
        house_by_mandate(estate, box, housing)
    elif estate.provinces[GREY] + colonies:
        house_in_grey(estate, box, estate.provinces[GREY] + colonies, housing)
    empty = housing.provinces - housing.occupied
    return estate.province_points + colonies - empty + housing.housed_value


@kernel
def card_points(estate: Estate) -> int:
    """A19. Colonies and Mandates act through the housing instead, and Thrift through the tokens."""
    cards, held = estate.cards, 0
    if cards[Card.ORATORY]:
        for kind in range(KINDS):
            held += cards[kind]
    return (
        cards[Card.CONQUEST] * estate.at_home.provinces
        + cards[Card.EXPANSE] * estate.colours
        + cards[Card.STRONGHOLD] * 2 * estate.most_provinces
        + cards[Card.CENSUS] * (estate.patrician_count // 2)
        + cards[Card.DYNASTY] * estate.most_patricians
        + cards[Card.MARRIAGE] * 2 * estate.couples
        + cards[Card.PIETY] * estate.fortuna_tiles
        + cards[Card.ORATORY] * held
        + cards[Card.TRIUMPH] * 3
    )


@kernel
def token_points(estate: Estate) -> int:
    tokens = natural(estate.tokens)
    return tokens // 2 + estate.cards[Card.THRIFT] * (tokens // 3)


@kernel
def points_without_tokens(estate: Estate, box: Box, housing: Housing) -> int:
    return house(estate, box, True, housing) + estate.fortuna_points + card_points(estate)


@kernel
def points_without_cards(estate: Estate, box: Box, housing: Housing) -> int:
    """Also without tokens."""
    return house(estate, box, False, housing) + estate.fortuna_points


@kernel
def rescore(player: Player, box: Box) -> None:
    """Call it whenever anything in the estate but its tokens has changed."""
    player.points = points_without_tokens(player.estate, box, player.housing)
    player.open_points = points_without_cards(player.estate, box, player.open_housing)


@kernel
def score(state: AleaPosition, box: Box, seat: int) -> int:
    """A16."""
    return state.players[seat].points + token_points(state.players[seat].estate)


@kernel
def open_score(state: AleaPosition, seat: int) -> int:
    """The score without Senate cards, which everyone can work out."""
    return state.players[seat].open_points + natural(state.players[seat].estate.tokens) // 2


@kernel
def standing(state: AleaPosition, box: Box, seat: int) -> int:
    """A18. The highest score wins; then the highest value of patricians without a home."""
    return score(state, box, seat) * ABOVE_ANY_VALUE + state.players[seat].housing.homeless_value
