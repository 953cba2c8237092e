"""UWB as a measurement model: four ranges to two knees, any of which a body may lengthen.

Each hypothesis branches on which links' shadows change in this round, and the likeliest branches
survive. Range errors are those of DWM1001 modules; docs/tracking.md gives the sources.
"""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.knees import BIASES, CENTRE, ERRORS, SHADOW, STATE_SIZE, STRIDE
from sitpaa_ros.legs.person import Point
from sitpaa_ros.tracking.strides import follow_strides, limit_speed
from sitpaa_ros.tracking.track import Track, correct, predict_motion, start

_RANGE_NOISE = 0.038  # m: between 0.021 in line of sight and 0.049 on blocked paths
_DRIFT, _DRIFT_TIME = 0.04, 8.0  # m, s
_OWN_BIAS, _COMMON_BIAS = 0.06, 0.15  # m that calibration leaves, on one link and on all
# m^2/s. Only a second sensor can follow the drift of a moving pair, or a bias that wanders.
_WORST_DRIFT, _BIAS_WANDER = 0.016, 0.0002
_STRIDE_SIZE, _STRIDE_TIME = 0.13, 0.8  # m, s

SHORTEST_ERROR, LONGEST_ERROR = -0.25, 2.3  # m; -0.14 and 1.63 have been measured, and 0.5 of bias
_IMPOSSIBLE = 40.0  # nats/s for each link whose error is beyond those
_WITHIN_THE_ROBOT = 0.3  # m from the antennas' midpoint, which is as impossible
_SHADOW_WANDER = 0.004  # m^2/s, of a shadow that lasts
_SHADOW_PRICE = 0.6  # nats/s; few shadows outlast some seconds
_STOPS, _JUMPS_AGAIN = 0.2, 0.15  # the chances that a change ends with a round, or jumps on
_STARTS, _ENDS = 0.2, 0.5  # per s, of a shadow's change
# The variance that a change adds, to all its links alike and to each by itself.
_JUMP = 0.7**2, 0.2**2  # m^2
_RAMP = 0.06, 0.01  # m^2/s
# Of the shadows, by their links as bits: a body hides one link, a leg, an antenna, or everything.
_SHARES = np.full(16, 0.01)
_SHARES[[1, 2, 4, 8]], _SHARES[[3, 12, 5, 10]], _SHARES[15] = 0.06, 0.1, 0.3

# A change has a bit for each link that it affects, and one more if it is a jump and no ramp.
_ALL_LINKS, _AS_A_JUMP, _CHANGES = 15, 16, 32
GOING_BEHIND = 3.0  # nats; a shadow on one antenna is commoner than a walk round the robot
_BRANCHES = 10  # that are worked out in each round, beside each hypothesis's own continuation


@compiled
def shadowed_links(track: Track) -> int:
    bits = 0
    for link in range(4):
        bits |= int(track.mean[ERRORS + link] > SHADOW) << link
    return bits


@compiled
def forward(antennas: Array, x: float, y: float) -> float:
    """Return how far a place is ahead of the line through the antennas."""
    left_x, left_y = antennas[0, 0] - antennas[1, 0], antennas[0, 1] - antennas[1, 1]
    ahead = (x - antennas[0, 0]) * left_y - (y - antennas[0, 1]) * left_x
    return ahead / math.hypot(left_x, left_y)


@compiled
def linearise(track: Track, metres: Array, antennas: Array, jacobian: Array) -> None:
    """Fill in the innovations and their jacobian. `antennas` is x, y and z above the knees."""
    mean = track.mean
    jacobian[:] = 0.0
    for link in range(4):
        track.innovation[link] = 0.0
        if math.isnan(metres[link]):
            continue
        sign, antenna = 1.0 if link < 2 else -1.0, antennas[(link & 1) ^ track.swapped]
        dx = mean[CENTRE] + sign * mean[STRIDE] - antenna[0]
        dy = mean[CENTRE + 1] + sign * mean[STRIDE + 1] - antenna[1]
        distance = max(math.sqrt(dx * dx + dy * dy + antenna[2] ** 2), 1e-3)
        for axis, slope in enumerate((dx / distance, dy / distance)):
            jacobian[link, CENTRE + axis], jacobian[link, STRIDE + axis] = slope, sign * slope
        jacobian[link, ERRORS + link] = jacobian[link, BIASES + link] = 1.0
        error = mean[ERRORS + link] + mean[BIASES + link]
        track.innovation[link] = metres[link] - error - distance


