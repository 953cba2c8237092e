"""The emulated devices of a simulated world, on the ports that the settings name."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from sitpaa_ros.errors import InputError
from sitpaa_ros.sim.pans import PansTag
from sitpaa_ros.sim.radar.emulator import RadarEmulator
from sitpaa_ros.sim.radar.mounts import ROBOT
from sitpaa_ros.sim.settings import SimulatorSettings
from sitpaa_ros.sim.world import World

LEFT_ID, RIGHT_ID = "0C25", "820C"
_SLOTS = 0.0, 0.021  # s; the two tags range out of step


class EmulatedDevices:
    def __init__(self, world: World, settings: SimulatorSettings) -> None:
        if not (settings.port_a and settings.port_b):
            raise InputError("simulator: set port_a and port_b to two paths for it to create")
        self._world, self._open = world, ExitStack()
        ports = Path(settings.port_a), Path(settings.port_b)
        self.tags = [PansTag(port, slot) for port, slot in zip(ports, _SLOTS, strict=True)]
        for tag in self.tags if settings.already_streaming else []:
            tag.start_streaming()
        self.radar = None
        if settings.data_port:
            ports = Path(settings.command_port), Path(settings.data_port)
            period = ROBOT.frame_period if settings.already_streaming else None
            self.radar = RadarEmulator(*ports, world.radar(), streaming_period=period)
        for device in filter(None, [*self.tags, self.radar]):
            self._open.callback(device.close)

    def poll(self) -> None:
        world = self._world
        left_a, left_b, right_a, right_b = world.ranges()
        for tag, left, right in zip(self.tags, (left_a, left_b), (right_a, right_b), strict=True):
            tag.poll(world.t, {LEFT_ID: left, RIGHT_ID: right}, moving=bool(world.base.v))
        if self.radar:
            self.radar.poll(world.t, list(world.bodies()), world.base.pose)

    def close(self) -> None:
        self._open.close()
