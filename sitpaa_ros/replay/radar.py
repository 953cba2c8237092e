"""Replaying radar captures and point clouds."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sitpaa_ros.devices.radar.wire import LARGEST_FRAME, MAGIC
from sitpaa_ros.replay.records import Options, Record

if TYPE_CHECKING:
    from sitpaa_ros.radar.monitor import Person


def recognises(path: Path, head: bytes) -> bool:
    if head.startswith(b"PK\x03\x04"):
        return b".npy" in head[:300] or path.suffix.lower() == ".npz"
    with path.open("rb") as file:  # a capture may start early in its largest frame
        return MAGIC in file.read(LARGEST_FRAME)


def replay(path: Path, options: Options) -> Iterator[Record]:
    # Imported here, so that other kinds of input do not wait for the compiler and the models.
    from sitpaa_ros.devices.radar.decoder import FrameDecoder
    from sitpaa_ros.models.radar import load_chain
    from sitpaa_ros.radar.tracker import NO_MOUNT
    from sitpaa_ros.recordings.point_clouds import is_npz, read_npz
    from sitpaa_ros.recordings.radar import read_capture

    bridge, decoder, clouds = options.config.radar_bridge, FrameDecoder(), is_npz(path)
    chain = load_chain(bridge, options.config.radar_posture, from_floor=clouds)
    frames = read_npz(path) if clouds else read_capture(path, bridge.frame_period, decoder)
    for t, frame in frames:
        yield from records(t, len(frame.points), chain.step(t, frame))

    if bridge.on_robot:
        options.note("this recording has no odometry, so the radar is taken to stand still")
    if not bridge.height:
        options.note("no mount is set, so z is taken to be from the floor" if clouds else NO_MOUNT)
    if not clouds:
        counts = ", ".join(f"{n} {name}" for name, n in vars(decoder.counts).items() if n)
        options.note(f"{counts.replace('_', ' ')}; timed at {bridge.frame_period:g} s a frame")
        if decoder.refusal:
            options.note(decoder.refusal)


def records(t: float, points: int, people: list[Person]) -> Iterator[Record]:
    """Yield one frame's `radar` record, and a `posture` record for each person."""
    t = round(t, 6)
    spots = [
        {"id": one.id, "x": round(one.x, 3), "y": round(one.y, 3), "z": round(one.z, 3)}
        for one in people
    ]
    yield {"t": t, "kind": "radar", "points": points, "spots": spots}
    for spot, person in zip(spots, people, strict=True):
        yield {
            "t": t,
            "kind": "posture",
            "source": "radar",
            **spot,
            "posture": person.posture.name.lower(),
            "confidence": round(person.confidence, 3),
            "fall_suspected": person.fall_suspected,
            "fall": person.fall,
            "unseen": round(person.unseen, 3),
            "reason": person.reason,
        }
