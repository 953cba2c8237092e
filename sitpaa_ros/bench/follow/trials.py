"""Running one scenario with one follower, as a job for a worker."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sitpaa_ros.bench.follow.metrics import Metrics, measure
from sitpaa_ros.bench.follow.nav2 import Nav2Follower
from sitpaa_ros.config import Config
from sitpaa_ros.parallel import run_all
from sitpaa_ros.sim import closed_loop
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.world import World

OURS, NAV2, GATED_NAV2 = "ours", "Nav2's law", "Nav2's law behind our gate"


@dataclass(frozen=True)
class Study:
    title: str
    scenario: Callable[[Any], Scenario]
    cases: Sequence[Any]  # seeds, or clips
    max_speed: float | None = None
    followers: Sequence[str] = (OURS, NAV2, GATED_NAV2)

    def run(self, config: Config, workers: int | None) -> dict[str, list[Metrics]]:
        runs = run_all(partial(self._measured, config), self.cases, self.title, workers)
        return {name: [run[name] for run in runs] for name in self.followers}

    def worlds(self, config: Config, case: Any) -> dict[str, World]:
        """Let each follower meet the same person and the same errors."""
        if self.max_speed:
            config = replace(config, follower=replace(config.follower, max_speed=self.max_speed))
        scenario = self.scenario(case)
        worlds = {name: World(scenario, config) for name in self.followers}
        for name, world in worlds.items():
            nav2 = Nav2Follower(config.follower, gated=name == GATED_NAV2)
            closed_loop.run(world, config, None if name == OURS else nav2)
        return worlds

    def _measured(self, config: Config, case: Any) -> dict[str, Metrics]:
        gap = config.follower.desired_distance
        return {name: measure(world, gap) for name, world in self.worlds(config, case).items()}
