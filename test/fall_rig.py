"""The simulated radar, the radar's chain and the follower's alarm, run a stretch at a time."""

from dataclasses import replace

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.follow.alarm import FallAlarm
from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.models.radar import load_chain
from sitpaa_ros.radar.frame import Frame
from sitpaa_ros.radar.mount import Mount
from sitpaa_ros.radar.settings import RadarPostureSettings
from sitpaa_ros.radar.tracker import SpotTracker
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.radar.mounts import MOUNTS
from sitpaa_ros.sim.radar.sensor import RadarSensor
from sitpaa_ros.tracking.sighting import Sighting


class Ward:
    def __init__(self, mount, seed, **settings):
        self.mount, self.t = MOUNTS[mount], 0.0
        self.chain = load_chain(self.mount, RadarPostureSettings(**settings))
        self.sensor = RadarSensor(Mount.of(self.mount), np.random.default_rng(seed))
        self.alarm, self.people = FallAlarm(), []

    def watch(self, motions, until, pose=ORIGIN):
        """Return when the follower's alarm rose, or None."""
        was_raised, rose = self.alarm.raised, None
        while self.t < until:
            self.step(self.sensor.frame(self.t, [one.at(self.t) for one in motions]), pose)
            if self.alarm.raised and not was_raised:
                rose = rose or self.t
        return rose

    def wait(self, seconds):
        """The radar runs, and has no points."""
        for _ in range(round(seconds)):
            self.t += 1 - self.mount.frame_period
            self.step(Frame())

    def step(self, frame, pose=ORIGIN):
        self.people = self.chain.step(self.t, frame, pose)
        self.alarm.see([Sighting.of(one) for one in self.people])
        self.t += self.mount.frame_period

    def restart_bridge(self):
        self.chain = replace(self.chain, tracker=SpotTracker(self.mount))

    def acknowledge(self):
        self.alarm.acknowledge()
        self.chain.monitor.acknowledge()

    @property
    def falls(self):
        return sum(one.fall for one in self.people)


def arrival(seed):
    actor = Actor(Build(), np.random.default_rng(seed), Pose(3.8, -1.0, 2.4))
    actor.walk_to([(2.6, 0.0)])
    return actor


def fallen(seed):
    """Return the actor, who has just landed."""
    actor = arrival(seed)
    actor.fall()
    return actor


def lying_down(seed, height, seconds):
    """Sit down, lie back in four seconds on something of this height, and stay."""
    actor = arrival(seed)
    actor.sit_down(max(height, 0.35))
    actor.stay_seated(2)
    before = actor.motion().joints
    actor.fall(np.pi / 2)
    seated, lying = before[-1], actor.motion().joints[-1]
    lying = lying + np.append(seated[0, :2] - lying[0, :2], height)
    frames = np.concatenate([before, np.linspace(seated, lying, 120), [lying] * 30 * seconds])
    return Motion(frames, np.full(len(frames), "other"))


def stirring(motion, seed, metres=0.01):
    """Add breathing and small movements."""
    t = np.arange(len(motion.joints))[:, None, None] / motion.fps
    phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, motion.joints.shape[1:])
    return replace(motion, joints=motion.joints + metres * np.sin(1.6 * t + phases))
