"""What can go wrong during a run. Each trouble has a start and a duration, in the story's time."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array, Pose
from sitpaa_ros.legs.ranges import LINKS
from sitpaa_ros.settings import Settings, refuse_unknown, setting

FOR_EVER = 86_400.0  # s; longer than any story
DEEPEST_SHADOW = 1.6  # m; measured with the wearer's whole body in the way
RISE_TIMES = 0.05, 5.0  # s, from a limb that swings past to a slow turn of the body
_LINK_GROUPS = {
    **{link: (link,) for link in LINKS},
    "left": LINKS[:2],
    "right": LINKS[2:],
    "tag_a": LINKS[::2],
    "tag_b": LINKS[1::2],
    "all": LINKS,
}


@dataclass(frozen=True)
class Trouble(Settings):
    start: float = setting(0.0, "Below 0, it has begun already.", unit="s", limits=(-60, FOR_EVER))
    duration: float = setting(FOR_EVER, "How long it lasts.", unit="s", limits=(0.02, FOR_EVER))

    @property
    def end(self) -> float:
        return self.start + self.duration

    def __str__(self) -> str:
        kind = next(name for name, known in KINDS.items() if known is type(self))
        details = [
            f"{name} {value:.2f}" if isinstance(value, float) else f"{name} {value}"
            for name, value in vars(self).items()
            if value != FOR_EVER
        ]
        return f"{kind} ({', '.join(details)})"


@dataclass(frozen=True)
class _OnLinks(Trouble):
    links: str = setting("all", "Links, legs, tags or `all`, with spaces between.")

    def check(self) -> None:
        refuse_unknown("link", self.links.split() or [""], _LINK_GROUPS)

    @property
    def mask(self) -> Array:
        """Which of LINKS it acts on."""
        named = {link for group in self.links.split() for link in _LINK_GROUPS[group]}
        return np.array([link in named for link in LINKS])


@dataclass(frozen=True)
class Shadow(_OnLinks):
    """The links read long. It rises from its start, and fades after its end."""

    depth: float = setting(1.0, "How much too long.", unit="m", limits=(0, DEEPEST_SHADOW))
    rise: float = setting(0.3, "The time to rise, and to fade.", unit="s", limits=RISE_TIMES)

    def lengthening(self, times: Array) -> Array:
        """Return times x LINKS, in metres."""
        risen = np.clip((np.minimum(times, self.end) - self.start) / self.rise, 0.0, 1.0)
        left = np.clip(1 - (times - self.end) / self.rise, 0.0, 1.0)
        return self.depth * np.outer(risen * left, self.mask)


@dataclass(frozen=True)
class RangeGap(_OnLinks):
    """The links give no range."""


@dataclass(frozen=True)
class FrozenRanges(_OnLinks):
    """The links repeat their last range, with fresh stamps."""


@dataclass(frozen=True)
class RepeatedRanges(_OnLinks):
    """The links often repeat their last range, but are alive."""

    share: float = setting(0.45, "Of the ranges; a worn tag logged this default.", limits=(0, 1))


@dataclass(frozen=True)
class FrozenScan(Trouble):
    """The last scan is repeated, with fresh stamps."""


@dataclass(frozen=True)
class FrozenRadar(Trouble):
    """The last points are repeated, in freshly numbered frames."""


@dataclass(frozen=True)
class FrozenOdometry(Trouble):
    """The last pose and velocity are repeated, with fresh stamps."""


@dataclass(frozen=True)
class DroppedModule(Trouble):
    """A leg's module falls to the floor, and answers from there."""

    leg: str = setting("left", "Whose module it is.", choices=("left", "right"))


@dataclass(frozen=True)
class SwappedAntennas(Trouble):
    """Antenna a is on the right, and b on the left."""


@dataclass(frozen=True)
class WheelSlip(Trouble):
    """The wheels turn farther than they carry the robot."""

    left: float = setting(0.5, "The share of this wheel's travel that is lost.", limits=(0, 1))
    right: float = setting(0.5, "The same, for the right wheel.", limits=(0, 1))


@dataclass(frozen=True)
class Handled(Trouble):
    """Hands decide where the robot goes. Its wheels turn as commanded, and odometry counts them."""

    def shift(self, seconds: float) -> Pose:
        """Return how far the hands move it in this time, along the world's axes."""
        return Pose()


@dataclass(frozen=True)
class Held(Handled):
    """It is held where it is."""


@dataclass(frozen=True)
class Turned(Handled):
    """It is turned on the spot."""

    duration: float = setting(1.5, "How long it takes.", unit="s", limits=(0.2, 600))
    yaw: float = setting(math.pi / 2, "To the left.", unit="rad", limits=(-7, 7))

    def shift(self, seconds: float) -> Pose:
        return Pose(yaw=self.yaw * seconds / self.duration)


@dataclass(frozen=True)
class Carried(Turned):
    """It is lifted, and set down elsewhere."""

    yaw: float = setting(0.0, "To the left.", unit="rad", limits=(-7, 7))
    x: float = setting(-1.0, "How far, along the world's x.", unit="m", limits=(-50, 50))
    y: float = setting(0.0, "The same, along y.", unit="m", limits=(-50, 50))

    def shift(self, seconds: float) -> Pose:
        return Pose(*(whole * seconds / self.duration for whole in (self.x, self.y, self.yaw)))


@dataclass(frozen=True)
class MisplacedScanner(Trouble):
    """The scanner is not where the settings say, but here in the frame that they give it."""

    x: float = setting(0.0, "Ahead.", unit="m", limits=(-2, 2))
    y: float = setting(0.0, "To the left.", unit="m", limits=(-2, 2))
    yaw: float = setting(0.0, "Turned to the left.", unit="rad", limits=(-7, 7))

    def check(self) -> None:
        if not (self.x or self.y or self.yaw):
            raise InputError("a misplaced scanner needs x, y or yaw")


KINDS: dict[str, type[Trouble]] = {
    "shadow": Shadow,
    "range_gap": RangeGap,
    "frozen_ranges": FrozenRanges,
    "repeated_ranges": RepeatedRanges,
    "frozen_scan": FrozenScan,
    "frozen_radar": FrozenRadar,
    "frozen_odometry": FrozenOdometry,
    "dropped_module": DroppedModule,
    "swapped_antennas": SwappedAntennas,
    "wheel_slip": WheelSlip,
    "held": Held,
    "turned": Turned,
    "carried": Carried,
    "misplaced_scanner": MisplacedScanner,
}
Kind = TypeVar("Kind", bound=Trouble)


def acting(troubles: Iterable[Trouble], kind: type[Kind], t: float) -> list[Kind]:
    return [one for one in troubles if isinstance(one, kind) and one.start <= t < one.end]


def read_trouble(description: Mapping[str, Any]) -> Trouble:
    """Take a mapping such as `{kind: shadow, start: 3, links: [left_a, right_a]}`."""
    values = dict(description)
    kind = values.pop("kind", None)
    if kind is None:
        raise InputError(f"it needs a kind: one of {', '.join(KINDS)}")
    refuse_unknown("kind", [kind], KINDS)
    refuse_unknown("key", values, KINDS[kind].declarations())
    if isinstance(links := values.get("links"), list):
        values["links"] = " ".join(map(str, links))
    return KINDS[kind](**values)
