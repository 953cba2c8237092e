"""Keeping the wearer's hypotheses few and different: weighing, seeding and pruning them.

Those that descend from one seed are a family: one answer to where the wearer is.
"""

from __future__ import annotations

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.knees import BIASES, CENTRE, ERRORS, STATE_SIZE, VELOCITY
from sitpaa_ros.tracking.detections import MOVED, Detections, take
from sitpaa_ros.tracking.ranging import GOING_BEHIND, forward, seed, shadowed_links
from sitpaa_ros.tracking.track import GATE, LATELY, Track, gate_distance, place_at, with_room
from sitpaa_ros.tracking.view import EMPTY, View, visibility

NEW = -1
_MOST, _MOST_FAMILIES = 14, 8
_HOPELESS = 30.0  # nats behind the likeliest
_SURGE, _VELOCITY_ERROR = 0.4, 0.15  # m/s by which the knees surge at each step, and by chance
_SETTLED = 3.0  # s of age, before which the first guess has proved little
_STANDING, _AT_HAND = (
    2.0,
    0.45,
)  # s without three steps, after which only a spot this near is theirs
_UNSHOWN = 1.0  # s
_UNPROVED_SWAP = 6.0  # nats behind
_SAME_PLACE = 0.3  # m
# What a seed starts behind the likeliest hypothesis, in nats.
_LOST, _UNKNOWN_SHADOW = 10.0, 8.0
# A thing that keeps still is the same evidence in every scan, so these are small: nats for a
# hypothesis with nothing detected at its place, and for one whose place is seen to be empty.
_LIKENESS = 1.0  # nats for a detection that has all the evidence of a person
_MISSED, _SEEN_THROUGH, _TEMPERING = 1.4, 3.0, 0.2


@compiled
def witness(tracks: Array, t: float, seen: Detections, velocities: Array, view: View) -> None:
    """Correct each hypothesis by the nearest detections in its gate, and weigh it by them.

    `velocities` are those of whom each belongs to, so that no passer-by takes the wearer along.
    """
    for track in tracks:
        if seen.is_vague and track.id != tracks[0].id:
            continue
        first, second = _gated(track, t, seen, velocities)
        if first >= 0:
            misfit = take(track, t, seen, first, second if seen.per_person > 1 else -1)
            track.shown = track.seen if seen.rows[first, 2] else track.shown
            if seen.rows[first, 2] == MOVED:
                track.moved = track.seen
            evidence = _LIKENESS * seen.rows[first, 2] - _TEMPERING * min(misfit, GATE)
        else:
            x, y = place_at(track, seen.t - t)
            evidence = -_SEEN_THROUGH if visibility(view, x, y) == EMPTY else -_MISSED
        track.weight += 0.0 if seen.is_vague else evidence


@compiled
def _gated(track: Track, t: float, seen: Detections, velocities: Array) -> tuple[int, int]:
    """Return the rows of the two nearest detections in the gate; -1 for none."""
    first = second = -1
    nearest = next_nearest = GATE
    takes_any = _may_be_anything(track, t)
    for row in range(len(seen.rows)):
        if not (takes_any or seen.rows[row, 2]):
            continue
        x, y = seen.rows[row, 0], seen.rows[row, 1]
        distance = gate_distance(track, seen.t - t, x, y, seen.spread)
        vx, vy = (
            track.mean[VELOCITY] - velocities[row, 0],
            track.mean[VELOCITY + 1] - velocities[row, 1],
        )
        if math.hypot(vx, vy) > _SURGE:
            distance += ((math.hypot(vx, vy) - _SURGE) / _VELOCITY_ERROR) ** 2
        if seen.is_vague and t - track.steps[2] > _STANDING:
            distance += GATE * (math.hypot(x - track.mean[0], y - track.mean[1]) > _AT_HAND)
        if distance < nearest:
            first, second, nearest, next_nearest = row, first, distance, nearest
        elif distance < next_nearest:
            second, next_nearest = row, distance
    return first, second


@compiled
def distrust_swaps(tracks: Array, t: float) -> None:
    """Keep swapped antennas out of the lead, unless a scan shows that to be right."""
    leading = max([-math.inf] + [track.weight for track in tracks if not track.swapped])
    for track in tracks:
        # A post that has caught the track stays put while the wearer strides on.
        walks = math.hypot(track.mean[VELOCITY], track.mean[VELOCITY + 1]) > _VELOCITY_ERROR
        is_proved = t - track.shown < _UNSHOWN and (walks or t - track.steps[2] > _STANDING)
        if track.swapped and not is_proved and leading > -math.inf:
            track.weight = min(track.weight, leading - _UNPROVED_SWAP)


@compiled
def _may_be_anything(track: Track, t: float) -> bool:
    """Tell whether a hypothesis may take what shows nothing of a person, as legs by a wall do not.

    A door frame looks the same, and must not catch a track whose wearer walks on behind it.
    """
    stands = t - track.steps[2] > _STANDING
    return bool(t - track.seen < LATELY and (stands or t - track.shown < _UNSHOWN))


