"""Putting the stack together with the models that the settings choose."""

from __future__ import annotations

from collections.abc import Callable

from sitpaa_ros.config import Config
from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.stack import Radar, Stack
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.tracking.tracker import Tracker


def load_stack(
    config: Config,
    decided: Callable[[float, bool], None] = lambda _now, _answers: None,
    *,
    has_radar: bool = False,
    has_odometry: bool = True,
) -> Stack:
    """Its follower is enabled. `decided` is as in `Follower`."""
    settings, radar = config.leg_state, None
    if has_radar:
        from sitpaa_ros.models.radar import load_monitor
        from sitpaa_ros.radar.bridge import Bridge

        bridge = Bridge(config.radar_bridge, has_odometry=has_odometry)
        radar = Radar(bridge, load_monitor(config.radar_posture))
    follower = Follower(config.follower, decided)
    follower.assume_enabled()
    scanner = config.follower.scanner
    tracker = Tracker(settings, leg_classifier(settings), scanner, has_odometry=has_odometry)
    return Stack(tracker, follower, radar)
