"""A person who performs one movement after another."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sitpaa_ros.body import KNEES, Motion
from sitpaa_ros.geometry import ORIGIN, Array, Pose
from sitpaa_ros.sim.people import skeleton
from sitpaa_ros.sim.people.aids import holding
from sitpaa_ros.sim.people.build import ANKLE_HEIGHT, Build
from sitpaa_ros.sim.people.gait import FASTEST_STEP_TO, FPS, ease, paced_path, stepped, stepped_to
from sitpaa_ros.sim.people.labels import UPRIGHT, resolve_upright
from sitpaa_ros.sim.people.skeleton import (
    FEET,
    HEADING,
    PITCH,
    PLACE,
    REACH,
    ROLL,
    SIDES,
    SPLAY,
    Z,
    direction,
)


class Actor:
    """Each movement appends frames; what a call leaves open is drawn from `rng`."""

    def __init__(self, build: Build, rng: np.random.Generator, start: Pose = ORIGIN) -> None:
        self.build, self.rng = build, rng
        first = np.zeros(skeleton.CHANNELS)
        first[HEADING] = start.yaw
        for foot, side in zip(FEET, SIDES, strict=True):
            first[foot] = skeleton.foot_under(build, np.array(start[:2]), start.yaw, side)
        self._frames = [self._erect(first)[None]]
        self._labels = [UPRIGHT]

    @property
    def pose(self) -> Pose:
        return Pose(*self._last[PLACE].tolist())._replace(yaw=float(self._last[HEADING]))

    @property
    def elapsed(self) -> float:
        return (len(self._labels) - 1) / FPS

    @property
    def posture(self) -> str:
        """`upright`, `seated` or `lying`: what the next movement starts from."""
        return {"sit_down": "seated", "fall": "lying"}.get(self._labels[-1]) or (
            self._labels[-1] if self._labels[-1] in ("seated", "lying") else UPRIGHT
        )

    def motion(self) -> Motion:
        joints = skeleton.joints_of(self.build, np.concatenate(self._frames))
        # Rigid legs would surge at each step twice as much as recorded knees do.
        knees = gaussian_filter1d(joints[:, KNEES], self.build.knee_softness * FPS, axis=0)
        joints = gaussian_filter1d(joints, 1.0, axis=0, mode="nearest")
        joints[:, KNEES] = knees
        bare, aid = Motion(joints, np.array(self._labels), FPS), self.build.aid
        joints = holding(bare, aid, self.build.height, bare.labels == UPRIGHT)
        return Motion(joints, resolve_upright(bare), FPS, aid)

    def stand(self, seconds: float, sway: float = 0.004) -> None:
        """Keep the feet still. The pelvis wanders by about `sway` metres."""
        frames = self._held(seconds)
        frames[:, PLACE] += sway * self._wander(len(frames), 2)
        frames[:, Z] -= 0.15 * sway * self._wander(len(frames), 1)[:, 0] ** 2
        self._append(frames, UPRIGHT)

    def walk_to(
        self,
        waypoints: Sequence[Sequence[float] | Array] | Array,
        speed: float | None = None,
        *,
        face_ahead: bool = True,
        stopping_time: float | None = None,
        last_turn: float = 0.0,
    ) -> None:
        """Walk through the points and stop. Without `face_ahead`, step sideways or backwards.

        `last_turn` is made during the last steps, as in front of a seat.
        """
        route = np.vstack([self._last[PLACE], np.asarray(waypoints)])
        ramps = self.rng.uniform(0.5, 1.1), stopping_time or self.rng.uniform(0.5, 1.1)
        speed = speed or self.build.speed
        places = paced_path(route, speed, *ramps)
        headings = np.full(len(places), self._last[HEADING])
        if face_ahead:
            dx, dy = np.gradient(places, axis=0).T
            ahead = np.arctan2(dy, dx)
            ahead[-3:] = ahead[-4]  # at rest there is no direction of travel
            ahead = gaussian_filter1d(np.unwrap(np.append(headings[0], ahead))[1:], 4)
            turned = np.pad(ease(round(0.7 * FPS)), (0, len(places)), "edge")[: len(places)]
            headings += turned * (ahead - headings)
        if last_turn:
            turning = min(round(self.rng.uniform(1.2, 2.2) * FPS), len(places))
            headings[-turning:] += last_turn * ease(turning)
        gait = stepped_to if speed <= FASTEST_STEP_TO[self.build.aid] else stepped
        self._append(gait(self.build, self.rng, self._last, places, headings), UPRIGHT)

    def turn(self, angle: float, shift: Sequence[float] | Array = (0.0, 0.0)) -> None:
        """Turn in small steps, ending `shift` metres away."""
        seconds = (0.4 + 0.35 * abs(angle) + 1.5 * np.hypot(*shift)) * self.rng.uniform(0.7, 1.4)
        share = ease(round(seconds * FPS))
        places = self._last[PLACE] + share[:, None] * np.asarray(shift)
        headings = self._last[HEADING] + share * angle
        self._append(stepped(self.build, self.rng, self._last, places, headings), UPRIGHT)

    def step_out(self, leg: int, length: float, bearing: float, seconds: float) -> None:
        """Put one foot out and take it back, while the body follows a little."""
        frames = self._held(seconds)
        phase = np.linspace(0, np.pi, len(frames))
        out = length * np.sin(phase)[:, None] ** 2 * direction(self._last[HEADING] + bearing)
        foot = frames[:, FEET[leg]]
        foot[:, :2] += out
        foot[:, 2] += self.rng.uniform(0.2, 0.6) * self.build.foot_lift * np.sin(2 * phase) ** 2
        frames[:, PLACE] += self.rng.uniform(0.1, 0.45) * out
        self._append(frames, UPRIGHT)

    def linger(self, seconds: float, radius: float = 0.25) -> None:
        """Shuffle about, as at a shelf, without leaving a circle round the present place."""
        rng, end, centre = self.rng, self.elapsed + seconds, self._last[PLACE].copy()
        while self.elapsed < end:
            choice = rng.random()
            if choice < 0.45:
                place = centre + rng.uniform(0, radius) * direction(rng.uniform(0, 2 * np.pi))
                self.turn(rng.normal(0, 0.6), place - self._last[PLACE])
            elif choice < 0.75:
                leg, length = int(rng.integers(2)), rng.uniform(0.1, 0.4)
                self.step_out(leg, length, rng.uniform(0, 2 * np.pi), rng.uniform(0.9, 2.2))
            else:
                self.stand(rng.uniform(0.6, 2.0), sway=rng.uniform(0.02, 0.06))

    def sit_down(self, seat_height: float | None = None, seconds: float | None = None) -> None:
        """Sit on a seat just behind the feet: anything from a low sofa to a high stool."""
        rng, seat = self.rng, self._last.copy()
        if seat_height is None:
            seat_height = rng.uniform(0.55, 0.72) if rng.random() < 0.1 else rng.uniform(0.33, 0.52)
        seat[Z] = min(seat_height + 0.09, self.build.hip_height - 0.1)
        bone, shank_lean = self.build.leg / 2, rng.uniform(-0.05, 0.36)
        thigh_drop = seat[Z] - ANKLE_HEIGHT - bone * np.cos(shank_lean)
        behind = np.sqrt(max(bone**2 - thigh_drop**2, 0)) - bone * np.sin(shank_lean)
        seat[PLACE] = self._between_feet(seat) - behind * direction(seat[HEADING])
        splay = rng.uniform(0.2, 0.45) if rng.random() < 0.6 else rng.uniform(-0.05, 0.2)
        seat[[PITCH, SPLAY, REACH]] = rng.uniform(-0.15, 0.25), splay, 0.4
        seconds = seconds or rng.uniform(1.25, 2.2)
        self._move(
            seat, seconds, "sit_down", lean=rng.uniform(0.2, 0.7), lag=rng.uniform(0.35, 1.0)
        )
        self._relabel_ends(UPRIGHT, "seated")

    def stay_seated(self, seconds: float, fidget: float = 0.0) -> None:
        """Sit still, or with feet that slide by about `fidget` metres."""
        frames = self._held(seconds)
        frames[:, PITCH] += (0.02 + 2 * fidget) * self._wander(len(frames), 1)[:, 0]
        frames[:, SPLAY] += (0.01 + 2 * fidget) * self._wander(len(frames), 1)[:, 0]
        for foot in FEET:
            frames[:, foot][:, :2] += fidget * self._wander(len(frames), 2)
        self._append(frames, "seated")

    def stand_up(self, seconds: float | None = None) -> None:
        rng = self.rng
        seconds, lean = seconds or rng.uniform(0.95, 2.1), rng.uniform(0.3, 0.8)
        self._move(self._erect(self._last), seconds, "stand_up", lean, lag=rng.uniform(0.6, 1.6))
        self._relabel_ends("seated", UPRIGHT)

    def squat(self, hold: float = 1.0, seconds: float | None = None) -> None:
        """Go down, stay for `hold` seconds and come up. The knees see this as sitting."""
        rng, low = self.rng, self._last.copy()
        low[Z] *= rng.uniform(0.4, 0.7)
        low[PLACE] -= rng.uniform(0.08, 0.22) * direction(low[HEADING])
        low[[PITCH, SPLAY, REACH]] = rng.uniform(0.3, 0.8), rng.uniform(0.0, 0.45), 0.9
        seconds = seconds or rng.uniform(0.9, 1.7)
        self._move(low, seconds, "sit_down")
        self._append(self._held(hold), "other")
        self._move(self._erect(low), seconds, "stand_up")

    def bend(self, hold: float = 0.5) -> None:
        """Reach for something on the floor."""
        rng, low = self.rng, self._last.copy()
        low[Z] *= rng.uniform(0.78, 0.97)
        low[PLACE] -= rng.uniform(0.08, 0.2) * direction(low[HEADING])
        low[[PITCH, REACH]] = rng.uniform(1.1, 1.7), 1.3
        self._move(low, rng.uniform(0.9, 1.5), "other")
        self._append(self._held(hold), "other")
        self._move(self._erect(low), rng.uniform(0.9, 1.5), "other")

    def fall(self, bearing: float | None = None, seconds: float | None = None) -> None:
        """Fall to the floor; a bearing of 0 is forwards and pi/2 is to the left."""
        rng, start, down = self.rng, self._last, self._last.copy()
        bearing = rng.uniform(-np.pi, np.pi) if bearing is None else bearing
        reach = rng.uniform(0.6, 0.95) * self.build.leg
        down[PLACE] += reach * direction(start[HEADING] + bearing)
        down[Z] = rng.uniform(0.12, 0.17)
        tilt = rng.uniform(1.45, 1.55)
        down[PITCH] = np.arcsin(np.sin(tilt) * np.cos(bearing))
        down[ROLL] = np.arctan2(np.sin(tilt) * np.sin(bearing), np.cos(tilt))
        # Gravity: slow at first, fastest just before the floor.
        share = ease(round((seconds or rng.uniform(0.9, 1.7)) * FPS))[:, None] ** 2
        self._append(start + share * (down - start), "fall")

    def lie(self, seconds: float) -> None:
        self._append(self._held(seconds), "lying")

    def get_up(self) -> None:
        """Rise from the floor through a crouch."""
        erect = self._erect(self._last)
        crouch = erect.copy()
        crouch[[Z, PITCH]] = 0.4 * erect[Z], 0.8
        self._move(crouch, self.rng.uniform(1.8, 3.5), "other")
        self._move(erect, self.rng.uniform(1.2, 2.2), "other")

    def cut(self, seconds: float) -> None:
        """Take back the end of the last movement, so that the next one interrupts it."""
        frames = min(round(seconds * FPS), len(self._frames[-1]) - 1)
        if frames > 0:
            self._frames[-1] = self._frames[-1][:-frames]
            del self._labels[-frames:]

    def overlap(self, seconds: float) -> None:
        """Start the last movement before the one before it has ended, as people do."""
        earlier, later = self._frames[-2:]
        shared = min(round(seconds * FPS), len(earlier) - 1, len(later) - 1)
        if shared < 1:
            return
        joined = np.concatenate([earlier, later[shared:]])
        joined[len(earlier) - shared : len(earlier)] += later[:shared] - earlier[-1]
        self._frames[-2:] = [joined]
        seam, labels = len(self._labels) - len(later), self._labels
        both = zip(labels[seam - shared : seam], labels[seam : seam + shared], strict=True)
        # Of two labels for one frame, the one that is not plain `upright` says more.
        labels[seam - shared : seam + shared] = [b if b != UPRIGHT else a for a, b in both]

    @property
    def _last(self) -> Array:
        return self._frames[-1][-1]

    def _append(self, frames: Array, label: str) -> None:
        self._frames.append(frames)
        self._labels += [label] * len(frames)

    def _held(self, seconds: float) -> Array:
        return np.tile(self._last, (max(1, round(seconds * FPS)), 1))

    def _move(
        self, end: Array, seconds: float, label: str, lean: float = 0.0, lag: float = 1.0
    ) -> None:
        """Ease to new channels. With a `lag` above 1 the pelvis changes height before place."""
        start, share = self._last, ease(round(seconds * FPS))[:, None]
        frames = start + share * (end - start)
        frames[:, PLACE] = start[PLACE] + share**lag * (end[PLACE] - start[PLACE])
        frames[:, PITCH] += lean * np.sin(np.pi * share[:, 0])
        self._append(frames, label)

    def _relabel_ends(self, before: str, after: str) -> None:
        """As in the recorded clips, a transition leaves out its slow first and last tenth."""
        frames = len(self._frames[-1])
        tenth = max(frames // 10, 1)
        self._labels[-frames : tenth - frames], self._labels[-tenth:] = (
            [before] * tenth,
            [after] * tenth,
        )

    def _erect(self, channels: Array) -> Array:
        erect = channels.copy()
        erect[PLACE] = self._between_feet(channels)
        erect[[Z, PITCH, ROLL, SPLAY, REACH]] = self.build.hip_height, self.build.stoop, 0, 0.1, 0
        for foot in FEET:
            erect[foot][2] = ANKLE_HEIGHT
        return erect

    @staticmethod
    def _between_feet(channels: Array) -> Array:
        return (channels[FEET[0]][:2] + channels[FEET[1]][:2]) / 2

    def _wander(self, frames: int, columns: int) -> Array:
        """Return smooth noise of about unit size that starts and ends at zero."""
        smoothness = self.rng.uniform(0.25, 0.7) * FPS
        noise = gaussian_filter1d(self.rng.normal(size=(frames, columns)), smoothness, axis=0)
        ends = np.minimum(np.arange(frames), np.arange(frames)[::-1]) / (0.5 * FPS)
        fade = np.sin(np.pi / 2 * np.minimum(ends, 1))[:, None] ** 2
        return noise * fade * np.sqrt(2 * np.sqrt(np.pi) * smoothness)
