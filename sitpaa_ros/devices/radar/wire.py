"""The layout of the ports' bytes, which the driver and the emulator share."""

import struct

PROMPT = b"mmwDemo:/>"  # on the command port; the rest is of the data port
MAGIC = bytes([2, 1, 4, 3, 6, 5, 8, 7])

# magic, version, total length, platform, frame number, CPU cycles, points, TLVs, subframe
HEADER = struct.Struct("<8s8I")
# magic, version, total length, platform, frame number, subframe, four timings, TLVs, checksum
COUNTING_HEADER = struct.Struct("<8s9I2H")
OLDEST_HEADER_SIZE = 52
TLV = struct.Struct("<2I")  # type, length
LARGEST_FRAME = 1 << 17  # bytes; 1.4 s of the link, and seven times a frame with a heat map
PADDING = 32  # the 40-byte generation pads a frame to a multiple of this

# Out-of-box TLVs
DETECTED_POINTS, STATISTICS, SIDE_INFO = 1, 6, 7
OUT_OF_BOX_TYPES = frozenset(range(1, 10))
# People Tracking TLVs
TRACKS, COMPRESSED_POINTS = 1010, 1020
TRACKING_TYPES = frozenset({TRACKS, 1011, 1012, COMPRESSED_POINTS, 1021})
# 3D People Counting TLVs: the same payloads under numbers that the out-of-box demo also uses
COUNTING_POINTS, COUNTING_TRACKS = 6, 7
COUNTING_TYPES = frozenset({COUNTING_POINTS, COUNTING_TRACKS, 8, 11})

UNITS = struct.Struct("<5f")  # of elevation, azimuth, Doppler, range and SNR
COMPRESSED_POINT = struct.Struct("<bbhHH")  # in those units
DETECTED_POINT_SIZE = 16
TRACK_SIZE = 112


def checksum_remainder(header: bytes | bytearray) -> int:
    """Sum the 16-bit words with the carries folded in. A sound header leaves 0."""
    return int.from_bytes(header, "little") % 0xFFFF
