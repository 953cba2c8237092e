"""The data port's bytes, in pieces of any size -> whole frames."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sitpaa_ros.devices.radar import payloads, wire
from sitpaa_ros.devices.radar.wire import COUNTING_HEADER, HEADER, LARGEST_FRAME, MAGIC, TLV
from sitpaa_ros.radar.frame import NO_POINTS, NO_TRACKS, Frame

_MOST_TLVS = 32
_PLATFORMS = frozenset({0xA6843, 0xA1843})
_SDK_MAJOR = 3
_MAGIC_SIZE, _HEADER_SIZE = len(MAGIC), HEADER.size
_UNFINISHED = MAGIC, 0, _HEADER_SIZE  # stands in for a header that has not all arrived
_MAGIC_BEGINNINGS = tuple(MAGIC[:size] for size in range(1, len(MAGIC)))


@dataclass
class Counts:
    frames: int = 0
    damaged_frames: int = 0
    refused_frames: int = 0  # whole, but from another firmware
    dropped_points: int = 0  # not a number, or absurdly far


class FrameDecoder:
    """Each magic word starts a frame, which the next one ends at the latest.

    So a false length costs one frame, and neither waits nor allocates.
    """

    def __init__(self) -> None:
        self.counts = Counts()
        self.refusal: str | None = None  # names the firmware, while it is one that is not read
        self._buffer = bytearray()
        self._searched = 0  # bytes of an unfinished frame that are known to hold no magic word

    def restart(self) -> None:
        """Forget the stream so far, but not the counts: another board may be on the port."""
        self._buffer.clear()
        self._searched, self.refusal = 0, None

    def feed(self, data: bytes, *, paused: bool = False) -> list[Frame]:
        """Return the frames that are now whole. `paused` says that no more bytes are coming."""
        buffer, frames = self._buffer, list[Frame]()
        buffer += data
        start = buffer.find(MAGIC)
        while start >= 0:
            following = buffer.find(MAGIC, start + (self._searched or _MAGIC_SIZE))
            arrived = (len(buffer) if following < 0 else following) - start
            header = HEADER.unpack_from(buffer, start) if arrived >= _HEADER_SIZE else _UNFINISHED
            # The 52-byte generation has its platform, such as 0xA1642, where others have a length.
            length = header[4] if header[2] >> 16 == 0xA else header[2]
            if following < 0 and self._must_wait(start, length, paused):
                self._searched = max(arrived - _MAGIC_SIZE, _MAGIC_SIZE)
                del buffer[:start]
                return frames
            if not _HEADER_SIZE <= length <= arrived or length > LARGEST_FRAME:
                self.counts.damaged_frames += 1
            elif frame := self._decode(header, bytes(buffer[start : start + length])):
                frames.append(frame)
            start, self._searched = following, 0
        del buffer[: 1 - _MAGIC_SIZE]
        return frames

    def _must_wait(self, start: int, length: int, paused: bool) -> bool:
        beyond = len(self._buffer) - start - length
        if beyond < 0:
            return length <= LARGEST_FRAME
        if paused or beyond >= _MAGIC_SIZE or not self._buffer.endswith(_MAGIC_BEGINNINGS):
            return False
        # A frame that lost a few bytes would end inside the next magic word.
        return self._buffer.endswith(_MAGIC_BEGINNINGS[beyond:])

    def _decode(self, header: tuple[Any, ...], data: bytes) -> Frame | None:
        _, version, length, platform, number, _, _, count, _ = header
        if length != len(data):
            if wire.checksum_remainder(data[: wire.OLDEST_HEADER_SIZE]):
                self.counts.damaged_frames += 1
            else:
                self._refuse("the older people counting firmware with 52-byte headers")
            return None

        # One 40-byte header in 65,536 passes by chance. That frame is lost, but none is misread.
        size = COUNTING_HEADER.size
        if counting := length >= size and not wire.checksum_remainder(data[:size]):
            tlvs = _split(data, size, COUNTING_HEADER.unpack_from(data)[-2], TLV.size)
        else:
            tlvs = _split(data, _HEADER_SIZE, count, 0)
        if tlvs is None:
            self.counts.damaged_frames += 1
            return None

        known = platform in _PLATFORMS and version >> 24 == _SDK_MAJOR
        # An empty frame from a refused firmware must not pass for an empty room.
        if known and (tlvs or not self.refusal) and (frame := self._read(tlvs, number, counting)):
            self.counts.frames += 1
            self.refusal = None
            return frame
        types = ", ".join(map(str, sorted(tlvs))) or "none"
        name = f"version 0x{version:08X} on platform 0x{platform:X} with TLV types {types}"
        self._refuse(name if tlvs or not self.refusal else None)
        return None

    def _refuse(self, name: str | None) -> None:
        self.counts.refused_frames += 1
        if name:
            self.refusal = f"unsupported firmware: {name}; flash People Tracking or out-of-box"

    def _read(self, tlvs: dict[int, bytes], number: int, counting: bool) -> Frame | None:
        """Return None unless every TLV that is read has the size that its firmware gives it."""
        if not tlvs:
            return Frame(NO_POINTS, NO_TRACKS, number)
        if counting:
            if not wire.COUNTING_TYPES.issuperset(tlvs):
                return None
            points, tracks = tlvs.get(wire.COUNTING_POINTS), tlvs.get(wire.COUNTING_TRACKS)
            return self._read_tracking(points, tracks, number)
        if not wire.TRACKING_TYPES.isdisjoint(tlvs) and wire.DETECTED_POINTS not in tlvs:
            points, tracks = tlvs.get(wire.COMPRESSED_POINTS), tlvs.get(wire.TRACKS)
            return self._read_tracking(points, tracks, number)
        return self._read_out_of_box(tlvs, number)

    def _read_tracking(
        self, points: bytes | None, tracks: bytes | None, number: int
    ) -> Frame | None:
        point_rows, track_rows = NO_POINTS, NO_TRACKS
        if tracks:
            if len(tracks) % wire.TRACK_SIZE:
                return None
            track_rows = payloads.tracks(tracks)
        if points:
            count, spare = divmod(len(points) - wire.UNITS.size, wire.COMPRESSED_POINT.size)
            if spare or count < 0:
                return None
            point_rows = payloads.compressed_points(points)
            self.counts.dropped_points += count - len(point_rows)
        return Frame(point_rows, track_rows, number)

    def _read_out_of_box(self, tlvs: dict[int, bytes], number: int) -> Frame | None:
        points, side_info = tlvs.get(wire.DETECTED_POINTS, b""), tlvs.get(wire.SIDE_INFO, b"")
        count, spare = divmod(len(points), wire.DETECTED_POINT_SIZE)
        if (
            spare
            or not wire.OUT_OF_BOX_TYPES.issuperset(tlvs)
            or len(side_info) not in (0, 4 * count)
            or len(tlvs.get(wire.STATISTICS, b"")) not in (0, 24)
        ):
            return None
        rows = payloads.detected_points(points, side_info)
        self.counts.dropped_points += count - len(rows)
        return Frame(rows, NO_TRACKS, number)


def _split(data: bytes, offset: int, count: int, counted_head: int) -> dict[int, bytes] | None:
    """Return the payloads by type, or None unless they fill the frame up to its padding."""
    if count > _MOST_TLVS:
        return None
    tlvs, end = {}, len(data)
    for _ in range(count):
        start = offset + 8
        if start > end:
            return None
        kind, length = TLV.unpack_from(data, offset)
        offset = start + length - counted_head
        if offset < start:
            return None
        tlvs[kind] = data[start:offset]
    return tlvs if 0 <= end - offset < wire.PADDING else None
