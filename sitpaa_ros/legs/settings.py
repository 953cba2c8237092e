"""Settings of `leg_state`."""

from dataclasses import dataclass

from sitpaa_ros.errors import InputError
from sitpaa_ros.settings import Settings, setting


@dataclass(frozen=True)
class LegSettings(Settings):
    method: str = setting("learned", "How leg states are told.", choices=("learned", "paper"))
    legs_model: str = setting("", "A model from `sitpaa train legs`; empty is the shipped one.")
    paper_votes: int = setting(
        5, "Decisions in the paper's majority vote; 1 is its basic output.", limits=(1, 25)
    )
    uwb_x: float = setting(
        0.0, "The antennas' midpoint, ahead of the base's origin.", unit="m", limits=(-2, 2)
    )
    uwb_y: float = setting(0.0, "The same, to the left.", unit="m", limits=(-2, 2))
    uwb_z: float = setting(0.5, "The antennas' height above the floor.", unit="m", limits=(0, 2))
    fixed_sensor: bool = setting(
        False, "The antennas never move, so no odometry is needed. The follower will not drive."
    )

    def check(self) -> None:
        if self.fixed_sensor and (self.uwb_x or self.uwb_y):
            raise InputError("with fixed_sensor, places count from the antennas: zero uwb_x, uwb_y")
