"""Frames -> the bytes that a board would send."""

import numpy as np

from sitpaa_ros.devices.radar import wire
from sitpaa_ros.geometry import Array
from sitpaa_ros.radar.frame import Frame, to_ti_axes

_VERSION, _PLATFORM = 0x03050004, 0xA6843
_UNITS = 0.01, 0.01, 0.00028, 0.00025, 0.04
_COMPRESSED = np.dtype("i1, i1, <i2, <u2, <u2")


def encode(frame: Frame, firmware: str = "people_tracking") -> bytes:
    """`firmware` is people_tracking, out_of_box or people_counting."""
    if firmware == "people_counting":
        return _counting_frame(frame)
    if firmware == "out_of_box":
        side_info = np.zeros((len(frame.points), 2), "<i2")
        side_info[:, 0] = np.rint(10 * np.nan_to_num(frame.points[:, 4]))
        points = to_ti_axes(frame.points[:, :4]).astype("<f4")
        tlvs = {wire.DETECTED_POINTS: points.tobytes(), wire.SIDE_INFO: side_info.tobytes()}
    else:
        tlvs = {wire.COMPRESSED_POINTS: _points(frame.points), wire.TRACKS: _tracks(frame.tracks)}
    parts = [wire.TLV.pack(kind, len(data)) + data for kind, data in tlvs.items() if data]
    body = b"".join(parts)
    body += b"\xbe" * (-(wire.HEADER.size + len(body)) % wire.PADDING)
    fields = wire.HEADER.size + len(body), _PLATFORM, frame.number, 0, len(frame.points), len(parts)
    return wire.HEADER.pack(wire.MAGIC, _VERSION, *fields, 0) + body


def _counting_frame(frame: Frame) -> bytes:
    tlvs = {
        wire.COUNTING_POINTS: _points(frame.points),
        wire.COUNTING_TRACKS: _tracks(frame.tracks),
    }
    parts = [wire.TLV.pack(k, wire.TLV.size + len(data)) + data for k, data in tlvs.items() if data]
    length = wire.COUNTING_HEADER.size + sum(map(len, parts))
    fields = wire.MAGIC, _VERSION, length, _PLATFORM, frame.number, 0, 0, 0, 0, 0, len(parts)
    checksum = 0xFFFF - wire.checksum_remainder(wire.COUNTING_HEADER.pack(*fields, 0))
    return wire.COUNTING_HEADER.pack(*fields, checksum) + b"".join(parts)


def _points(points: Array) -> bytes:
    if not len(points):
        return b""
    x, y, z, doppler, snr = np.nan_to_num(points).T
    level = np.hypot(x, y)
    columns = np.arctan2(z, level), np.arctan2(-y, x), doppler, np.hypot(level, z), snr
    rows = np.empty(len(points), _COMPRESSED)
    for index, (column, unit) in enumerate(zip(columns, _UNITS, strict=True)):
        limits = np.iinfo(_COMPRESSED[index])
        rows[f"f{index}"] = np.clip(np.rint(column / unit), limits.min, limits.max)
    return wire.UNITS.pack(*_UNITS) + rows.tobytes()


def _tracks(tracks: Array) -> bytes:
    rows = np.zeros((len(tracks), wire.TRACK_SIZE // 4), "<f4")
    rows[:, 1:4], rows[:, 4:7] = to_ti_axes(tracks[:, 1:4]), to_ti_axes(tracks[:, 4:7])
    rows.view("<u4")[:, 0] = tracks[:, 0]
    return rows.tobytes()
