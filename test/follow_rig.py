"""A follower that is fed by hand, at 10 Hz, with a base that does at once what it is told."""

import numpy as np

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Odometry, Pose
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.posture import Posture
from sitpaa_ros.tracking.people import People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting


class Rig:
    def __init__(self, enabled=True, t=100.0, place=(2.5, 0.0), **settings):
        self.follower, self.t = Follower(FollowerSettings(**settings)), t
        self.robot, self.place = Pose(), place
        self.commands = []
        self.silent = set()
        self.radar = self.sound = self.scan = None  # each, if set, gives that sensor's next report
        self.tracked = {"unwitnessed": 0.0}  # what the tracker says beside the leg state
        self.run(LegState.STOPPED, 0.3)
        if enabled:
            assert self.enable() is None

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
            self.answer = self.follower.command
            self.commands.append(self.tick())
            self.robot = self.robot.driven(self.command.v, self.command.w, 0.1)
        return self.commands[-steps:]

    def tick(self):
        self.follower.tick(self.t)
        return self.follower.command

    def resend(self, frame="odom", **fields):
        """Send the newest leg state again, a moment later and changed. Return the command."""
        people = self.follower.inputs.people
        wearer = people.wearer._replace(t=self.t + 0.01, **fields)
        self.follower.add_people(self.t, people._replace(wearer=wearer, frame=frame))
        return self.follower.command

    def report(self, spots, late=0.0, **fields):
        """Send a radar frame between two rounds. Return the command."""
        self.follower.add_radar(self.t, RadarReport(self.t - late, spots, **fields))
        return self.follower.command

    def enable(self):
        """Return why it refuses, or None."""
        refusal = self.follower.enable(self.t)
        return refusal and refusal.reason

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
            follower.add_odometry(t, Odometry(t, self.robot))
        if self.scan and "scan" not in self.silent:
            follower.add_scan(t, Scan(t, -np.pi, np.pi / 180, 0.1, 10.0, self.scan()))
        if "legs" not in self.silent:
            follower.add_people(t, People(person, **self.tracked))
        if self.radar and "radar" not in self.silent:
            self.report(self.radar())
        if self.sound and "sound" not in self.silent:
            follower.add_acoustic(t, t, self.sound())


def still(commands):
    return all(command.v == command.w == 0 for command in commands)


def empty_scan():
    return np.full(360, np.inf)
