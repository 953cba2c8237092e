"""Frames -> spots: one for each person, despite clutter, ghosts and the robot's own motion."""

from __future__ import annotations

import itertools
import math
from collections import deque

import numpy as np

from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.heights import usual_heights
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.points import LOW, placed_points, share_out
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.spot import FROZEN, NO_ODOMETRY, RESTART_GAP, Scene, steadied
from sitpaa_ros.radar.track import BODY_LENGTH, Track

MOST_TRACKS = 24
NO_MOUNT = "the radar's height is not set; measure it, or run `sitpaa calibrate radar`"

_SIGHTINGS, _STRENGTH = 3, 9.0  # frames, and recent points, that make a person
_SAME_BODY = 0.5  # m
_FIRMWARE_REACH = 1.0  # m
_ECHO_STRENGTH = 0.45  # of the person that it echoes, at most
_FAINT = 0.15  # of that person: then its few points tell no speed
_ECHO_DOPPLER = 0.35  # m/s by which its speed differs from that person's, at most
# A fall or a sharp turn can end one track and begin another, up to this far and this much later.
_HANDOVER_REACH, _HANDOVER_TIME = 2.0, 1.5  # m, s
_OVERLAP = 0.25  # s for which both may have points; two that do for longer are two people
_LONGEST_REPEAT = 0.45  # s; noise makes no two clouds alike
_VELOCITY_TIME = 0.1  # s over which the radar's own velocity is taken


class SpotTracker:
    def __init__(self, settings: RadarBridgeSettings, *, from_floor: bool = False) -> None:
        """`from_floor` says that frames are already level, with z from the floor."""
        self._settings = settings
        self._mount = Mount.of(settings)
        self._volume = np.array([settings.volume])
        self._zones = np.array(settings.excluded_zones, dtype=float).reshape(-1, 6)
        self._fault = "" if settings.height or from_floor else NO_MOUNT
        if self._fault:
            self._volume[0, 4:] = -math.inf, math.inf
        self._ids = itertools.count()
        self._tracks: list[Track] = []
        self._viewpoints: deque[tuple[float, Pose]] = deque(maxlen=16)
        self._cloud, self._cloud_since = b"", math.inf

    def reset(self) -> None:
        self._tracks = []
        self._viewpoints.clear()

    def step(self, t: float, frame: Frame, pose: Pose | None = ORIGIN) -> Scene:
        """Take a frame and the base's pose at that time, which is None if odometry has stopped."""
        t = steadied(t, self._viewpoints[-1][0]) if self._viewpoints else t
        if pose is None:
            return Scene(t, [], ORIGIN, fault=NO_ODOMETRY)
        if self._is_frozen(t, frame):
            return Scene(t, [], ORIGIN, fault=FROZEN)
        if self._viewpoints and not 0 <= t - self._viewpoints[-1][0] <= RESTART_GAP:
            self.reset()
        viewpoint = pose.compose(self._mount.place)
        points = self._placed(frame.points, pose, self._own_velocity(t, viewpoint, pose.yaw))
        for track in self._tracks:
            track.predict(t)

        # The firmware's tracker takes the radar to be fixed, so on a robot it follows furniture.
        firmware_leads = len(frame.tracks) > 0 and not self._settings.on_robot
        if len(points):
            self._take_points(t, points)
        if firmware_leads:
            self._take_firmware_tracks(t, frame.tracks, pose)
        self._confirm(t, viewpoint, firmware_leads)
        self._prune()

        spots = [track.spot() for track in self._tracks if track.id is not None]
        return Scene(t, spots, viewpoint, self._mount.height, self._fault)

    def _is_frozen(self, t: float, frame: Frame) -> bool:
        """On a robot, one cloud sent again and again would drive along with it as people."""
        cloud = frame.points.tobytes() if self._settings.on_robot else b""
        if cloud != self._cloud or not cloud:
            self._cloud, self._cloud_since = cloud, t
        return t - self._cloud_since > _LONGEST_REPEAT

    def _own_velocity(self, t: float, viewpoint: Pose, yaw: float) -> tuple[float, float]:
        """Return the radar's velocity along the base's axes."""
        history = self._viewpoints
        history.append((t, viewpoint))
        while len(history) > 2 and t - history[1][0] >= _VELOCITY_TIME - 0.01:
            history.popleft()
        then, before = history[0]
        if t <= then:
            return 0.0, 0.0
        x, y = Pose(before.x, before.y, yaw).to_child(viewpoint.x, viewpoint.y)
        return x / (t - then), y / (t - then)

    def _placed(self, points: Array, pose: Pose, velocity: tuple[float, float]) -> Array:
        mount, at = self._mount, (float(pose.x), float(pose.y), float(pose.yaw))
        rows = np.ascontiguousarray(points, dtype=float)
        placed = placed_points(
            rows, mount.rotation, mount.origin, self._volume, self._zones, at, velocity
        )
        if taught := self._settings.posture_heights:
            placed[:, 2] = usual_heights(placed[:, 2], taught)
        return placed

    def _take_points(self, t: float, points: Array) -> None:
        """Points are matched on the floor plan, so that knees never become a second spot."""
        known = list(self._tracks)
        claims = np.array([track.claim() for track in known], dtype=float).reshape(-1, 6)
        ordered, starts = share_out(points, claims)
        groups = [ordered[start:end] for start, end in itertools.pairwise(starts.tolist())]
        for track, group in zip(known, groups, strict=False):
            track.take_points(group)
        for group in groups[len(known) :]:
            x, y, z = group[0, :3].tolist()
            if not any(old.distance(x, y) < (BODY_LENGTH if old.z < LOW else 1.0) for old in known):
                self._start(t, x, y, z).take_points(group)

    def _take_firmware_tracks(self, t: float, rows: Array, pose: Pose) -> None:
        """Match by place, as the firmware gives one person new ids, and sometimes two at once."""
        reports = []
        for row in rows[:MOST_TRACKS]:
            as_point = np.array([[row[1], row[2], row[3], math.nan, math.nan]])
            for x, y, z, _ in self._placed(as_point, pose, (0.0, 0.0)).tolist():
                reports.append((x, y, z, row[4:].tolist()))
        for track in self._tracks:
            near = [report for report in reports if _may_continue(track, *report[:3])]
            if near:
                nearest = min(near, key=lambda r: math.dist(r[:3], (track.x, track.y, track.z)))
                track.take_firmware_track(*nearest)
                reports.remove(nearest)
        for x, y, z, velocity in sorted(reports, key=lambda report: -report[2]):
            if not any(_is_knee_spot(track, x, y, z) for track in self._tracks):
                self._start(t, x, y, z).take_firmware_track(x, y, z, velocity)

    def _start(self, t: float, x: float, y: float, z: float) -> Track:
        track = Track(t, x, y, z)
        self._tracks.append(track)
        return track

    def _confirm(self, t: float, viewpoint: Pose, firmware_leads: bool) -> None:
        people = [track for track in self._tracks if track.id is not None]
        for track in self._tracks:
            if track.id is not None:
                track.mind_visitors(people)
                continue
            if len(track.points):
                mimics = any(_may_echo(track, person, viewpoint) for person in people)
                track.echo += (mimics - track.echo) / min(track.sightings, 10)
            if firmware_leads:
                believed = track.vouched == t
            else:
                believed = track.sightings >= _SIGHTINGS and track.strength >= _STRENGTH
            if believed and track.echo < 0.3:
                if former := _lost_one(track, people):
                    people.remove(former)
                    track.continue_from(former)
                else:
                    track.id = next(self._ids)
                people.append(track)

    def _prune(self) -> None:
        kept: list[Track] = []
        for track in self._tracks:
            if track.has_expired(self._settings.hold_time):
                continue
            twin = next((other for other in kept if _is_same_body(track, other)), None)
            if twin is None:
                kept.append(track)
            elif _rank(track) > _rank(twin):
                kept[kept.index(twin)] = track
        if len(kept) > MOST_TRACKS:
            kept = sorted(kept, key=_rank, reverse=True)[:MOST_TRACKS]
        self._tracks = kept