@compiled
def survivors(tracks: Array) -> Array:
    """Return the likeliest hypothesis of each family, then others that differ; the best first."""
    kept, count, families = np.empty(_MOST, np.int64), 0, 0
    weights = np.array([track.weight for track in tracks])
    best = weights.max()
    while count < _MOST and weights.max() > best - _HOPELESS:
        index = int(weights.argmax())
        weights[index], track = -math.inf, tracks[index]
        related = twin = False
        for other in kept[:count]:
            if tracks[other].id == track.id:
                related = True
                twin |= tracks[other].changing == track.changing and (
                    shadowed_links(tracks[other]) == shadowed_links(track)
                )
        if related:
            wanted = not twin and count - families < _MOST - _MOST_FAMILIES
        else:
            x, y = place_at(track, 0.0)
            wanted = families < _MOST_FAMILIES
            for other in kept[:count]:
                wanted &= not _is_at(tracks[other], x, y, track.swapped)
        if wanted:
            kept[count], count, families = index, count + 1, families + (not related)
    result = np.empty(count, tracks.dtype)
    for index in range(count):
        result[index] = tracks[kept[index]]
        result[index].weight -= best
    return result


@compiled
def with_seeds(
    tracks: Array, metres: Array, antennas: Array, candidates: Array, age: float
) -> Array:
    """Add the answers that no hypothesis holds, with the id `NEW`.

    They are the place that the bare ranges give, and the likeliest of the `candidates` behind a
    shadow.
    """
    result, count = with_room(tracks, 2), len(tracks)
    best = tracks[0]
    ahead = forward(antennas, best.mean[CENTRE], best.mean[CENTRE + 1])
    x, y, error = trilaterate(metres, antennas, best.swapped, ahead >= 0)
    if not (math.isnan(x) or _is_held(tracks, x, y, best.swapped)):
        result[count].id, result[count].swapped, result[count].weight = NEW, best.swapped, -_LOST
        seed(result[count], x, y, error, metres, antennas)
        count += 1

    trial, cheapest = np.zeros(2, tracks.dtype), math.inf
    trial[1].id, trial[1].swapped = NEW, best.swapped
    for x, y, evidence in candidates:
        if evidence > 0 and not _is_held(tracks, x, y, best.swapped):
            trial[0] = trial[1]
            cost = seed(trial[0], x, y, 0.15, metres, antennas) - 2 * evidence
            cost += _UNKNOWN_SHADOW * min(0.3 + age / _SETTLED, 1.0)
            cost += GOING_BEHIND * (forward(antennas, x, y) < 0 <= ahead)
            if cost < cheapest:
                result[count], cheapest = trial[0], cost
                result[count].weight = -cost
    return result[: count + (cheapest < math.inf)]


@compiled
def without_images(tracks: Array, antennas: Array, weights: Array) -> Array:
    """Drop the best hypothesis's mirror images, and raise `weights` to theirs.

    While the antennas stand still and nothing else sees the wearer, only luck could part them,
    or a scanner that misses legs: so none takes the lead.
    """
    best, count = _geometry(tracks[0], antennas), 0
    for index in range(len(tracks)):
        image = _geometry(tracks[index], antennas) ^ best
        weights[image] = max(weights[image], min(tracks[index].weight - tracks[0].weight, -1.0))
        if not image:
            tracks[count] = tracks[index]
            count += 1
    return tracks[:count]


@compiled
def with_images(tracks: Array, antennas: Array, weights: Array) -> Array:
    """Add the best hypothesis's mirror images that are missing, at these `weights`.

    Image 1 is behind for ahead, 2 has the antennas swapped, and 3 is both.
    """
    result, count, best = with_room(tracks, 3), len(tracks), tracks[0]
    # Near the line through the antennas, the person may have crossed it unnoticed.
    ahead = forward(antennas, best.mean[CENTRE], best.mean[CENTRE + 1])
    blur = 0.15 + 0.15 * math.hypot(best.mean[0] - antennas[0, 0], best.mean[1] - antennas[0, 1])
    weights[1] = max(weights[1], -0.5 - GOING_BEHIND * (ahead >= 0) - (ahead / blur) ** 2 / 2)
    for image in range(1, 4):
        result[count] = best
        track = result[count]
        mirror(track, antennas, image & 1 > 0, image & 2 > 0)
        track.id, track.weight = NEW, weights[image]
        held = _is_held(tracks, track.mean[CENTRE], track.mean[CENTRE + 1], track.swapped)
        count += track.weight > -_HOPELESS and not held
    return result[:count]


@compiled
def named(tracks: Array, next_id: int) -> int:
    """Give each new family an id from `next_id` on. Return the next that is free."""
    for track in tracks:
        if track.id == NEW:
            track.id, next_id = next_id, next_id + 1
    return next_id


