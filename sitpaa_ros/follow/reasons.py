"""The one table of why the robot does what it does."""

from __future__ import annotations

from enum import Enum, IntEnum
from functools import cached_property


class Mode(IntEnum):
    DISABLED = 0
    HOLDING = 1
    PARKED = 2
    FOLLOWING = 3
    APPROACHING = 4

    @property
    def may_move(self) -> bool:
        return self in (Mode.FOLLOWING, Mode.APPROACHING)


_DISABLE, _HOLD, _PARK, _BRAKE = Mode.DISABLED, Mode.HOLDING, Mode.PARKED, None
_MEND = True  # someone has to act, rather than wait: it is an error on /diagnostics


class Reason(Enum):
    """An earlier row outranks a later one. A row has the mode that it leads to, and its text."""

    FALL = _DISABLE, "somebody fell; help them, call follower/acknowledge_fall, then enable again"
    EMERGENCY_STOP = _DISABLE, "emergency stop; release it, then enable again"
    STUCK = _DISABLE, "stuck: the wheels turn, but it does not move; free it, then enable again"
    MANUAL_TAKEOVER = _DISABLE, "somebody drove by hand; enable again"
    DISABLED = _DISABLE, "disabled; call follower/enable or press the enable button"

    FALL_SUSPECTED = _HOLD, "somebody may be falling"
    CLOCK_MISMATCH = _HOLD, "stamps are far from this node's time; check use_sim_time", _MEND
    NO_ODOMETRY = _HOLD, "nothing has come on odom", _MEND
    STALE_ODOMETRY = _HOLD, "odom has gone quiet", _MEND
    FROZEN_ODOMETRY = _HOLD, "odom repeats one pose, or the wheels are stuck", _MEND
    LEFT_BEHIND = _HOLD, "left behind: the person must come back for it"
    NO_LEG_STATE = _HOLD, "nothing has come on legs/state; see uwb_ranging in /diagnostics", _MEND
    FROZEN_RANGES = _HOLD, "a UWB module repeats its last range; restart it", _MEND
    STALE_LEG_STATE = _HOLD, "the ranges have stopped; see uwb_ranging in /diagnostics", _MEND
    NO_SCAN = _HOLD, "nothing has come on scan", _MEND
    STALE_SCAN = _HOLD, "scan has gone quiet, or has no valid range", _MEND
    FROZEN_SCAN = _HOLD, "the scanner repeats one scan", _MEND
    FROZEN_RADAR = _HOLD, "the radar repeats one frame", _MEND
    NO_RADAR = _HOLD, "nothing has come on radar/posture", _MEND
    STALE_RADAR = _HOLD, "radar/posture has gone quiet", _MEND
    FRAME_MISMATCH = _HOLD, "legs/state, radar/posture and odom must name the same frame", _MEND
    MANUAL_MISMATCH = _HOLD, "cmd_vel_manual has the wrong type, so no takeover is heard", _MEND
    MODULE_DROPPED = _HOLD, "a leg's module has fallen off, or is hidden", _MEND
    ANTENNAS_SWAPPED = _HOLD, "the antennas are swapped, or the scanner is wrongly mounted", _MEND
    SCAN_MISMATCH = _HOLD, "the scanner is wrongly mounted: check scan_x, scan_y, scan_yaw", _MEND
    HANDLED = _HOLD, "the robot is being handled: it moves, and its wheels do not"
    PERSON_UNKNOWN = _HOLD, "not sure what the person is doing"
    POSITION_JUMP = _HOLD, "the person's position jumped faster than anyone moves"
    TOO_FAR = _HOLD, "the person is beyond max_distance"

    PERSON_LYING = _PARK, "the person is lying down"
    PERSON_SITTING = _PARK, "the person is seated"
    PERSON_SIT_STAND = _PARK, "the person is sitting down or standing up"
    PERSON_STOPPED = _PARK, "the person is not walking"
    PERSON_LINGERING = _PARK, "the person is shuffling on the spot"
    NO_STRIDES = _PARK, "the ranges change, but no leg strides: a shadow, or it is being handled"
    CONFIRMING_WALK = _PARK, "making sure that the person is walking"

    BLOCKED = _BRAKE, "blocked: it finds no way that is wide enough and near the person's path"
    GIVING_WAY = _BRAKE, "getting out of the person's way"
    PERSON_APPROACHING = _BRAKE, "the person is coming towards the robot"
    BYSTANDER = _BRAKE, "somebody else is in the way"
    OBSTACLE = _BRAKE, "something is in the way"
    FINDING_SIDE = _BRAKE, "turning, to tell whether the person is ahead or behind"
    AT_DISTANCE = _BRAKE, "the person is no farther than the gap"

    FOLLOWING = Mode.FOLLOWING, "following the person"
    APPROACHING = Mode.APPROACHING, "going to where the person stopped"

    def __init__(self, mode: Mode | None, text: str, is_a_defect: bool = False) -> None:
        self.mode, self.text, self.is_a_defect = mode, text, is_a_defect

    @cached_property
    def rank(self) -> int:
        return list(Reason).index(self)

    @property
    def code(self) -> str:
        return self.name.lower()
