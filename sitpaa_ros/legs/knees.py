"""What the tracker tells a leg classifier after each round of ranges."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.person import Verdict
from sitpaa_ros.legs.ranges import Ranges

# The tracked state: the point between the knees, its velocity, the left knee's offset from it
# (the right knee's is the opposite), and each link's passing error and lasting bias.
CENTRE, VELOCITY, STRIDE, ERRORS, BIASES = 0, 2, 4, 6, 10
STATE_SIZE = 14
SHADOW = 0.3  # m; a larger passing error is a body in the way (NLOS), and no drift


class Knees(NamedTuple):
    """The likeliest hypothesis, in the odometry frame."""

    state: Array
    change: Array  # of the state in this round; another hypothesis taking the lead adds nothing
    variance: float  # m^2: the trace of the centre's covariance, were the biases known
    innovation: Array  # m by which each range differed from its prediction
    jumped: bool  # a shadow began, changed or ended in this round
    swing: float  # m: how far the knees have lately swung along the line of sight
    witnessed: bool  # a scan or the radar has just corrected the place
    sensor: Pose
    speed: float  # the sensor's, m/s
    turn_rate: float  # the sensor's, rad/s


class Classifier(Protocol):
    """Tells the leg states of one continuous track."""

    def step(self, ranges: Ranges, knees: Knees) -> Verdict: ...