def warm_up() -> Scene:
    """Compile the loops now, rather than when the first person comes. Return a scene with one."""
    tracker = SpotTracker(RadarBridgeSettings(height=1.0))
    frame = Frame(np.tile([2.0, 0.0, 0.0, 0.5, 10.0], (10, 1)))
    return [tracker.step(0.1 * step, frame) for step in range(_SIGHTINGS)][-1]


def _lost_one(new: Track, people: list[Track]) -> Track | None:
    """Return the upright person, if any, who vanished nearby as the new track began."""
    lost = [
        one
        for one in people
        if one.z >= LOW
        and one.unseen > _OVERLAP
        and -_OVERLAP < new.began - one.seen < _HANDOVER_TIME
        and one.distance(new.x, new.y) < _HANDOVER_REACH
    ]
    return min(lost, key=lambda one: one.distance(new.x, new.y), default=None)


def _rank(track: Track) -> tuple[bool, bool, int]:
    return track.id is not None, track.unseen < 1.0, track.sightings


def _is_same_body(first: Track, second: Track) -> bool:
    """Two people may brush past each other, or one may stand over another who lies."""
    if first.distance(second.x, second.y) > _SAME_BODY:
        return False
    if first.visitor is second or second.visitor is first:
        return False
    if min(first.sightings, second.sightings) < 15:
        return True
    passing = math.hypot(first.vx - second.vx, first.vy - second.vy) > 0.4
    return not passing and (first.z < LOW) == (second.z < LOW)


def _may_continue(track: Track, x: float, y: float, z: float) -> bool:
    """Nobody gets off the floor unseen, so an upright track by a faded body is someone else."""
    risen_unseen = track.z < LOW and track.unseen > 1.0 and z > track.z + 0.7
    return track.distance(x, y) < _FIRMWARE_REACH and not (risen_unseen or track.visitor)


def _is_knee_spot(track: Track, x: float, y: float, z: float) -> bool:
    return track.distance(x, y) < (_FIRMWARE_REACH if z < track.z - 0.4 else _SAME_BODY)


def _may_echo(track: Track, person: Track, viewpoint: Pose) -> bool:
    """A reflection off metal takes a longer path, loses power, and moves as its person does."""
    return (
        track.distance(viewpoint.x, viewpoint.y) > person.distance(viewpoint.x, viewpoint.y)
        and track.strength < _ECHO_STRENGTH * person.strength
        and (
            abs(abs(track.doppler) - abs(person.doppler)) < _ECHO_DOPPLER
            or track.strength < _FAINT * person.strength
        )
    )
