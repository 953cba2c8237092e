"""A cable between the interfaces a and b that loses and delays frames. SIGUSR1 cuts or mends it."""

import random
import select
import signal
import socket
import sys
import time
from collections import deque

LOSS, DELAY = map(float, sys.argv[1:])
EVERY_PROTOCOL, UDP_CHECKSUM = 3, slice(40, 42)
cut = False


def toggle(*_):
    global cut
    cut = not cut


signal.signal(signal.SIGUSR1, toggle)
ends = [
    socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(EVERY_PROTOCOL)) for _ in "ab"
]
for end, name in zip(ends, "ab", strict=True):
    end.bind((name, EVERY_PROTOCOL))
under_way, chance = deque(), random.Random(0)
while True:
    for end in select.select(ends, [], [], 0.002)[0]:
        data, (_, _, direction, *_) = end.recvfrom(65536)
        frame = bytearray(data)
        if frame[12:14] == b"\x08\0" and frame[23] == socket.IPPROTO_UDP:
            frame[UDP_CHECKSUM] = b"\0\0"  # a veth leaves it unfinished
        if direction != socket.PACKET_OUTGOING and not cut and chance.random() > LOSS:
            under_way.append((time.monotonic() + DELAY, ends[end is ends[0]], frame))
    while under_way and under_way[0][0] <= time.monotonic():
        _, end, frame = under_way.popleft()
        end.send(frame)
