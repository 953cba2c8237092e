"""Replaying a bag: each message goes where it went on the robot, in the order of its arrival."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import ODOMETRY_AGE, ORIGIN
from sitpaa_ros.messages import Message, seconds
from sitpaa_ros.messages.following import is_driving, odometry_of, ranges_of, scan_of
from sitpaa_ros.messages.radar import cloud_points, scene_of
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.spot import BLIND, Scene
from sitpaa_ros.recordings.bag import open_bag
from sitpaa_ros.recordings.bag_topics import INPUTS
from sitpaa_ros.replay import radar, sound
from sitpaa_ros.replay.following import Following
from sitpaa_ros.replay.records import Options, Record

if TYPE_CHECKING:
    from sitpaa_ros.acoustic.chain import AcousticChain
    from sitpaa_ros.radar.chain import RadarChain

_ANOTHER_CLOCK = 3.0  # s between a stamp and its arrival
_DISCOVERY_TIME = 3.0  # s in which a recorder hears what was latched before it began


def replay(path: Path, options: Options) -> Iterator[Record]:
    with open_bag(path, options.note) as bag:
        topics = bag.topics & {*INPUTS, "fall_alarm"}
        if "radar/spots" in topics:
            topics -= {"radar/points"}  # the spots also rest on the firmware's tracks
        elif "radar/points" in topics and not options.config.radar_bridge.height:
            options.note("no radar mount is set, so postures are unknown; pass --config")
        if "odom" not in topics:
            options.note("the bag has no odometry, so the sensors are taken to stand still")
        robot, damaged, whole = _Robot(options.config, moves="odom" in topics), 0, 0
        for topic, arrival, message in bag.messages(topics):
            try:
                yield from robot.take(topic, arrival, message) if message else ()
            except InputError as error:
                raise InputError(f"{path}, {topic} at {arrival:.3f} s: {error}") from error
            damaged, whole = damaged + (message is None), whole + (message is not None)
        if not whole:
            raise InputError(f"{path}: no readable message; a compressed bag needs metadata.yaml")
        if damaged:
            options.note(f"skipped {damaged} damaged messages")


class _Robot:
    def __init__(self, config: Config, *, moves: bool) -> None:
        self._config, self._moves = config, moves
        self._following = Following(config)
        self._follower = self._following.follower
        self._sound_records = sound.SoundRecords()
        self._acoustic: AcousticChain | None = None
        self._now = self._driven_at = -math.inf
        self._first_arrival, self._running_time = math.inf, 0.0
        self._own_clock: bool | None = None

    def take(self, topic: str, arrival: float, message: Message) -> Iterable[Record]:
        self._first_arrival = min(self._first_arrival, arrival)
        self._running_time = arrival - self._first_arrival
        if hasattr(message, "header"):
            self._advance_clock(arrival, seconds(message.header.stamp))
        handle = getattr(self, f"_on_{topic.replace('/', '_')}")
        return handle(message) or ()

    def _advance_clock(self, arrival: float, stamp: float) -> None:
        """A simulation that was recorded on the wall clock has only its stamps to go by."""
        if self._own_clock is None:
            self._own_clock = abs(arrival - stamp) > _ANOTHER_CLOCK
        slightly_older = 0 < self._now - stamp < _ANOTHER_CLOCK
        self._now = (self._now if slightly_older else stamp) if self._own_clock else arrival
        self._following.start_afresh_after_gap(self._now)

    def _on_odom(self, message: Message) -> None:
        self._following.add_odometry(self._now, *odometry_of(message))
        self._driven_at = self._now if is_driving(message) else self._driven_at

    def _on_legs_distances(self, message: Message) -> Iterator[Record]:
        ranges = ranges_of(message)
        if not self._moves:
            self._following.add_odometry(self._now, ranges.t, ORIGIN)
        return self._following.add_ranges(self._now, ranges)

    def _on_scan(self, message: Message) -> None:
        self._follower.add_scan(self._now, scan_of(message))

    def _on_emergency_stop(self, message: Message) -> None:
        self._follower.set_emergency_stop(message.data)
        self._follower.assume_enabled()

    def _on_fall_alarm(self, message: Message) -> None:
        if not message.data:
            self._follower.alarm.acknowledge()
            self._follower.assume_enabled()
        elif self._running_time < _DISCOVERY_TIME:  # a later fall is for this replay to find
            self._follower.alarm.raised = True
            self._follower.disable()

    def _on_radar_spots(self, message: Message) -> Iterator[Record]:
        scene = scene_of(message)
        return self._seen(
            scene, sum(len(spot.points) for spot in scene.spots), message.header.frame_id
        )

    def _on_radar_points(self, message: Message) -> Iterator[Record]:
        t, frame = seconds(message.header.stamp), Frame(cloud_points(message))
        bridge, odometry = self._config.radar_bridge, self._following.odometry
        pose = odometry.at(t, ODOMETRY_AGE) if bridge.on_robot and self._moves else ORIGIN
        scene = self._radar.tracker.step(t, frame, pose)
        return self._seen(scene, len(frame.points), bridge.fixed_frame)

    def _seen(self, scene: Scene, points: int, frame: str) -> Iterator[Record]:
        people = self._radar.monitor.step(scene)
        spots, blind = list(map(Sighting.of, people)), scene.fault in BLIND
        self._follower.add_radar(self._now, scene.t, spots, frame, blind=blind)
        self._follower.step(self._now)
        return radar.records(scene.t, points, people)

    def _on_acoustic_sound(self, message: Message) -> Iterator[Record]:
        from sitpaa_ros.acoustic.chain import SETTLING_TIME
        from sitpaa_ros.acoustic.judge import Decision
        from sitpaa_ros.models.acoustic import load_chain

        if self._acoustic is None or self._acoustic.rate != message.rate:
            self._acoustic = load_chain(self._config.acoustic_posture, message.rate)
        driving = self._now - self._driven_at < SETTLING_TIME
        t = seconds(message.header.stamp)
        results = self._acoustic.step(t, message.samples, driving=driving)
        for result in results:
            if isinstance(result, Decision):
                self._follower.add_acoustic(self._now, result.t, Sighting(posture=result.posture))
        return self._sound_records(results)

    @cached_property
    def _radar(self) -> RadarChain:
        from sitpaa_ros.models.radar import load_chain

        return load_chain(self._config.radar_bridge, self._config.radar_posture)
