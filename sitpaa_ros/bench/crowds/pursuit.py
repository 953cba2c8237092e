"""The control: head straight for the leader and keep the gap, whatever is in the way."""

import math
import time

from sitpaa_ros.bench.crowds.rules import GAP, Move, View
from sitpaa_ros.geometry import Pose


class PlainPursuit:
    def __init__(self, gap_gain: float = 1.5, turn_gain: float = 2.5) -> None:
        self._gap_gain, self._turn_gain = gap_gain, turn_gain

    def step(self, view: View) -> Move:
        start = time.process_time()
        ahead, left = view.robot.to_child(*view.leader.position)
        pace, _ = Pose(yaw=view.robot.yaw).to_child(*view.leader.velocity)
        bearing = math.atan2(left, ahead)
        v = pace + self._gap_gain * (math.hypot(ahead, left) - GAP) * math.cos(bearing)
        return Move(v, self._turn_gain * bearing, time.process_time() - start)
