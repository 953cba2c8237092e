"""Everyone whom the scan or the radar sees, whether or not they wear the modules."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.legs.knees import CENTRE, VELOCITY
from sitpaa_ros.tracking.assignment import linear_sum_assignment
from sitpaa_ros.tracking.detections import MOVED, Detections, take
from sitpaa_ros.tracking.people import Bystander
from sitpaa_ros.tracking.sighting import FADED, Sighting
from sitpaa_ros.tracking.track import (
    GATE,
    TRACK,
    Track,
    gate_distance,
    place_at,
    predict_motion,
    start,
    with_room,
)
from sitpaa_ros.tracking.view import EMPTY, View, visibility

_MOST = 40
_CONFIRMED = 2.5  # sightings, by their evidence
_GLIMPSE, _COAST = 0.45, 1.2  # s for which a track outlives its sightings, until and once confirmed
_ELBOW_ROOM = 0.55  # m round a track, in which no other begins
_AT_REST, _FASTEST = 0.3, 3.0  # m/s
_FADING = 0.3  # of a sighting, so that one post alone hardly makes a person
_WIDEST_GATE = 0.3  # m; a track that coasts would otherwise take any furniture nearby


class Crowd:
    def __init__(self) -> None:
        self._tracks: Array = np.zeros(0, TRACK)
        self._t, self._next_id = -math.inf, 0
        self._stayers: dict[int, bool] = {}  # whether each faded spot is still somebody, by id
        self._walked: dict[int, float] = {}  # when each spot in view last walked

    def advance(self, t: float) -> None:
        self._tracks, self._t = _advanced(self._tracks, t, t - self._t), t

    def add_detections(self, seen: Detections) -> Array:
        """Share the detections out, and begin tracks at those that are left and may be people.

        Return the velocity of each one's owner; NaN unless that is known to be someone who moves.
        """
        self._t = self._t if len(self._tracks) else seen.t
        costs = _costs(self._tracks, self._t, seen)
        slots, rows = linear_sum_assignment(costs)
        self._tracks, velocities = _corrected(
            self._tracks, self._t, seen, costs, slots, rows, self._next_id
        )
        self._next_id += len(seen.rows)
        return velocities

    def keep_faded(self, spots: Sequence[Sighting], view: View) -> None:
        """Keep who has faded from the radar, unless they were walking or a scan sees through."""
        known, self._stayers = self._stayers, {}
        walked, self._walked = self._walked, {}
        for spot in spots:
            x, y = map(float, spot.position)
            walks, last = _walks_at(self._tracks, x, y), walked.get(spot.id, -math.inf)
            if spot.unseen < FADED:
                self._walked[spot.id] = self._t if walks else last
                continue
            # Their track does not outlast a gap in the radar's frames.
            walks |= spot.unseen > _COAST and self._t - spot.unseen - last < _COAST
            stays = known.get(spot.id, not walks)
            self._stayers[spot.id] = stays and visibility(view, x, y) != EMPTY
            if self._stayers[spot.id]:
                self._tracks = _kept(self._tracks, self._t, x, y, self._next_id)
                self._next_id += 1

    def people(self) -> list[Bystander]:
        confirmed = self._tracks[self._tracks["sightings"] >= _CONFIRMED]
        columns = confirmed["id"], confirmed["mean"][:, :4], confirmed["seen"], confirmed["moves"]
        return [
            Bystander(number, (x, y), (vx, vy), max(self._t - seen, 0.0), moves >= _CONFIRMED)
            for number, (x, y, vx, vy), seen, moves in zip(
                *(one.tolist() for one in columns), strict=True
            )
        ]


@compiled
def _advanced(tracks: Array, t: float, dt: float) -> Array:
    count = 0
    for index in range(len(tracks)):
        track = tracks[index]
        if t - track.seen < (_COAST if track.sightings >= _CONFIRMED else _GLIMPSE):
            if track.covariance[CENTRE, CENTRE] < _WIDEST_GATE**2:
                predict_motion(track, dt)
            else:
                track.mean[CENTRE], track.mean[CENTRE + 1] = place_at(track, dt)
            tracks[count] = track
            count += 1
    return tracks[:count]


@compiled
def _costs(tracks: Array, t: float, seen: Detections) -> Array:
    """Return a row for each detection that a track can take, and a column for each detection."""
    costs = np.empty((len(tracks) * seen.per_person, len(seen.rows)))
    for slot in range(len(costs)):
        track = tracks[slot // seen.per_person]
        # A vague or new track must not outbid a sure one, nor a second leg another's first.
        handicap = (
            10 * track.covariance[0, 0] + (track.sightings < _CONFIRMED) + slot % seen.per_person
        )
        for row in range(len(seen.rows)):
            x, y = seen.rows[row, 0], seen.rows[row, 1]
            distance = gate_distance(track, seen.t - t, x, y, seen.spread)
            costs[slot, row] = min(distance + handicap, GATE)
    return costs


@compiled
def _corrected(
    tracks: Array, t: float, seen: Detections, costs: Array, slots: Array, rows: Array, next_id: int
) -> tuple[Array, Array]:
    taken = np.full((len(tracks), 2), -1)
    velocities = np.full((len(seen.rows), 2), math.nan)
    free = np.ones(len(seen.rows), np.bool_)
    for slot, row in zip(slots, rows):  # noqa: B905 (numba has no `strict`)
        if costs[slot, row] < GATE:
            mine, free[row] = taken[slot // seen.per_person], False
            mine[int(mine[0] >= 0)] = row
            owner = tracks[slot // seen.per_person]
            if owner.moves >= _CONFIRMED:
                velocities[row] = owner.mean[VELOCITY : VELOCITY + 2]
    result, count = with_room(tracks, min(len(free), _MOST - len(tracks))), len(tracks)
    for index in range(count):
        first, second = taken[index]
        if first >= 0:
            take(result[index], t, seen, first, second)
            shown = seen.rows[first, 2], seen.rows[second, 2] * (second >= 0)
            _count_sighting(result[index], shown[0] + shown[1], max(shown) == MOVED, seen)
    for row in range(len(free)):
        x, y, shown = seen.rows[row]
        if free[row] and shown and count < len(result) and _nearest(result[:count], x, y) < 0:
            track, count = result[count], count + 1
            start(track, x, y, seen.spread)
            track.id, track.seen, track.sightings = next_id + row, max(t, seen.t), shown
    return result[:count], velocities


@compiled
def _count_sighting(track: Track, evidence: float, moved: bool, seen: Detections) -> None:
    """A track that has slid onto a wall finds no more evidence, and ends."""
    track.sightings = min(track.sightings + evidence - _FADING, 2 * _CONFIRMED)
    speed = _speed(track)
    track.moves += moved and (speed > _AT_REST or seen.per_person == 1)
    if track.sightings < 0 or speed > _FASTEST:
        track.seen = -math.inf


@compiled
def _walks_at(tracks: Array, x: float, y: float) -> bool:
    index = _nearest(tracks, x, y)
    return index >= 0 and _speed(tracks[index]) > _AT_REST


@compiled
def _kept(tracks: Array, t: float, x: float, y: float, next_id: int) -> Array:
    """Return the tracks with one at rest at this place, which is not about to end."""
    index = _nearest(tracks, x, y)
    if index < 0 or _speed(tracks[index]) > _AT_REST:
        if len(tracks) >= _MOST:
            return tracks
        index, tracks = len(tracks), with_room(tracks, 1)
        start(tracks[index], x, y, _WIDEST_GATE)
        tracks[index].id, tracks[index].moves = next_id, _CONFIRMED
    track = tracks[index]
    track.mean[VELOCITY : VELOCITY + 2], track.sightings = 0.0, max(track.sightings, _CONFIRMED)
    track.seen = max(track.seen, t - _COAST / 2)
    return tracks


@compiled
def _speed(track: Track) -> float:
    return math.hypot(track.mean[VELOCITY], track.mean[VELOCITY + 1])


@compiled
def _nearest(tracks: Array, x: float, y: float) -> int:
    """Return the index of the nearest track within elbow room, or -1."""
    nearest, least = -1, _ELBOW_ROOM
    for index in range(len(tracks)):
        mean = tracks[index].mean
        apart = math.hypot(mean[CENTRE] - x, mean[CENTRE + 1] - y)
        if apart < least:
            nearest, least = index, apart
    return nearest
