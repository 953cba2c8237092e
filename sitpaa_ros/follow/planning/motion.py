"""How fast to drive and turn: the control law and the smoother."""

from __future__ import annotations

import math

from sitpaa_ros.follow.limiter import Arc
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import clip
from sitpaa_ros.legs.person import Person, Point

_GAP_GAIN = 1.3  # 1/s
_HEADING_GAIN = 1.6  # 1/s
_TURN_ON_THE_SPOT = 1.5  # rad of heading error
_SPEED_TIME = 0.15  # s in which the smoother closes a small difference in speed


def receding(person: Person, place: Point) -> float:
    """Return the person's own speed away from a place."""
    (x, y), (vx, vy) = person.position, person.velocity
    return (vx * (x - place[0]) + vy * (y - place[1])) / max(math.dist((x, y), place), 1e-3)


def wanted_speed(excess: float, receding: float, settings: FollowerSettings) -> float:
    """Match the speed at which the person recedes, and close the `excess` over the gap."""
    gentle = math.sqrt(0.8 * settings.max_acceleration * abs(excess))
    closing = math.copysign(min(_GAP_GAIN * abs(excess), gentle), excess)
    return min(max(receding + closing, 0.0), settings.max_speed)


def steer(
    aim: tuple[float, float],
    speed: float,
    settings: FollowerSettings,
    on_the_spot: float = _TURN_ON_THE_SPOT,
) -> tuple[float, float]:
    """Pure pursuit of a point in the robot's frame. Return the turn rate, and its top speed."""
    bearing = math.atan2(aim[1], aim[0])
    curvature = 2 * math.sin(bearing) / max(math.hypot(*aim), 0.3)
    turn_rate = max(speed * curvature, _HEADING_GAIN * bearing, key=abs)
    facing = min(max(2 * (1 - abs(bearing) / on_the_spot), 0.0), 1.0)
    allowed = facing * min(settings.max_speed, settings.max_turn_rate / max(abs(curvature), 1e-6))
    return clip(turn_rate, settings.max_turn_rate), allowed


class Smoother:
    """The command, which moves towards what is wanted within the limits."""

    def __init__(self) -> None:
        self.speed = self.w = self._acceleration = 0.0
        self._gear = 1

    @property
    def v(self) -> float:
        return self._gear * self.speed or 0.0

    @property
    def arc(self) -> Arc:
        return Arc.of(self._gear, self.speed, self.w)

    def step(
        self, gear: int, speed: float, w: float, dt: float, settings: FollowerSettings
    ) -> None:
        """It changes gear only at rest."""
        self._gear = self._gear if self.speed else gear
        speed *= gear == self._gear
        change = speed - self.speed
        # The most acceleration that can still be taken back, step by step, before it is reached.
        jerk_step = settings.max_jerk * dt
        reversible = math.sqrt(jerk_step**2 + 2 * settings.max_jerk * abs(change)) - jerk_step
        settling = max(abs(change) / max(_SPEED_TIME, dt), 0.1 * (speed == 0))
        wanted = math.copysign(min(reversible, settling, settings.max_acceleration), change)
        self._acceleration += clip(wanted - self._acceleration, jerk_step)
        self.speed += self._acceleration * dt
        self.w += clip(w - self.w, settings.max_turn_acceleration * dt)
        if self.speed < 0.005 and speed < 0.005:
            self.limit(0.0)
        self.limit(settings.max_speed if self._gear > 0 else settings.give_way_speed)

    def limit(self, speed: float, turn_rate: float = math.inf) -> None:
        """Brake to these at once, whatever the limits."""
        self.w = clip(self.w, turn_rate) or 0.0
        if not 0 <= self.speed < speed:
            self.speed = min(max(self.speed, 0.0), speed)
            self._acceleration = min(self._acceleration, 0.0) if self.speed else 0.0
