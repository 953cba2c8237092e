"""Compiling the follower's loops before the first person comes. That takes long only once."""

import math

import numpy as np

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import ORIGIN, Odometry
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.tracking.people import Bystander, Circle, People
from sitpaa_ros.tracking.scan import Scan

_ANGLES = np.linspace(-math.pi, math.pi, 360, endpoint=False)
# In a narrow corridor, someone leaves, stops, goes out of sight, and comes back.
_STORY = *[0.3] * 8, *[0.0] * 5, *[0.3] * 20, *[-1.0] * 15  # m/s in each round
_HIDDEN = range(13, 25)


def warm_up() -> None:
    follower, x = Follower(FollowerSettings()), 1.2
    follower.assume_enabled()
    walls = 0.45 / np.maximum(np.abs(np.sin(_ANGLES)), 0.05)
    for number, speed in enumerate(_STORY):
        t, x = number / 10, x + speed / 10
        state = LegState.WALKING if speed else LegState.STOPPED
        chances = tuple(float(one == state) for one in LegState)
        wearer = Person(t, state, chances, (x, 0.0), (speed, 0.0), (0.01, 0.0, 0.01))
        legs = (np.abs(_ANGLES) < 0.1 / x) & (number not in _HIDDEN)
        follower.add_odometry(t, Odometry(t, ORIGIN))
        follower.add_scan(t, Scan(t, -math.pi, math.tau / 360, 0.1, 12.0, np.where(legs, x, walls)))
        others, circles = [Bystander(1, (-2.0, 0.0), (-1.0, 0.0))], (Circle(0.0, 0.0, x),)
        follower.add_people(t, People(wearer, "odom", 0.0, bystanders=others, circles=circles))
