"""A follower that is fed by hand, at 10 Hz, with a base that does at once what it is told."""

import numpy as np

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.follow.sighting import Sighting
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.posture import Posture


class Rig:
    def __init__(self, enabled=True, t=100.0, **settings):
        self.follower, self.t = Follower(FollowerSettings(**settings)), t
        self.robot, self.place = Pose(), (2.5, 0.0)
        self.commands = []
        self.silent = set()
        self.radar = self.sound = self.scan = None  # each, if set, gives that sensor's next report
        self.run(LegState.STOPPED, 0.3)
        if enabled:
            assert self.follower.enable(self.t) is None

    @property
    def command(self):
        return self.commands[-1]

    def run(self, state, seconds, velocity=(0.0, 0.0), **fields):
        """Return the commands of this stretch."""
        for _ in range(steps := round(10 * seconds)):
            self.t += 0.1
            self.place = tuple((np.array(self.place) + 0.1 * np.array(velocity)).tolist())
            chances = tuple(float(one == state) for one in LegState)
            person = Person(self.t, state, chances, self.place, velocity, (0.01, 0.0, 0.01))
            self._feed(person._replace(**fields))
            self.commands.append(self.follower.step(self.t))
            self.robot = self.robot.driven(self.command.v, self.command.w, 0.1)
        return self.commands[-steps:]

    def walk(self, seconds=2.0, velocity=(0.6, 0.0), **fields):
        return self.run(LegState.WALKING, seconds, velocity, **fields)

    def driving(self):
        self.walk()
        assert self.command.v > 0.3
        return self

    def spot(self, **fields):
        return Sighting(**{"id": 1, "position": self.place, "posture": Posture.STANDING} | fields)

    def _feed(self, person):
        follower, t = self.follower, self.t
        if "odom" not in self.silent:
            follower.add_odometry(t, t, self.robot)
        if "legs" not in self.silent:
            follower.add_person(t, person)
        if self.scan and "scan" not in self.silent:
            follower.add_scan(t, Scan(t, -np.pi, np.pi / 180, 0.1, 10.0, self.scan()))
        if self.radar and "radar" not in self.silent:
            follower.add_radar(t, t, self.radar())
        if self.sound and "sound" not in self.silent:
            follower.add_acoustic(t, t, self.sound())


def still(commands):
    return all(command.v == command.w == 0 for command in commands)


def empty_scan():
    return np.full(360, np.inf)
