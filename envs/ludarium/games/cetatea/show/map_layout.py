"""Where the positions of any time map are drawn."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ludarium.games.cetatea.rules.routes import Network

Floats = NDArray[np.float64]

ROUNDS = 300
MOST_UNTANGLED = 4
SIDES = 16
_SHARES = (0.3, 0.4, 0.5, 0.6, 0.7)


def _hops(network: Network) -> Floats:
    """The links between each two positions. Parts that no road joins count as just out of reach."""
    hops = np.full((network.places, network.places), np.inf)
    np.fill_diagonal(hops, 0)
    for one, other in network.links:
        hops[one, other] = hops[other, one] = 1
    for via in range(network.places):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    return np.where(np.isinf(hops), hops[np.isfinite(hops)].max() + 1, hops)


def _directions(points: Floats) -> tuple[Floats, Floats]:
    offsets = points[:, None] - points
    lengths = np.linalg.norm(offsets, axis=2, keepdims=True)
    return offsets / np.maximum(lengths, 1e-9), lengths


def crossings(network: Network, points: Floats) -> NDArray[np.intp]:
    """[pairs, 2]: the numbers of the links that cross."""
    starts, ends = (points @ [1, 1j])[np.reshape(network.links, (-1, 2)).astype(int).T]
    sides = [((tips - starts[:, None]) * (ends - starts).conj()[:, None]).imag for tips in (starts, ends)]
    straddles = sides[0] * sides[1] < -1e-6
    return np.argwhere(np.triu(straddles & straddles.T))


def _untangled(network: Network, points: Floats, size: Floats, spacing: float) -> Floats:
    """A long road between two others overshoots their junction. Putting its end between its neighbours undoes that."""
    for _ in range(MOST_UNTANGLED):
        tries = [points]
        for place in {place for link in crossings(network, points)[:1].ravel() for place in network.links[link]}:
            moved = points.copy()
            moved[place] = points[[sum(link) - place for link in network.links if place in link]].mean(axis=0)
            tries.append(_spaced(moved, size, spacing))
        points = min(tries, key=lambda tried: len(crossings(network, tried)))
    return points


def _spaced(points: Floats, size: Floats, spacing: float) -> Floats:
    for _ in range(ROUNDS):
        directions, lengths = _directions(points)
        points = np.clip(points + (directions * np.maximum(spacing - lengths, 0)).sum(axis=1) / 4, 0, size)
    return points


@lru_cache(maxsize=16)
def lay_out(network: Network, width: float, height: float, spacing: float) -> list[tuple[float, float]]:
    """A point for each position, by stress majorization. It starts from one lane a road, with time running right."""
    hops, count = _hops(network), network.places
    lanes = [next(lane for lane, road in enumerate(network.roads) if place in road) for place in range(count)]
    points = np.stack([hops[network.start], np.array(lanes) + 0.1 * np.sin(np.arange(count))], axis=1)
    weights = np.where(hops > 0, 1 / np.maximum(hops, 1) ** 2, 0)[..., None]
    for _ in range(ROUNDS):
        wanted = points + hops[..., None] * _directions(points)[0]
        points = (points + (weights * wanted).sum(axis=1) / weights.sum(axis=1)) / 2
    points -= points.mean(axis=0)
    along = points[hops[network.start].argmax()] - points[network.start]
    along /= max(float(np.linalg.norm(along)), 1e-9)
    points = points @ np.array([along, [-along[1], along[0]]]).T
    size, extent = np.array([width, height]), np.ptp(points, axis=0)
    points = (points - points.min(axis=0) - extent / 2) / np.maximum(extent, 1) * size + size / 2
    points = _untangled(network, _spaced(points, size, spacing), size, spacing)
    return [(round(float(x), 1), round(float(y), 1)) for x, y in points]


@lru_cache(maxsize=16)
def free_sides(network: Network, points: tuple[tuple[float, float], ...], distance: float) -> list[list[float]]:
    """For each position, two bearings (in turns, clockwise from the top) in which a marker hides the least."""
    places, bearings = np.array(points), np.arange(SIDES) / SIDES
    along = [places[one] + share * (places[other] - places[one]) for one, other in network.links for share in _SHARES]
    ways = np.stack([np.sin(bearings * math.tau), -np.cos(bearings * math.tau)], axis=1)
    sides = []
    for place, centre in enumerate(places):
        spots = centre + distance * ways
        to_others = np.linalg.norm(spots[:, None] - np.delete(places, place, axis=0), axis=2) - distance
        to_links = np.linalg.norm(spots[:, None] - np.reshape(along, (-1, 2)), axis=2)
        room = np.concatenate([to_others, to_links], axis=1).min(axis=1).clip(max=0.8 * distance)
        room = (room - 2 * abs(ways[:, 0]) - (spots[:, 0] > places[:, 0].max()) * distance).round(3)
        best = int(room.argmax())
        sides.append(
            [float(bearings[best]), float(bearings[np.where(ways @ ways[best] < 0.1, room, -np.inf).argmax()])]
        )
    return sides
