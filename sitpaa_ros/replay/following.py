"""What the stack makes of each input, as records."""

from __future__ import annotations

import math

from sitpaa_ros.config import Config
from sitpaa_ros.follow.follower import Command
from sitpaa_ros.legs.person import STATE_NAMES
from sitpaa_ros.legs.ranges import LINKS, Ranges
from sitpaa_ros.models.stack import load_stack
from sitpaa_ros.replay.records import Record, rounded

_NUMBERS = "x", "y", "vx", "vy", *LINKS, "robot_x", "robot_y", "robot_yaw"


class Following:
    def __init__(self, config: Config, *, has_odometry: bool, has_radar: bool = False) -> None:
        self.stack = load_stack(
            config, self._note_change, has_radar=has_radar, has_odometry=has_odometry
        )
        self.stack.follower.base_obeys = False
        self._changes: list[Record] = []
        self._told: Command | None = None

    def changes(self) -> list[Record]:
        """Return the commands that changed between rounds, since the last call."""
        changes, self._changes = self._changes, []
        return changes

    def add_ranges(self, ranges: Ranges, frame: str = "uwb") -> list[Record]:
        people = self.stack.add_ranges(ranges, frame)
        person, robot = people.wearer, self.stack.tracker.robot_at(ranges.t)
        numbers = (*person.position, *person.velocity, *ranges.metres, *(robot or [math.nan] * 3))
        legs = {
            "t": ranges.t,
            "kind": "legs",
            "state": STATE_NAMES[person.state],
            "confidence": round(person.probabilities[person.state], 3),
            **dict(zip(_NUMBERS, map(rounded, numbers), strict=True)),
            "reason": person.reason,
            "bystanders": [
                {"id": number, "x": rounded(x), "y": rounded(y), "has_moved": has_moved}
                for number, (x, y), _, _, has_moved in people.bystanders or ()
            ],
        }
        return [*self.changes(), legs, self._command(ranges.t)]

    def _note_change(self, now: float, answers_a_round: bool) -> None:
        if not answers_a_round and self._told not in (None, self.stack.follower.command):
            self._changes.append(self._command(round(now, 6)))

    def _command(self, t: float) -> Record:
        mode, reason, v, w, detail = self._told = self.stack.follower.command
        words = {"reason": reason.code, "mode": mode.name.lower(), "detail": detail}
        return {"t": t, "kind": "command", "v": rounded(v), "w": rounded(w), **words}
