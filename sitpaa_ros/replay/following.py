"""What `leg_state` and `follower` do with each input, as records."""

from __future__ import annotations

import math
from collections.abc import Iterator

from sitpaa_ros.config import Config
from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.geometry import ODOMETRY_AGE, ORIGIN, Pose, PoseHistory
from sitpaa_ros.legs.estimator import FRESH_START_GAP
from sitpaa_ros.legs.person import STATE_NAMES
from sitpaa_ros.legs.ranges import LINKS, Ranges
from sitpaa_ros.models.legs import leg_estimator
from sitpaa_ros.replay.records import Record, rounded

_ROUND_GAP = 0.25  # s; in a longer one, a live follower's timer would have acted


class Following:
    """`now` is when an input arrived, which for a recording without that is its own time."""

    def __init__(self, config: Config) -> None:
        self.follower = Follower(config.follower)
        self.follower.assume_enabled()
        self._fixed = config.leg_state.fixed_sensor
        self._estimator = leg_estimator(config.leg_state)
        self.odometry, self._frame = PoseHistory(), "odom"
        self._t = math.inf

    def add_odometry(self, now: float, t: float, pose: Pose, frame: str = "odom") -> None:
        self.odometry.add(t, pose)
        self._frame = frame
        self.follower.add_odometry(now, t, pose, frame)

    def start_afresh_after_gap(self, t: float) -> None:
        if t - self._t > FRESH_START_GAP:
            self.follower.forget()
            self._t = t

    def add_ranges(self, now: float, ranges: Ranges) -> Iterator[Record]:
        t = ranges.t
        robot = ORIGIN if self._fixed else self.odometry.at(t, ODOMETRY_AGE)
        person = self._estimator.step(ranges, robot)
        if t - self._t > _ROUND_GAP:
            self.follower.step(now)
        self._t = t
        self.follower.add_person(now, person, self._frame)
        mode, reason, v, w = self.follower.step(now)

        numbers = (*person.position, *person.velocity, *ranges.metres, *(robot or [math.nan] * 3))
        names = "x", "y", "vx", "vy", *LINKS, "robot_x", "robot_y", "robot_yaw"
        yield {
            "t": t,
            "kind": "legs",
            "state": STATE_NAMES[person.state],
            "confidence": round(person.probabilities[person.state], 3),
            **dict(zip(names, map(rounded, numbers), strict=True)),
            "reason": person.reason,
        }
        command = {"v": rounded(v), "w": rounded(w), "reason": reason.code}
        yield {"t": t, "kind": "command", **command, "mode": mode.name.lower()}