@compiled
def seed(track: Track, x: float, y: float, error: float, metres: Array, antennas: Array) -> float:
    """Begin a hypothesis at a place, with the shadows that this needs. Return their cost."""
    start(track, x, y, error)
    jacobian, covariance = np.empty((4, STATE_SIZE)), track.covariance
    linearise(track, metres, antennas, jacobian)
    for link in range(4):
        shadowed = track.innovation[link] > SHADOW
        track.mean[ERRORS + link] = track.innovation[link] if shadowed else 0.0
        covariance[ERRORS + link, ERRORS + link] = (0.2 if shadowed else _DRIFT) ** 2
        covariance[BIASES + link, BIASES : BIASES + 4] = _COMMON_BIAS**2
        covariance[BIASES + link, BIASES + link] += _OWN_BIAS**2
    covariance[STRIDE, STRIDE] = covariance[STRIDE + 1, STRIDE + 1] = _STRIDE_SIZE**2
    track.before[:] = track.mean
    track.steps[:] = -math.inf
    least, most = track.innovation.min(), track.innovation.max()
    if least < SHORTEST_ERROR or most > LONGEST_ERROR:
        return math.inf
    return -math.log(_SHARES[shadowed_links(track)]) + 4 * (most - least) if most > SHADOW else 0.0


@compiled
def branch(tracks: Array, t: float, dt: float, metres: Array, antennas: Array) -> Array:
    """Return the likeliest continuations of the hypotheses, after one round of ranges."""
    jacobians = np.empty((len(tracks), 4, STATE_SIZE))
    weights = np.empty((len(tracks), _CHANGES))
    witnessed = t - tracks[0].seen < 0.5  # alike for all, or being seen would count against one
    for index in range(len(tracks)):
        _predict(tracks[index], dt, witnessed)
        linearise(tracks[index], metres, antennas, jacobians[index])
        _weigh_branches(tracks[index], dt, metres, jacobians[index], weights[index])

    branches = np.empty(len(tracks) + _BRANCHES, tracks.dtype)
    for index in range(len(branches)):
        parent, change = (
            (index, 0) if index < len(tracks) else divmod(int(weights.argmax()), _CHANGES)
        )
        branches[index] = tracks[parent]
        track = branches[index]
        track.weight, weights[parent, change] = weights[parent, change], -math.inf
        track.changing = change & _ALL_LINKS
        errors = track.covariance[ERRORS : ERRORS + 4, ERRORS : ERRORS + 4]
        _add_change(errors, change, dt)
        _correct_ranges(track, jacobians[parent])
        middle = (antennas[0, 0] + antennas[1, 0]) / 2, (antennas[0, 1] + antennas[1, 1]) / 2
        follow_strides(track, t, dt, middle)
        track.weight -= limit_speed(track, t, dt, middle, shadowed_links(track) > 0)
        was_ahead = forward(antennas, track.before[CENTRE], track.before[CENTRE + 1]) >= 0
        if was_ahead and forward(antennas, track.mean[CENTRE], track.mean[CENTRE + 1]) < 0:
            track.weight -= GOING_BEHIND
        track.weight -= dt * _price(track, middle)
    return branches


@compiled
def _predict(track: Track, dt: float, witnessed: bool) -> None:
    mean, covariance = track.mean, track.covariance
    track.before[:] = mean
    predict_motion(track, dt)
    for index in range(STRIDE, BIASES):
        size, time = (_STRIDE_SIZE, _STRIDE_TIME) if index < ERRORS else (_DRIFT, _DRIFT_TIME)
        if index >= ERRORS and mean[index] > SHADOW:
            covariance[index, index] += _SHADOW_WANDER * dt
            continue
        decay = math.exp(-dt / time)
        mean[index] *= decay
        for other in range(STATE_SIZE):
            covariance[index, other] *= decay
            covariance[other, index] *= decay
        covariance[index, index] += size**2 * (1 - decay**2)
    if witnessed:
        for link in range(4):
            covariance[ERRORS + link, ERRORS + link] += _WORST_DRIFT * dt
            covariance[BIASES + link, BIASES + link] += _BIAS_WANDER * dt


