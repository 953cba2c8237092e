"""Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).

Places and velocities are complex numbers. A velocity v is allowed by a half-plane if
dot(v, normal) >= least. A wall's half-plane only limits the speed towards its nearest point,
which is simpler than the paper's and as safe.
"""

import math

import numpy as np

from sitpaa_ros.bench.crowds.rules import PERSON_SPEED, STEP
from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

_HORIZON, _WALL_HORIZON = 2.0, 0.5  # s
_NEIGHBOURHOOD = 5.0  # m
_ROOM = 0.025  # m added to each radius, as ORCA's discs would just graze
_TINY = 1e-9


@compiled
def avoiding(
    person: int, preferred: complex, places: Array, velocities: Array, radii: Array, walls: Array
) -> complex:
    """Return the velocity nearest to the preferred one that avoids the walls and other discs."""
    normals = np.empty(len(walls) + len(places), np.complex128)
    least, count = np.empty(len(normals)), 0
    place, velocity, radius = places[person], velocities[person], radii[person] + _ROOM
    for wall in walls:
        start, span = complex(wall[0], wall[1]), complex(wall[2] - wall[0], wall[3] - wall[1])
        away = place - start - span * min(max(_dot(place - start, span) / _dot(span, span), 0), 1)
        fastest = max(abs(away) - radius, 0.0) / _WALL_HORIZON
        if fastest < PERSON_SPEED:
            normals[count], least[count] = away / abs(away), -fastest
            count += 1
    rigid = count
    for other in range(len(places)):
        offset = places[other] - place
        if other != person and abs(offset) < _NEIGHBOURHOOD:
            reach = radius + radii[other] + _ROOM
            normal, change = _way_out(offset, velocity - velocities[other], reach)
            # Each makes half of the change, and counts on the other for the rest.
            normals[count], least[count] = normal, _dot(velocity, normal) + change / 2
            count += 1
    return _least_bad(preferred, normals[:count], least[:count], rigid)


@compiled
def _dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


@compiled
def _way_out(offset: complex, closing: complex, reach: float) -> tuple[complex, float]:
    """Return the outward normal of the velocity obstacle's nearest edge, and the way to it."""
    apart = abs(offset)
    horizon = _HORIZON if apart > reach else STEP
    from_centre = closing - offset / horizon
    if apart <= reach or -_dot(from_centre, offset) > reach * abs(from_centre):
        return from_centre / (abs(from_centre) + _TINY), reach / horizon - abs(from_centre)
    side = 1.0 if _dot(closing, 1j * offset) > 0 else -1.0
    normal = offset * complex(-reach, side * math.sqrt(apart**2 - reach**2)) / apart**2
    return normal, -_dot(closing, normal)


@compiled
def _least_bad(preferred: complex, normals: Array, least: Array, rigid: int) -> complex:
    """In a crush, loosen all but the first `rigid` half-planes by as little as will do."""
    best = _nearest_allowed(preferred, normals, least)
    if not math.isnan(best.real):
        return best
    best, too_little, enough = 0j, 0.0, least.max()  # which allows standing still
    for _ in range(12):
        slack, loosened = (too_little + enough) / 2, least.copy()
        for plane in range(rigid, len(least)):
            loosened[plane] -= slack
        velocity = _nearest_allowed(preferred, normals, loosened)
        if math.isnan(velocity.real):
            too_little = slack
        else:
            best, enough = velocity, slack
    return best


@compiled
def _nearest_allowed(preferred: complex, normals: Array, least: Array) -> complex:
    """Return NaN if nothing is allowed. A half-plane that rules out the best so far has the new
    best on its edge.
    """
    best = preferred
    for plane, normal in enumerate(normals):
        if _dot(best, normal) >= least[plane]:
            continue
        if abs(least[plane]) > PERSON_SPEED:
            return complex(math.nan, math.nan)
        foot, edge = least[plane] * normal, 1j * normal
        high = math.sqrt(PERSON_SPEED**2 - least[plane] ** 2)
        low = -high
        for earlier in range(plane):
            slope, lack = (
                _dot(edge, normals[earlier]),
                least[earlier] - _dot(foot, normals[earlier]),
            )
            if slope > _TINY:
                low = max(low, lack / slope)
            elif slope < -_TINY:
                high = min(high, lack / slope)
            elif lack > _TINY:
                low = math.inf
        if low > high:
            return complex(math.nan, math.nan)
        best = foot + edge * min(max(_dot(preferred, edge), low), high)
    return best
