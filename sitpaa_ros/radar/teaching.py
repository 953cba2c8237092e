"""Teaching a room: the mount, and how high its radar sees one person stand, sit and lie."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar import calibration
from sitpaa_ros.radar.calibration import LEAST_SIGHTINGS, USUAL_STATURE, Calibration
from sitpaa_ros.radar.falls import SEATED
from sitpaa_ros.radar.frame import Stamped
from sitpaa_ros.radar.heights import LEAST_STEP, USUAL_HEIGHTS
from sitpaa_ros.radar.settings import RadarBridgeSettings
from sitpaa_ros.radar.spot import Spot

_UPWARDS = Posture.LYING, Posture.SITTING, Posture.STANDING
_FLOOR_DOUBT = 0.1  # m
_UNDER_THE_FLOOR, _MOST_UNDER = -0.15, 0.25  # m, and a share of points; the floor mirrors some


class Take(NamedTuple):
    """A recording of one person, in the radar's own frame."""

    frames: Sequence[Stamped]
    posture_at: Callable[[float], Posture]  # UNKNOWN for time that teaches nothing

    @classmethod
    def of(cls, frames: Sequence[Stamped], posture: Posture) -> Take:
        return cls(frames, lambda _: posture)


class Lesson(NamedTuple):
    mount: Calibration  # its tilt's doubt is infinite if nothing showed the tilt
    posture_heights: tuple[float, ...]  # empty unless all three postures were shown
    missing: Sequence[Posture] = ()  # those that were not, or in which the person did not stir

    def applied(self, settings: RadarBridgeSettings) -> RadarBridgeSettings:
        mount = {"height": round(self.mount.height, 2), "tilt": round(self.mount.tilt, 3)}
        return settings.updated(mount | {"posture_heights": self.posture_heights})


def teach(
    takes: Sequence[Take], settings: RadarBridgeSettings, stature: float, tilt: float | None
) -> Lesson:
    """Where all three postures are shown on one spot, the `settings` give the tilt."""
    unmounted = _spots(takes, None)
    lying, sitting, upright = (calibration.sightings(unmounted[one]) for one in _UPWARDS)
    is_whole = min(map(len, (lying, sitting, upright))) >= LEAST_SIGHTINGS
    if tilt is None and is_whole and not calibration.is_a_walk(upright):
        mount = calibration.mount_from(upright, stature, settings.tilt)
        mount = mount._replace(tilt_doubt=math.inf)
    else:
        mount = calibration.mount_from(upright, stature, tilt)
    if len(lying) >= LEAST_SIGHTINGS:
        mount = _on_the_floor(mount, lying)

    mounted = RadarBridgeSettings(height=mount.height, tilt=mount.tilt)
    spots = _spots(takes, replace(mounted, volume=(*mounted.volume[:4], -9.0, 9.0)))
    levels = {
        posture: float(np.median([spot.z for spot in spots[posture]]))
        for posture in _UPWARDS
        if len(spots[posture]) >= LEAST_SIGHTINGS
    }
    _check_order(levels)
    if missing := [posture for posture in _UPWARDS if posture not in levels]:
        _check_floor(spots[Posture.STANDING], levels.get(Posture.SITTING, math.inf))
        return Lesson(mount, (), missing)
    floor = levels[Posture.LYING]
    usual = (floor + (level - floor) * USUAL_STATURE / stature for level in levels.values())
    return Lesson(mount, tuple(round(level, 2) for level in usual))


def _spots(takes: Sequence[Take], mount: RadarBridgeSettings | None) -> dict[Posture, list[Spot]]:
    spots: dict[Posture, list[Spot]] = {posture: [] for posture in Posture}
    for take in takes:
        for t, spot in calibration.strongest_spots(take.frames, mount):
            spots[take.posture_at(t)].append(spot)
    return spots


def _on_the_floor(mount: Calibration, lying: Array) -> Calibration:
    """Someone who lies on the floor shows its height far better than a walker does."""
    height = USUAL_HEIGHTS[0] - calibration.level_of(lying, mount.tilt)
    if height < 0.05:
        raise InputError("the person lies above the radar: lie on the floor, and check the labels")
    swing = mount.tilt_doubt * np.median(lying[:, 0]) if mount.tilt_doubt < math.inf else 0.0
    return mount._replace(height=height, height_doubt=math.hypot(_FLOOR_DOUBT, swing))


def _check_order(levels: dict[Posture, float]) -> None:
    for (low, below), (high, above) in pairwise(levels.items()):
        if above - below < LEAST_STEP:
            raise InputError(
                f"{high.name.lower()} shows at {above:.2f} m and {low.name.lower()} at "
                f"{below:.2f} m, which cannot be told apart: check the labels, and that the radar "
                "sees the whole person"
            )


def _check_floor(upright: Sequence[Spot], sitting: float) -> None:
    heights = np.concatenate([np.empty(0), *(spot.points[:, 2] for spot in upright)])
    if sitting < SEATED or np.sum(heights < _UNDER_THE_FLOOR) > _MOST_UNDER * len(heights):
        raise InputError(
            "the mount that fits the walk puts the person under the floor: "
            "add a take in which they lie on the floor, or measure the mount"
        )
