"""The tracker's loops over points. They are compiled: NumPy is slow on a few dozen rows."""

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

LOW = 0.65  # m; what is below this may be a body on the floor

_LEAKAGE_RANGE = 0.4  # m; every real capture has false points at about 0.25 m
_FASTEST_LIMB = 4.0  # m/s
_CLUTTER_SKIRT = 0.15  # m/s; a still object also shows in the Doppler bins next to zero
_BEARING_ERROR = 0.3  # rad, by which the Doppler of a still object is mispredicted while driving
_HEIGHT_WEIGHT = 0.3  # a body is about three times as tall as it is wide
_CLUSTER_RADIUS = 0.45  # m
_MOST_SEEDS = 64
_POOLED_TIME = 0.3  # s
_POOLED_POINTS = 8  # at least, however old: fewer would let one stray point decide


@compiled
def _inside(x: float, y: float, z: float, boxes: Array) -> bool:
    for box in boxes:
        if box[0] <= x <= box[1] and box[2] <= y <= box[3] and box[4] <= z <= box[5]:
            return True
    return False


@compiled
def _is_clutter(slow: Array, points: Array) -> bool:
    """Where the firmware leaves clutter in, a still object has a point with no Doppler at all."""
    for point in points:  # noqa: SIM110 (numba compiles no generator)
        if point[3] == 0 and _are_close(slow, point):
            return True
    return False


@compiled
def placed_points(
    points: Array,
    rotation: Array,
    origin: Array,
    volume: Array,
    zones: Array,
    pose: tuple[float, float, float],
    velocity: tuple[float, float],
) -> Array:
    """Return x, y, z and Doppler in the fixed frame of the points that may lie on a person.

    `rotation` and `origin` are the mount's, and `velocity` is the radar's in the base frame.
    """
    speed = math.hypot(velocity[0], velocity[1])
    slowest = _CLUTTER_SKIRT if speed > 0.02 else 0.0
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    kept, count = np.empty((len(points), 4)), 0
    for point in points:
        dx = rotation[0, 0] * point[0] + rotation[0, 1] * point[1] + rotation[0, 2] * point[2]
        dy = rotation[1, 0] * point[0] + rotation[1, 1] * point[1] + rotation[1, 2] * point[2]
        dz = rotation[2, 0] * point[0] + rotation[2, 1] * point[1] + rotation[2, 2] * point[2]
        x, y, z = origin[0] + dx, origin[1] + dy, origin[2] + dz
        # Without a height the points come from the floor, and only their plan range is known.
        distance = math.sqrt(dx * dx + dy * dy + (dz * dz if origin[2] else 0.0))
        if distance < _LEAKAGE_RANGE or not _inside(x, y, z, volume) or _inside(x, y, z, zones):
            continue
        closing = (velocity[0] * dx + velocity[1] * dy) / distance
        doubt = _BEARING_ERROR * math.sqrt(max(speed**2 - closing**2, 0.0))
        doppler = point[3] + closing
        if abs(doppler) < slowest + doubt or abs(doppler) > _FASTEST_LIMB:
            continue
        if abs(doppler) < _CLUTTER_SKIRT and _is_clutter(point, points):
            continue
        kept[count, 0] = pose[0] + cos * x - sin * y
        kept[count, 1] = pose[1] + sin * x + cos * y
        kept[count, 2] = z
        kept[count, 3] = 0.0 if math.isnan(doppler) else doppler
        count += 1
    return kept[:count]


@compiled
def share_out(points: Array, claims: Array) -> tuple[Array, Array]:
    """Give each point to the nearest claim that reaches it, and cluster the rest.

    A claim is x, y, z, its reach, its reach for low points, and a handicap, in metres. Return the
    points sorted by owner, and where each owner's begin: first the claims, then the new clusters.
    """
    owners = np.full(len(points), -1)
    for index, point in enumerate(points):
        least = np.inf
        for owner, claim in enumerate(claims):
            apart = math.sqrt((point[0] - claim[0]) ** 2 + (point[1] - claim[1]) ** 2)
            cost = apart + claim[5] + _HEIGHT_WEIGHT * abs(point[2] - claim[2])
            if apart < claim[4 if point[2] < LOW else 3] and cost < least:
                owners[index], least = owner, cost
    groups = len(claims)
    while groups < len(claims) + 4 and _take_densest(points, owners, groups):
        groups += 1

    ordered, starts, count = np.empty_like(points), np.zeros(groups + 1, np.int64), 0
    for group in range(groups):
        for index in range(len(points)):
            if owners[index] == group:
                for column in range(4):
                    ordered[count, column] = points[index, column]
                count += 1
        starts[group + 1] = count
    return ordered[:count], starts


@compiled
def _take_densest(points: Array, owners: Array, owner: int) -> bool:
    """Give `owner` the fullest upright cylinder of unowned points, if it holds two or more."""
    free = np.flatnonzero(owners < 0)
    best, most = 0, 1
    for seed in free[:: len(free) // _MOST_SEEDS + 1]:
        count = 0
        for index in free:
            count += _are_close(points[seed], points[index])
        if count > most:
            best, most = seed, count
    if most > 1:
        for index in free:
            if _are_close(points[best], points[index]):
                owners[index] = owner
    return most > 1


@compiled
def _are_close(first: Array, second: Array) -> bool:
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2 < _CLUSTER_RADIUS**2


@compiled
def pool_points(
    pool: Array, filled: int, points: Array, t: float
) -> tuple[float, float, float, float, Array, Array]:
    """Add points to a ring of x, y, z and t that has taken `filled` rows so far.

    Return the new points' mean x, y and Doppler, and the median height, centre and covariance of
    the recent ones.
    """
    x = y = doppler = 0.0
    for point in points:
        row = pool[filled % len(pool)]
        row[0], row[1], row[2], row[3] = point[0], point[1], point[2], t
        x, y, doppler, filled = x + point[0], y + point[1], doppler + point[3], filled + 1

    heights, centre, covariance = np.empty(len(pool)), np.zeros(3), np.zeros((3, 3))
    count = 0
    while count < min(filled, len(pool)):
        row = pool[(filled - 1 - count) % len(pool)]
        if count >= _POOLED_POINTS and t - row[3] >= _POOLED_TIME - 0.02:
            break
        heights[count] = row[2]
        count += 1
        for a in range(3):
            centre[a] += row[a]
            for b in range(3):
                covariance[a, b] += row[a] * row[b]
    centre /= count
    for a in range(3):
        for b in range(3):
            covariance[a, b] = covariance[a, b] / count - centre[a] * centre[b]
    new = len(points)
    return x / new, y / new, doppler / new, np.median(heights[:count]), centre, covariance
