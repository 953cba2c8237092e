"""A desk that stands wherever a scenario's person sits. They slouch for the second half."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.acoustic.desk import ABSENT, Desk
from sitpaa_ros.sim.acoustic.sound_server import SoundServer
from sitpaa_ros.sim.world import World

_LEAD = 2.0  # s; the desk's own sitter takes about this long to come and go
_LONGEST_BLOCK = 0.4  # s; after a longer stall, sound is lost as on a real card


class StoryDesk:
    def __init__(self, world: World) -> None:
        self.server: SoundServer | None = None  # if set, the sound goes through it instead
        self._world, self._desk = world, Desk()
        self._shown, self._skipped = ABSENT, 0.0
        seated = world.scenario.person.labels == "seated"
        self._states = np.full(len(seated), ABSENT, dtype=object)
        edges = np.flatnonzero(np.diff(seated, prepend=False, append=False))
        for start, end in edges.reshape(-1, 2):
            self._states[start:end] = "upright"
            self._states[(start + end) // 2 : end] = "leaning_forward"

    def poll(self) -> Array:
        """Return the band-passed samples since the last call."""
        world = self._world
        state = str(self._states[world.scenario.person.frame(world.walkers[0].clock + _LEAD)])
        if state != self._shown:
            self._shown = state
            (self.server or self._desk).show(state)
        if self.server:
            return np.zeros(0)
        due = world.t - self._skipped - self._desk.t
        self._skipped += max(due - _LONGEST_BLOCK, 0.0)
        return self._desk.sound(min(max(due, 0.0), _LONGEST_BLOCK))