@compiled
def _geometry(track: Track, antennas: Array) -> int:
    return int(forward(antennas, track.mean[0], track.mean[1]) < 0) | int(track.swapped) << 1


@compiled
def trilaterate(
    metres: Array, antennas: Array, swapped: int, ahead: bool
) -> tuple[float, float, float]:
    """Return x, y and their error, or NaN, from the legs that seem not to be shadowed."""
    a = _unshadowed(metres[swapped], metres[2 + swapped])
    b = _unshadowed(metres[1 - swapped], metres[3 - swapped])
    if math.isnan(a + b):
        return math.nan, math.nan, math.nan
    left_x, left_y = antennas[0, 0] - antennas[1, 0], antennas[0, 1] - antennas[1, 1]
    baseline = math.hypot(left_x, left_y)
    a, b = min(a, b + baseline), min(b, a + baseline)
    left = (b * b - a * a) / (2 * baseline)
    squared = (a * a + b * b) / 2 - baseline**2 / 4 - antennas[0, 2] ** 2 - left**2
    along = math.sqrt(max(squared, 0.01)) * (1 if ahead else -1)
    x = (antennas[0, 0] + antennas[1, 0]) / 2 + (along * left_y + left * left_x) / baseline
    y = (antennas[0, 1] + antennas[1, 1]) / 2 + (left * left_y - along * left_x) / baseline
    return x, y, 0.2 + 0.1 * a


@compiled
def mirror(track: Track, antennas: Array, front_to_back: bool, left_to_right: bool) -> None:
    """Reflect a hypothesis and keep its ranges. Sideways, that swaps the antennas."""
    left = antennas[0, :2] - antennas[1, :2]
    left /= math.hypot(left[0], left[1])
    middle = (antennas[0, :2] + antennas[1, :2]) / 2
    for wanted, x, y in (front_to_back, left[1], -left[0]), (left_to_right, left[0], left[1]):
        if not wanted:
            continue
        for state in track.mean, track.before:
            _reflect(state, ERRORS, x, y)
            for axis, share in enumerate((x, y)):
                state[CENTRE + axis] += 2 * (x * middle[0] + y * middle[1]) * share
        _reflect(track.sway, 4, x, y)
        for index in range(STATE_SIZE):
            _reflect(track.covariance[index], ERRORS, x, y)
        for index in range(STATE_SIZE):
            _reflect(track.covariance[:, index], ERRORS, x, y)
    track.swapped ^= left_to_right
    track.seen = track.shown = track.moved = -math.inf


@compiled
def doubts(tracks: Array, antennas: Array) -> tuple[float, float, float, float, float, float]:
    """Return the odds of the other side and of swapped antennas, as shares; xx, xy and yy round
    the best hypothesis on its side; and the trace of that one's own, were the biases known."""
    best = tracks[0]
    ahead = forward(antennas, best.mean[0], best.mean[1]) >= 0
    total = other_side = swapped = xx = xy = yy = 0.0
    for track in tracks:
        odds = math.exp(track.weight)
        total, swapped = total + odds, swapped + odds * track.swapped
        if (forward(antennas, track.mean[0], track.mean[1]) >= 0) != ahead:
            other_side += odds
            continue
        dx, dy = track.mean[0] - best.mean[0], track.mean[1] - best.mean[1]
        xx += odds * (track.covariance[0, 0] + dx * dx)
        xy += odds * (track.covariance[0, 1] + dx * dy)
        yy += odds * (track.covariance[1, 1] + dy * dy)
    known = best.covariance.copy()
    for bias in range(BIASES, STATE_SIZE):
        shared = known[bias].copy()
        for row in range(STATE_SIZE):
            for column in range(STATE_SIZE):
                known[row, column] -= shared[row] * shared[column] / shared[bias]
    here = total - other_side
    trace = known[0, 0] + known[1, 1]
    return other_side / total, swapped / total, xx / here, xy / here, yy / here, trace


@compiled
def _reflect(pairs: Array, length: int, x: float, y: float) -> None:
    for index in range(0, length, 2):
        along = 2 * (x * pairs[index] + y * pairs[index + 1])
        pairs[index] -= along * x
        pairs[index + 1] -= along * y


@compiled
def _unshadowed(left: float, right: float) -> float:
    if abs(left - right) < 0.5:  # a stride
        return (left + right) / 2
    return right if math.isnan(left) or right < left else left


@compiled
def _is_at(track: Track, x: float, y: float, swapped: int) -> bool:
    apart = math.hypot(track.mean[CENTRE] - x, track.mean[CENTRE + 1] - y)
    return bool(track.swapped == swapped and apart < _SAME_PLACE)


@compiled
def _is_held(tracks: Array, x: float, y: float, swapped: int) -> bool:
    for track in tracks:  # noqa: SIM110 (numba has no generators)
        if _is_at(track, x, y, swapped):
            return True
    return False
