"""Replaying a bag: each message goes where it went on the robot, in the order of its arrival."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sitpaa_ros.config import Config
from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.reasons import Mode
from sitpaa_ros.geometry import ORIGIN, Odometry
from sitpaa_ros.messages import Message, seconds
from sitpaa_ros.messages.following import odometry_of, ranges_of, scan_of
from sitpaa_ros.messages.radar import cloud_points, scene_of
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.recordings.bag import open_bag
from sitpaa_ros.recordings.bag_topics import INPUTS
from sitpaa_ros.replay import radar, sound
from sitpaa_ros.replay.following import Following
from sitpaa_ros.replay.records import Options, Record
from sitpaa_ros.tracking.sighting import Sighting

if TYPE_CHECKING:
    from sitpaa_ros.acoustic.chain import AcousticChain

_ANOTHER_CLOCK = 3.0  # s between a stamp and its arrival
_DISCOVERY_TIME = 3.0  # s in which a recorder hears what was latched before it began


def replay(path: Path, options: Options) -> Iterator[Record]:
    with open_bag(path, options.note) as bag:
        topics = bag.topics & {*INPUTS, "fall_alarm", "follower/status"}
        if "radar/spots" in topics:
            topics -= {"radar/points"}  # the spots also rest on the firmware's tracks
        elif "radar/points" in topics and not options.config.radar_bridge.height:
            options.note("no radar mount is set, so postures are unknown; pass --config")
        if "odom" not in topics:
            options.note("the bag has no odometry, so the sensors are taken to stand still")
        robot, damaged, whole = _Robot(options.config, topics), 0, 0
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
    def __init__(self, config: Config, topics: set[str]) -> None:
        self._config, self._moves = config, "odom" in topics
        has_radar = bool(topics & {"radar/spots", "radar/points"})
        self._following = Following(config, has_odometry=self._moves, has_radar=has_radar)
        self._stack = self._following.stack
        self._follower = self._stack.follower
        self._sound_records = sound.SoundRecords()
        self._acoustic: AcousticChain | None = None
        self._now = self._driven_at = -math.inf
        self._first_arrival: float | None = None
        self._is_early = True
        self._own_clock: bool | None = None
        self._alarm_was_on = self._was_disabled = self._awaits_release = False

    def take(self, topic: str, arrival: float, message: Message) -> Iterable[Record]:
        if self._first_arrival is None:
            self._first_arrival = arrival
        self._is_early = arrival - self._first_arrival < _DISCOVERY_TIME
        if hasattr(message, "header") and topic in INPUTS:
            self._advance_clock(arrival, seconds(message.header.stamp))
        if self._awaits_release and not self._follower.stops.pressed(self._now):
            self._awaits_release = False
            self._follower.assume_enabled()
        ticks, handle = self._following.changes(), getattr(self, f"_on_{topic.replace('/', '_')}")
        return [*ticks, *(handle(message) or ()), *self._following.changes()]

    def _advance_clock(self, arrival: float, stamp: float) -> None:
        """A simulation that was recorded on the wall clock has only its stamps to go by."""
        if self._own_clock is None:
            self._own_clock = abs(arrival - stamp) > _ANOTHER_CLOCK
        slightly_older = 0 < self._now - stamp < _ANOTHER_CLOCK
        self._now = (self._now if slightly_older else stamp) if self._own_clock else arrival
        self._stack.advance(self._now)
        if not self._moves:
            self._stack.add_odometry(Odometry(self._now, ORIGIN))

    def _on_odom(self, message: Message) -> None:
        self._stack.add_odometry(odometry := odometry_of(message))
        self._driven_at = self._now if odometry.moving else self._driven_at

    def _on_legs_distances(self, message: Message) -> list[Record]:
        return self._following.add_ranges(ranges_of(message), message.header.frame_id)

    def _on_scan(self, message: Message) -> None:
        self._stack.add_scan(scan_of(message))

    def _on_emergency_stop(self, message: Message, topic: str = "emergency_stop") -> None:
        self._follower.hear_stop(self._now, topic, message.data)
        self._awaits_release |= message.data

    def _on_follower_emergency_stop(self, message: Message) -> None:
        self._on_emergency_stop(message, "follower/emergency_stop")

    def _on_follower_status(self, message: Message) -> None:
        """Whoever enabled the robot again would have enabled this follower too."""
        if self._was_disabled and message.mode != Mode.DISABLED:
            self._follower.vouch(self._now)
            self._follower.assume_enabled()
        self._follower.base_obeys = bool(message.v or message.w)
        self._was_disabled = message.mode == Mode.DISABLED

    def _on_fall_alarm(self, message: Message) -> None:
        if self._alarm_was_on and not message.data:
            self._stack.acknowledge_fall()
            self._follower.assume_enabled()
        elif message.data and self._is_early:  # a later fall is for this replay to find
            self._follower.alarm.raised = True
        self._alarm_was_on = message.data

    def _on_fall_acknowledged(self, _: Message) -> None:
        self._stack.acknowledge_fall()

    def _on_radar_spots(self, message: Message) -> Iterator[Record]:
        scene = scene_of(message)
        people = self._stack.add_scene(scene, message.header.frame_id)
        return radar.records(scene.t, sum(len(spot.points) for spot in scene.spots), people)

    def _on_radar_points(self, message: Message) -> Iterator[Record]:
        frame = Frame(cloud_points(message))
        scene, people = self._stack.add_frame(seconds(message.header.stamp), frame)
        return radar.records(scene.t, len(frame.points), people)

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