@compiled
def _weigh_branches(track: Track, dt: float, metres: Array, jacobian: Array, out: Array) -> None:
    expected, shadowed = _innovation_covariance(track, jacobian), shadowed_links(track)
    heard, factor, rest = _AS_A_JUMP, np.empty((4, 4)), np.empty(4)
    for link in range(4):
        heard |= int(not math.isnan(metres[link])) << link
    for change in range(_CHANGES):
        for row in range(4):
            rest[row] = track.innovation[row]
            for column in range(4):
                factor[row, column] = expected[row, column]
        _add_change(factor, change & heard, dt)
        prior = _prior(change, track.changing, shadowed, dt)
        out[change] = track.weight + _log_probability(prior, factor, rest)


@compiled
def _innovation_covariance(track: Track, jacobian: Array) -> Array:
    """Return it for a round in which no shadow changes."""
    expected = np.zeros((4, 4))
    for row in range(4):
        expected[row, row] += _RANGE_NOISE**2
        for left in range(STATE_SIZE):
            if jacobian[row, left]:
                for right in range(STATE_SIZE):
                    shared = jacobian[row, left] * track.covariance[left, right]
                    for column in range(4):
                        expected[row, column] += shared * jacobian[column, right]
    return expected


@compiled
def _prior(change: int, changing: int, shadowed: int, dt: float) -> float:
    """Return the probability of a change, given the links that were changing or are shadowed."""
    links = change & _ALL_LINKS
    if not links:
        return 0.0 if change else _STOPS if changing else 1.0
    if links == changing:
        return (1 - _STOPS) * (_JUMPS_AGAIN if change & _AS_A_JUMP else 1 - _JUMPS_AGAIN)
    rate = (_STARTS + _ENDS * (links & shadowed == links)) * _SHARES[links]
    return min((rate + _ENDS * (links == shadowed)) * max(dt, 1e-3), 1.0) / 2


@compiled
def _add_change(covariance: Array, change: int, dt: float) -> None:
    common, own = _JUMP if change & _AS_A_JUMP else (_RAMP[0] * dt, _RAMP[1] * dt)
    for row in range(4):
        for column in range(4):
            if change >> row & change >> column & 1:
                covariance[row, column] += common + own * (row == column)


@compiled
def _log_probability(prior: float, covariance: Array, rest: Array) -> float:
    """Of the prior and a Gaussian innovation, less a constant. It eliminates in both arrays."""
    distance, determinant = 0.0, 1.0
    for pivot in range(4):
        variance = covariance[pivot, pivot]
        distance += rest[pivot] ** 2 / variance
        determinant *= variance
        for row in range(pivot + 1, 4):
            share = covariance[row, pivot] / variance
            rest[row] -= share * rest[pivot]
            for column in range(pivot + 1, 4):
                covariance[row, column] -= share * covariance[pivot, column]
    return (math.log(prior**2 / determinant) - distance) / 2 if prior else -math.inf


@compiled
def _correct_ranges(track: Track, jacobian: Array) -> None:
    predicted = track.mean.copy()
    for link in range(4):
        innovation = track.innovation[link]
        for index in range(STATE_SIZE):
            innovation -= jacobian[link, index] * (track.mean[index] - predicted[index])
        correct(track, jacobian[link], innovation, _RANGE_NOISE**2)


@compiled
def _price(track: Track, middle: Point) -> float:
    """Return the nats a second that speak against this hypothesis's errors and place."""
    price = _SHADOW_PRICE * (shadowed_links(track) > 0)
    distance = math.hypot(track.mean[CENTRE] - middle[0], track.mean[CENTRE + 1] - middle[1])
    price += _IMPOSSIBLE * (distance < _WITHIN_THE_ROBOT)
    for link in range(4):
        error = track.mean[ERRORS + link] + track.mean[BIASES + link]
        beyond = max(SHORTEST_ERROR - error, error - LONGEST_ERROR, 0.0)
        price += _IMPOSSIBLE * min(beyond / 0.2, 1.0)
    return price
