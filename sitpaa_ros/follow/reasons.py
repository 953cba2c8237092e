"""Why the robot does what it does. The name is for programs, and the value for people."""

from enum import Enum


class Reason(Enum):
    FOLLOWING = "following the person"
    APPROACHING = "going to where the person stopped"

    DISABLED = "disabled; call follower/enable or press the enable button"
    EMERGENCY_STOP = "emergency stop; release it, then enable again"
    MANUAL_TAKEOVER = "somebody drove by hand; enable again"
    FALL = "somebody fell; help them, call follower/acknowledge_fall, then enable again"

    NO_ODOMETRY = "nothing has come on odom"
    STALE_ODOMETRY = "odom has gone quiet"
    NO_LEG_STATE = "nothing has come on legs/state; see uwb_ranging in /diagnostics"
    STALE_LEG_STATE = "the ranges have stopped; see uwb_ranging in /diagnostics"
    NO_SCAN = "nothing has come on scan"
    STALE_SCAN = "scan has gone quiet, or has no valid range"
    NO_RADAR = "nothing has come on radar/posture"
    STALE_RADAR = "radar/posture has gone quiet; see radar_bridge in /diagnostics"
    FALL_SUSPECTED = "somebody may be falling"
    CLOCK_MISMATCH = "an input's stamps are far from this node's time; check use_sim_time"
    FRAME_MISMATCH = "legs/state, radar/posture and odom must name the same frame"
    PERSON_UNKNOWN = "not sure what the person is doing"
    POSITION_JUMP = "the person's position jumped faster than anyone moves"
    TOO_FAR = "the person is beyond max_distance"

    PERSON_STOPPED = "the person is not walking"
    PERSON_LINGERING = "the person is shuffling on the spot"
    PERSON_SIT_STAND = "the person is sitting down or standing up"
    PERSON_SITTING = "the person is seated"
    PERSON_LYING = "the person is lying down"
    CONFIRMING_WALK = "making sure that the person is walking"

    AT_DISTANCE = "the person is no farther than the gap"
    PERSON_APPROACHING = "the person is coming towards the robot"
    OBSTACLE = "something is in the way"
    BYSTANDER = "somebody else is in the way"

    @property
    def code(self) -> str:
        return self.name.lower()

    @property
    def is_a_defect(self) -> bool:
        """Tell whether someone has to mend this, rather than wait."""
        return self.name.startswith(("NO_", "STALE_")) or self.name.endswith("_MISMATCH")
