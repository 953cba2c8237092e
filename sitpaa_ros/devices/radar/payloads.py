"""TLV payloads -> rows in ROS axes. Compiled, as this is most of the work of decoding."""

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.devices.radar.wire import DETECTED_POINT_SIZE, TRACK_SIZE, UNITS
from sitpaa_ros.geometry import Array

_UNITS_SIZE = UNITS.size
_FARTHEST = 1000.0  # m; beyond this, or not a number, is damage


@compiled
def _is_plausible(x: float, y: float, z: float) -> bool:
    return abs(x) + abs(y) + abs(z) < _FARTHEST


@compiled
def compressed_points(payload: bytes) -> Array:
    units = np.frombuffer(payload, np.uint8)[:_UNITS_SIZE].view(np.float32)
    angles = np.frombuffer(payload, np.int8)[_UNITS_SIZE:]
    words = np.frombuffer(payload, np.int16)[_UNITS_SIZE // 2 :]
    rows, count = np.empty((len(angles) // 8, 5)), 0
    for index in range(len(rows)):
        elevation, azimuth = angles[8 * index] * units[0], angles[8 * index + 1] * units[1]
        distance = (words[4 * index + 2] & 0xFFFF) * units[3]
        level, row = distance * math.cos(elevation), rows[count]
        row[0], row[1] = level * math.cos(azimuth), -level * math.sin(azimuth)
        row[2] = distance * math.sin(elevation)
        row[3] = words[4 * index + 1] * units[2]
        row[4] = (words[4 * index + 3] & 0xFFFF) * units[4]
        count += _is_plausible(row[0], row[1], row[2]) and math.isfinite(row[3])
    return rows[:count]


@compiled
def detected_points(payload: bytes, side_info: bytes) -> Array:
    values, decibel_tenths = np.frombuffer(payload, np.float32), np.frombuffer(side_info, np.int16)
    rows, count = np.empty((len(payload) // DETECTED_POINT_SIZE, 5)), 0
    for index in range(len(rows)):
        point, row = values[4 * index :], rows[count]
        row[0], row[1], row[2], row[3] = point[1], -point[0], point[2], point[3]
        row[4] = decibel_tenths[2 * index] / 10 if 2 * index < len(decibel_tenths) else np.nan
        count += _is_plausible(row[0], row[1], row[2]) and math.isfinite(row[3])
    return rows[:count]


@compiled
def tracks(payload: bytes) -> Array:
    ids, values = np.frombuffer(payload, np.uint32), np.frombuffer(payload, np.float32)
    rows, count = np.empty((len(payload) // TRACK_SIZE, 7)), 0
    for start in range(0, len(rows) * TRACK_SIZE // 4, TRACK_SIZE // 4):
        track, row = values[start:], rows[count]
        row[0], row[1], row[2], row[3] = ids[start], track[2], -track[1], track[3]
        row[4], row[5], row[6] = track[5], -track[4], track[6]
        count += _is_plausible(row[1], row[2], row[3]) and _is_plausible(row[4], row[5], row[6])
    return rows[:count]
