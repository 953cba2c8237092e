"""Settings of the radar chain."""

from dataclasses import dataclass

from sitpaa_ros.errors import InputError
from sitpaa_ros.settings import Settings, setting

_BOX = "x min, x max, y min, y max, z min, z max"
_NO_BOXES: tuple[float, ...] = ()


@dataclass(frozen=True)
class RadarBridgeSettings(Settings):
    """Places are in the base frame: on the floor, under a fixed radar or under the robot."""

    data_port: str = setting("", "The board's data port; empty to take PointCloud2 from a driver")
    command_port: str = setting("", "The board's command port; empty to never configure the board")
    firmware: str = setting(
        "people_tracking",
        "The firmware on the board, which selects the built-in profile",
        choices=("people_tracking", "out_of_box"),
    )
    profile: str = setting("", "A TI .cfg file to send in place of the built-in profile")
    frame_period: float = setting(
        0.055, "Time between frames; it also times captures", unit="s", limits=(0.02, 0.5)
    )
    height: float = setting(
        0.0, "Of the radar above the floor; 0 means not measured", unit="m", limits=(0.0, 6.0)
    )
    tilt: float = setting(0.0, "Of the boresight, downwards", unit="rad", limits=(-0.8, 1.58))
    mount_x: float = setting(0.0, "Of the radar, forwards", unit="m", limits=(-100.0, 100.0))
    mount_y: float = setting(0.0, "Of the radar, to the left", unit="m", limits=(-100.0, 100.0))
    mount_yaw: float = setting(0.0, "Of the boresight, to the left", unit="rad", limits=(-6.3, 6.3))
    posture_heights: tuple[float, ...] = setting(
        (),
        "How high this radar sees people who lie, sit and stand; from `sitpaa calibrate radar`",
        unit="m",
        limits=(-1.0, 4.0),
    )
    on_robot: bool = setting(False, "The radar moves, so it needs odometry")
    volume: tuple[float, ...] = setting(
        (-8.0, 8.0, -8.0, 8.0, -0.5, 2.8),
        f"Only points in this box count: {_BOX}",
        unit="m",
        limits=(-200.0, 200.0),
    )
    excluded_zones: tuple[float, ...] = setting(
        _NO_BOXES,
        f"Points in these boxes do not count; six numbers each: {_BOX}",
        unit="m",
        limits=(-200.0, 200.0),
    )
    hold_time: float = setting(
        30.0, "A person who keeps still and fades stays a spot", unit="s", limits=(2.0, 86400.0)
    )
    radar_frame: str = setting("radar", "The frame of the published point cloud")
    fixed_frame: str = setting("odom", "The frame of the spots: the odometry's, or the room's")

    def check(self) -> None:
        if len(self.volume) != 6:
            raise InputError(f"volume needs six numbers: {_BOX}")
        _check_boxes("volume", self.volume)
        _check_boxes("excluded_zones", self.excluded_zones)
        if self.tilt and not self.height:
            raise InputError("tilt needs a height too; `sitpaa calibrate radar` finds both")
        heights = self.posture_heights
        if heights and not (len(heights) == 3 and heights[0] < heights[1] < heights[2]):
            raise InputError("posture_heights needs three rising numbers: lying, sitting, standing")
        if self.command_port and self.data_port in ("", self.command_port):
            raise InputError("command_port needs a data_port too, and the two must differ")
        if not self.radar_frame or not self.fixed_frame:
            raise InputError("radar_frame and fixed_frame must not be empty")


@dataclass(frozen=True)
class RadarPostureSettings(Settings):
    method: str = setting(
        "streaming",
        "streaming, or the paper's networks on ellipsoids and its classifiers on falls",
        choices=("streaming", "paper"),
    )
    posture_model: str = setting(
        "", "A network from `sitpaa train radar` for this method; empty for the shipped one"
    )
    fall_model: str = setting(
        "", "For the method paper: a knn, forest or svm model; empty for the shipped knn"
    )
    posture_confidence: float = setting(
        0.5, "A posture that is less likely than this is unknown", limits=(0.0, 1.0)
    )
    fall_suspicion: float = setting(
        0.4,
        "A fall that is this likely is suspected; higher is later, with fewer needless stops",
        limits=(0.05, 0.95),
    )
    long_lie_time: float = setting(
        55.0,
        "Lying on the floor for this long is a fall, even if none was seen; 0 means never",
        unit="s",
        limits=(0.0, 86400.0),
    )
    rest_zones: tuple[float, ...] = setting(
        _NO_BOXES,
        f"Lying down in these boxes of the fixed frame is no fall; six numbers each: {_BOX}",
        unit="m",
        limits=(-200.0, 200.0),
    )

    def check(self) -> None:
        _check_boxes("rest_zones", self.rest_zones)


def _check_boxes(name: str, bounds: tuple[float, ...]) -> None:
    if len(bounds) % 6:
        raise InputError(f"{name} needs six numbers for each zone: {_BOX}")
    for low, high in zip(bounds[::2], bounds[1::2], strict=True):
        if low >= high:
            raise InputError(f"{name} has {low:g} before {high:g}; the order is {_BOX}")
