"""The commands that configure a board: a built-in profile, or a user's TI `.cfg` file."""

import math
import re
from pathlib import Path

from sitpaa_ros.errors import InputError
from sitpaa_ros.radar.settings import RadarBridgeSettings

_LONGEST_LINE = 255  # bytes: the board's line buffer
_LARGEST_FILE = 1 << 16
_COMMAND = re.compile(r"[A-Za-z]\w*( [-+]?(0x[0-9A-Fa-f]+|[\d.]+(e[-+]?\d+)?))*", re.ASCII)
_SHORTEST_PERIOD = 0.055  # s that the built-in chirps and their processing take

_FRONT_END = """
sensorStop
flushCfg
dfeDataOutputMode 1
channelCfg 15 7 0
adcCfg 2 1
adcbufCfg -1 0 1 1 1
lowPower 0 0
profileCfg 0 {chirp}
chirpCfg 0 0 0 0 0 0 0 1
chirpCfg 1 1 0 0 0 0 0 2
chirpCfg 2 2 0 0 0 0 0 4
frameCfg 0 2 {loops} 0 {period} 1 0
"""
# The values of TI's 6 m profile for the AOP board: 8.4 cm and 0.07 m/s, up to 8.1 m and 4.6 m/s.
_PEOPLE_TRACKING = """
dynamicRACfarCfg -1 4 4 2 2 8 12 4 12 5.00 8.00 0.40 1 1
staticRACfarCfg -1 6 2 2 2 8 8 6 4 8.00 15.00 0.30 0 0
dynamicRangeAngleCfg -1 0.75 0.0010 1 0
dynamic2DAngleCfg -1 3.0 0.0300 1 0 1 0.30 0.85 8.00
staticRangeAngleCfg -1 0 8 8
antGeometry0 -1 -1 0 0 -3 -3 -2 -2 -1 -1 0 0
antGeometry1 -1 0 -1 0 -3 -2 -3 -2 -3 -2 -3 -2
antPhaseRot 1 -1 1 -1 1 -1 1 -1 1 -1 1 -1
fovCfg -1 70.0 70.0
compRangeBiasAndRxChanPhase 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0
staticBoundaryBox {box}
boundaryBox {box}
sensorPosition {height:g} 0 {tilt:.1f}
gatingParam 3 2 2 3 4
stateParam 3 3 12 500 5 6000
allocationParam 20 100 0.1 20 0.5 20
maxAcceleration 0.1 0.1 0.1
trackingCfg 1 2 800 30 46 96 {period}
presenceBoundaryBox {box}
sensorStart
"""
# 4.8 cm and 0.15 m/s, up to 8 m and 2.3 m/s. Still things are removed, and peaks are not grouped.
_OUT_OF_BOX = """
guiMonitor -1 1 0 0 0 0 0
cfarCfg -1 0 2 8 4 3 0 12 0
cfarCfg -1 1 0 4 2 3 1 12 0
multiObjBeamForming -1 1 0.5
clutterRemoval -1 1
calibDcRangeSig -1 0 -5 8 256
extendedMaxVelocity -1 0
lvdsStreamCfg -1 0 0 0
compRangeBiasAndRxChanPhase 0 1 0 -1 0 1 0 -1 0 1 0 -1 0 1 0 -1 0 1 0 -1 0 1 0 -1 0
measureRangeBiasAndRxChanPhase 0 1.5 0.2
CQRxSatMonitor 0 3 4 99 0
CQSigImgMonitor 0 111 4
analogMonitor 0 0
aoaFovCfg -1 -70 70 -70 70
cfarFovCfg -1 0 0.3 8
cfarFovCfg -1 1 -2.3 2.3
calibData 0 0 0
sensorStart
"""
_BUILT_IN = {
    "people_tracking": ("60.75 30 25 59.1 394758 0 54.71 1 96 2950 2 1 36", 96, _PEOPLE_TRACKING),
    "out_of_box": ("60 120 7 53 0 0 70 1 256 5700 0 0 158", 32, _OUT_OF_BOX),
}


def commands(settings: RadarBridgeSettings) -> list[str]:
    if settings.profile:
        return read_profile(Path(settings.profile).expanduser())
    if settings.frame_period < _SHORTEST_PERIOD:
        raise InputError(f"the built-in profile needs a frame_period of {_SHORTEST_PERIOD} or more")
    chirp, loops, processing = _BUILT_IN[settings.firmware]
    # The board's boxes only have to hold the view: the volume and the zones are applied here.
    floor = -0.5 if settings.height else -6
    text = (_FRONT_END + processing).format(
        chirp=chirp,
        loops=loops,
        period=round(1000 * settings.frame_period),
        box=f"-6 6 0 8 {floor} 3",
        height=settings.height,
        tilt=math.degrees(settings.tilt),
    )
    return [line for line in text.splitlines() if line]


def read_profile(path: Path) -> list[str]:
    """Return the file's commands, without comments. They end by starting the board."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_LARGEST_FILE + 1)
    if len(text) > _LARGEST_FILE:
        raise InputError(f"{path}: over {_LARGEST_FILE:,} characters, so not a TI .cfg file")
    lines = []
    for number, raw in enumerate(text.splitlines(), start=1):
        line = " ".join(re.split("[%#]", raw)[0].split())
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{path}:{number}: the board takes {_LONGEST_LINE} characters a line")
        if line and not _COMMAND.fullmatch(line):
            raise InputError(f"{path}:{number}: {line[:40]!r} is not a command followed by numbers")
        lines += [line] * bool(line)
    if not lines or lines[-1].split()[0] != "sensorStart":
        raise InputError(f"{path}: the last command must be sensorStart")
    return lines
