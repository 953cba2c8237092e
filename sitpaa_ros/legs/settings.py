"""x"""

from dataclasses import dataclass

from sitpaa_ros.settings import Settings


@dataclass(frozen=True)
class LegSettings(Settings):
    pass
