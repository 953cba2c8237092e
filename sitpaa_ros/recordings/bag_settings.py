"""Settings of `recorder` and `player`."""

from dataclasses import dataclass

from sitpaa_ros.settings import Settings, setting


@dataclass(frozen=True)
class RecorderSettings(Settings):
    record: str = setting("", "The bag's folder. If it exists, a number is added to its name.")


@dataclass(frozen=True)
class PlayerSettings(Settings):
    bag: str = setting("", "The bag to play.")
    loop: bool = setting(False, "Start again at its end.")
