"""Who sits where, and the stances that they can take there."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from sitpaa_ros.acoustic.labels import POSTURES
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic import skeleton as channel
from sitpaa_ros.sim.acoustic.draw import Draw
from sitpaa_ros.sim.acoustic.room import Device, Room
from sitpaa_ros.sim.acoustic.sitter import Sitter

DISTANCES = 0.35, 0.8  # m, and
MAX_ANGLE = np.radians(30)  # within which the chain is meant to work
_NEAREST_ROBOT = 0.55  # m; the knees are in the way
_HEAD_ROOM = 0.22  # m that people keep between the middle of their head and the device


@dataclass(frozen=True)
class Scene:
    """The chair is at the origin and faces +x. The device faces -x."""

    sitter: Sitter
    room: Room
    device: Device
    distance: float  # m, level, from the upright chest to the device
    angle: float  # rad, of the device to the left of straight ahead
    gap: float  # m, from the upright chest to the desk

    @classmethod
    def random(
        cls, draw: Draw, *, clothing: str | None = None, room: str | None = None, desk: bool = True
    ) -> Scene:
        return cls(
            Sitter.random(draw, clothing),
            Room.random(draw, room, has_desk=desk),
            Device.random(draw),
            distance=draw.rng.uniform(DISTANCES[0] if desk else _NEAREST_ROBOT, DISTANCES[1]),
            angle=draw.rng.uniform(-MAX_ANGLE, MAX_ANGLE),
            gap=draw.rng.uniform(0.06, 0.2),
        )

    def reseated(self, rng: np.random.Generator) -> Scene:
        """Nobody sits down in quite the same place twice."""
        back, turn = rng.uniform(-0.03, 0.03), rng.uniform(-0.07, 0.07)
        return replace(
            self, distance=self.distance + back, gap=self.gap + back, angle=self.angle + turn
        )

    @property
    def postures(self) -> tuple[str, ...]:
        return POSTURES if self.room.has_desk else POSTURES[:3]

    @property
    def edge(self) -> float:
        """The x at which the desk begins."""
        return self.sitter.depth + self.gap

    @property
    def position(self) -> Array:
        """Where the device is."""
        x = self.sitter.depth + self.distance * np.cos(self.angle)
        z = self.room.desk_height + self.device.lift
        return np.array([x, self.distance * np.sin(self.angle), z])

    def stance(self, posture: str, rng: np.random.Generator) -> Array:
        stance = np.zeros(channel.CHANNELS)
        stance[: channel.ROLL] = pitches = self.sitter.pitches(posture, rng)
        stance[[channel.ROLL, channel.TWIST]] = rng.normal(0, [0.03, 0.07])
        stance[channel.SPLAY] = rng.uniform(0.2, 0.7)
        lengths = self.sitter.height * np.array([channel.BACK, channel.CHEST, channel.NECK])
        chest, _, head = np.cumsum(lengths * np.sin(pitches))
        # The chair rolls back if the head would meet the device, or the chest the desk.
        room_left = self.position[0] - head - _HEAD_ROOM, self.edge - chest - self.sitter.depth
        stance[channel.X] = min(0.0, *room_left) if abs(self.angle) < 1.3 * MAX_ANGLE else 0.0

        on_desk = self.room.has_desk and rng.random() < (0.4 if posture == "leaning_back" else 0.8)
        for side, wrist in zip(channel.SIDES, channel.WRISTS, strict=True):
            if posture == "lying_on_desk":
                stance[wrist] = head + 0.05, side * 0.03, self.room.desk_height + 0.04
                stance[channel.SPLAY] = 4.0
            elif on_desk:
                reach = min(self.edge + rng.uniform(0.03, 0.2), self.position[0] - 0.1)
                across = side * rng.uniform(0.08, 0.25)
                stance[wrist] = reach - stance[channel.X], across, self.room.desk_height + 0.03
            else:
                stance[wrist] = rng.uniform(0.2, 0.3), side * 0.12, self.sitter.seat + 0.18
        if posture == "holding_head":
            stance[list(channel.AT_HEAD)] = rng.choice([(1, 1), (1, 1), (1, 0), (0, 1)])
        return stance
