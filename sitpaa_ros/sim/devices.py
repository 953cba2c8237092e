"""The emulated devices of a simulated world, on the ports that the settings name."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.sim.pans import PansTag
from sitpaa_ros.sim.radar.emulator import RadarEmulator
from sitpaa_ros.sim.settings import SimulatorSettings
from sitpaa_ros.sim.world import World

LEFT_ID, RIGHT_ID = "0C25", "820C"
TAG_A, TAG_B, RADAR = "module a", "module b", "radar"
_SLOTS = {TAG_A: 0.0, TAG_B: 0.021}  # s; the two tags range out of step
_NOISE = 200  # bytes at each poll


class EmulatedDevices:
    def __init__(self, world: World, settings: SimulatorSettings) -> None:
        if not (settings.port_a and settings.port_b):
            raise InputError("simulator: set port_a and port_b to two paths for it to create")
        self._world, self._settings, self._rng = world, settings, np.random.default_rng(0)
        self.plugged: dict[str, PansTag | RadarEmulator] = {}
        self.frozen: set[str] = set()  # these neither hear nor speak
        self.noisy: set[str] = set()  # these send random bytes instead
        for name in TAG_A, TAG_B, *[RADAR] * bool(settings.data_port):
            self.plug_in(name)

    def plug_in(self, name: str) -> None:
        """The device starts as after a power cut."""
        settings = self._settings
        if name == RADAR:
            ports = Path(settings.command_port), Path(settings.data_port)
            period = self._world.robot.radar.frame_period if settings.already_streaming else None
            self.plugged[name] = RadarEmulator(*ports, self._world.radar(), streaming_period=period)
            return
        port = Path(settings.port_a if name == TAG_A else settings.port_b)
        tag = self.plugged[name] = PansTag(port, _SLOTS[name])
        if settings.already_streaming:
            tag.start_streaming()

    def unplug(self, name: str) -> None:
        self.plugged.pop(name).close()

    def poll(self) -> None:
        world, ranges = self._world, self._world.ranges()
        for name, device in self.plugged.items():
            if name in self.noisy:
                device.write(self._rng.bytes(_NOISE))
            elif name in self.frozen:
                continue
            elif isinstance(device, RadarEmulator):
                device.poll(world.t, list(world.bodies()), world.base.pose)
            else:
                left, right = ranges[name == TAG_B :: 2]
                device.poll(world.t, {LEFT_ID: left, RIGHT_ID: right}, moving=bool(world.base.v))

    def close(self) -> None:
        for name in list(self.plugged):
            self.unplug(name)
