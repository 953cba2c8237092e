"""The safety requirements of docs/safety.md, by their numbers. Those of the nodes are in graph/."""

import itertools
import math

import numpy as np
import pytest
from follow_rig import Rig, empty_scan, still
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.geometry import Odometry, Pose
from sitpaa_ros.legs.person import LegState, Person
from sitpaa_ros.posture import Posture
from sitpaa_ros.radar.spot import NO_ODOMETRY
from sitpaa_ros.tracking.people import Bystander, Fault, Finding, People
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import Sighting

LIMITS = FollowerSettings()
HANDLED = {"unwitnessed": 0.0, "finding": Finding(Fault.HANDLED)}


def test_01_it_starts_disabled():
    commands = Rig(enabled=False).walk(5)
    assert still(commands)
    assert {command.reason for command in commands} == {Reason.DISABLED}


@pytest.mark.parametrize(
    ("silent", "required", "reason"),
    [
        ("odom", {}, Reason.STALE_ODOMETRY),
        ("legs", {}, Reason.STALE_LEG_STATE),
        ("scan", {"require_scan": True}, Reason.NO_SCAN),
        ("radar", {"require_radar": True}, Reason.NO_RADAR),
    ],
)
def test_02_it_refuses_to_enable_without_an_input(silent, required, reason):
    rig = Rig(enabled=False, **required)
    rig.silent = {silent}
    rig.walk(1)
    assert rig.enable() is reason
    rig.silent = set()
    assert {command.mode for command in rig.walk()} == {Mode.DISABLED}


@pytest.mark.parametrize("mode", Mode)
def test_03_disable_wins_from_every_state(mode):
    rig = Rig().driving()
    state = {Mode.HOLDING: 0, Mode.PARKED: LegState.SIT_STAND, Mode.APPROACHING: LegState.STOPPED}
    if mode is Mode.DISABLED:
        rig.follower.disable(rig.t)
    rig.run(state.get(mode, LegState.WALKING), 9.0 if mode is Mode.PARKED else 0.4)
    assert rig.command.mode is mode
    rig.follower.disable(rig.t)
    assert still([rig.follower.command, *rig.walk()])


def test_04_an_emergency_stop_needs_its_release_and_a_new_enable():
    rig = Rig().driving()
    rig.follower.hear_stop(rig.t, "stop", True)
    assert rig.enable() is Reason.EMERGENCY_STOP
    rig.follower.hear_stop(rig.t, "stop", False)
    assert still(rig.walk())
    assert rig.enable() is None
    rig.driving()


def test_04_a_fall_needs_an_acknowledgement_and_a_new_enable():
    rig = Rig().driving()
    rig.radar = lambda: [rig.spot(fall=True, posture=Posture.LYING)]
    assert still(rig.walk(0.1))
    rig.radar = lambda: [rig.spot()]
    assert still(rig.walk())
    assert rig.enable() is Reason.FALL
    rig.follower.alarm.acknowledge()
    assert still(rig.walk())
    assert rig.enable() is None
    rig.driving()


@pytest.mark.parametrize(
    ("silent", "limit", "reason"),
    [
        ("odom", LIMITS.odom_timeout, Reason.STALE_ODOMETRY),
        ("legs", LIMITS.leg_state_timeout, Reason.STALE_LEG_STATE),
        ("scan", LIMITS.scan_timeout, Reason.STALE_SCAN),
    ],
)
def test_08_each_input_has_an_age_limit_and_walking_resumes_it(silent, limit, reason):
    rig = Rig()
    rig.scan = empty_scan
    rig.driving().silent = {silent}
    rig.walk(limit + 0.1)
    assert rig.command[:4] == (Mode.HOLDING, reason, 0, 0)
    rig.run(LegState.STOPPED, 9)
    rig.silent = set()
    assert still(rig.run(LegState.STOPPED, 3))
    rig.driving()


@pytest.mark.parametrize(
    ("hold", "resumes"),
    [({"silent": {"odom"}}, True), ({"silent": {"legs"}}, True), ({"tracked": HANDLED}, False)],
)
def test_19_the_job_outlasts_a_short_hold_unless_the_robot_was_handled(hold, resumes):
    rig = Rig().driving()
    before = {name: getattr(rig, name) for name in hold}
    vars(rig).update(hold)
    assert still(rig.run(LegState.STOPPED, 2)[-10:])
    vars(rig).update(before)
    rig.run(LegState.STOPPED, 9)
    assert (math.dist(rig.place, rig.robot[:2]) < 1.3) == resumes


def test_20_a_job_that_resumes_after_a_jump_keeps_its_goal():
    rig = Rig().driving()
    goal, rig.place = rig.place, (rig.place[0] + 2.0, 0.0)
    rig.run(LegState.STOPPED, 9)
    assert math.dist(goal, rig.robot[:2]) == pytest.approx(1.2, abs=0.07)


def test_09_never_heard_is_stale_at_time_zero():
    follower = Follower(LIMITS)
    assert follower.enable(0.0).reason is Reason.NO_ODOMETRY
    follower.add_odometry(0.0, Odometry(0.0, Pose()))
    assert follower.enable(0.0).reason is Reason.NO_LEG_STATE


def test_10_age_counts_from_the_measurement():
    rig = Rig().driving()
    assert rig.walk(0.1, age=0.6)[0].reason is Reason.STALE_LEG_STATE


@pytest.mark.parametrize("offset", [None, -0.6, -120.0, 0.5, 120.0, math.nan])
def test_11_repeated_old_and_future_stamps_keep_nothing_moving(offset):
    rig = Rig().driving()
    last = rig.t
    commands = [
        rig.walk(0.1, t=last if offset is None else rig.t + 0.1 + offset)[0] for _ in range(20)
    ]
    assert still(commands[6:])
    if offset and abs(offset) > 100:
        assert rig.command.reason is Reason.CLOCK_MISMATCH
    rig.driving()


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("field", ["position", "velocity", "covariance", "probabilities", "age"])
def test_12_a_bad_number_in_the_leg_state_stops_it_until_that_passes(field, bad):
    rig = Rig().driving()
    value = getattr(rig.follower.inputs.people.wearer, field)
    spoilt = (bad, *value[1:]) if isinstance(value, tuple) else bad
    assert still([rig.resend(**{field: spoilt})])
    rig.driving()


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_12_a_bad_number_in_other_inputs_never_reaches_the_command(bad):
    rig = Rig()
    rig.radar = lambda: [rig.spot(), Sighting(2, (bad, 0.0))]
    rig.scan = lambda: np.where(np.arange(360) % 2, bad, np.inf)
    rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.01, Pose(bad, 0, 0)))
    assert all(math.isfinite(command.v + command.w) for command in rig.driving().walk())


def test_12_a_person_at_the_robots_origin_gives_no_speed():
    rig = Rig()
    rig.place = (0.0, 0.0)
    assert all(command.v == 0 and math.isfinite(command.w) for command in rig.walk(3, (0, 0)))


def test_12_a_negative_variance_is_no_position():
    assert Rig().walk(0.3, covariance=(-1.0, 0.0, 0.0))[-1].reason is Reason.PERSON_UNKNOWN


@pytest.mark.parametrize("range_max", [math.nan, 0.0])
def test_12_a_scan_without_a_range_is_not_a_clear_one(range_max):
    rig = Rig().driving()
    rig.follower.add_scan(
        rig.t, Scan(rig.t, -math.pi, math.pi / 180, 0.1, range_max, np.full(360, 0.3))
    )
    assert rig.follower.command.reason is Reason.NO_SCAN


def test_12_a_bystander_without_a_place_stays_where_they_were():
    rig, place = Rig(), (0.7, 0.0)
    rig.radar = lambda: [rig.spot(), Sighting(2, place, Posture.STANDING)]
    rig.walk(0.3)
    place = (math.nan, math.nan)
    assert {command.v for command in rig.walk()} == {0}


def test_11_an_old_report_does_not_lift_a_seat():
    rig = Rig()
    rig.follower.add_acoustic(rig.t, rig.t, Sighting(posture=Posture.SITTING))
    rig.follower.add_acoustic(rig.t, rig.t - 60, Sighting(posture=Posture.STANDING))
    assert still(rig.walk())


@pytest.mark.parametrize(
    ("ahead", "frame", "reason"),
    [(0.3, "odom", Reason.CLOCK_MISMATCH), (0, "map", Reason.FRAME_MISMATCH)],
)
def test_13_a_radar_that_cannot_be_used_stops_it_until_it_is_gone(ahead, frame, reason):
    rig = Rig().driving()
    rig.report([rig.spot()], -ahead, frame=frame)
    assert {command.reason for command in rig.walk()} == {reason}
    rig.follower.disable(rig.t)
    assert rig.enable() is None


@pytest.mark.parametrize("frame", ["", "map"])
def test_13_another_frame_stops_it(frame):
    rig = Rig().driving()
    assert rig.resend(frame)[:4] == (Mode.HOLDING, Reason.FRAME_MISMATCH, 0, 0)


def test_14_after_a_backward_jump_the_second_pass_is_like_the_first():
    rig, passes = Rig(), []
    for _ in range(3):
        rig.t, rig.robot, rig.place = 5.0, Pose(), (2.5, 0.0)
        assert still([rig.tick()])
        passes.append(rig.run(LegState.STOPPED, 1) + rig.walk(4, (0.5, 0.2)))
    assert passes[0] == passes[1] == passes[2]
    assert not still(passes[0])


@pytest.mark.parametrize("state", [*LegState, 5, 255])
def test_15_only_walking_starts_it(state):
    assert still(Rig().run(state, 1.3, (0.6, 0.0))) == (state != LegState.WALKING)


def test_15_an_unsure_walk_does_not_start_it():
    assert still(Rig().walk(1.3, probabilities=(0, 0.3, 0.4, 0.3, 0)))
    assert still(Rig().run(LegState.STOPPED, 1.3, (0.6, 0.0), probabilities=(0, 0, 1, 0, 0)))


@pytest.mark.parametrize(("chance", "halts"), [(0.6, False), (0.8, True)])
def test_19_only_a_clear_sit_stand_halts_it_at_once(chance, halts):
    rig = Rig(halt_distance=9)
    rig.walk(2)
    others = (1 - chance) / 3
    commands = rig.run(LegState.SIT_STAND, 0.1, probabilities=(0, others, others, others, chance))
    assert still(commands) == halts


def test_19_a_halt_in_between_does_not_count_towards_a_walk():
    rig = Rig(halt_distance=9)
    for state in LegState.WALKING, LegState.SIT_STAND, LegState.WALKING:
        rig.run(state, 0.1, (1.0, 0.0))
    assert still(rig.commands)


@pytest.mark.parametrize(("seen", "heard"), list(itertools.product([None, *Posture, 9], repeat=2)))
def test_16_the_most_restrictive_sensor_wins(seen, heard):
    rig = Rig()
    rig.radar = None if seen is None else lambda: [rig.spot(posture=seen)]
    rig.sound = None if heard is None else lambda: Sighting(posture=heard)
    allowed = {None, Posture.UNKNOWN, Posture.STANDING}
    assert still(rig.walk(3)) == (not {seen, heard} <= allowed)


@pytest.mark.parametrize(
    ("sensor", "report"),
    [
        ("radar", {"fall": True}),
        ("radar", {"fall_suspected": True}),
        ("radar", {"posture": Posture.SITTING}),
        ("sound", {"posture": Posture.SITTING}),
    ],
)
def test_17_losing_a_sensor_lifts_no_restriction(sensor, report):
    rig = Rig().driving()
    setattr(rig, sensor, lambda: [rig.spot(**report)] if sensor == "radar" else rig.spot(**report))
    rig.walk(0.1)
    rig.silent = {sensor}
    assert still(rig.walk(8))
    rig.follower.alarm.acknowledge()
    rig.follower.disable(rig.t)
    assert rig.enable() is None
    rig.driving()


@pytest.mark.parametrize(
    ("late", "frame", "reason"),
    [
        (0, "odom", Reason.BYSTANDER),
        (50, "odom", Reason.CLOCK_MISMATCH),
        (0, "map", Reason.FRAME_MISMATCH),
    ],
)
def test_13_17_a_blind_radar_lifts_no_restriction_and_hides_no_mistake(late, frame, reason):
    rig = Rig().driving()
    rig.report([rig.spot(id=2, position=(rig.robot.x + 0.6, 0.0))])
    for _ in range(20):
        rig.report([], late, frame=frame, fault=NO_ODOMETRY)
        assert rig.walk(0.1)[0].v == 0
    assert rig.command.reason is reason


@pytest.mark.parametrize("report", [{"fall": True}, {"fall_suspected": True}])
@pytest.mark.parametrize("whose", [1, 2])
def test_18_anyones_fall_stops_turning_and_driving_at_once(report, whose):
    rig = Rig()
    rig.walk(1.2, (0.5, 0.6))
    assert min(rig.command.v, rig.command.w) > 0.05
    place = rig.place if whose == 1 else (6.0, -3.0)
    rig.report([rig.spot(id=whose, position=place, **report)])
    assert still([rig.follower.command])


@pytest.mark.parametrize("other", [LegState.UNKNOWN, LegState.STOPPED, LegState.LINGERING])
@pytest.mark.parametrize("under_way", [False, True])
def test_19_a_flickering_state_causes_no_stop_and_go(other, under_way):
    rig = Rig().driving() if under_way else Rig()
    states = [other, LegState.WALKING] * 7
    moving = [rig.run(state, 0.1, (0.5, 0.0))[0].v > 0 for state in states]
    assert set(moving) == {under_way and other != LegState.UNKNOWN}
    assert len({command.mode.may_move for command in rig.commands[-14:]}) == 1
    assert Mode.APPROACHING not in [command.mode for command in rig.commands]


def test_19_a_flickering_suspicion_causes_no_stop_and_go():
    rig = Rig().driving()
    rig.radar = lambda: [rig.spot(fall_suspected=round(10 * rig.t) % 3 == 0)]
    assert still(rig.walk(3)[2:])


def test_19_it_resumes_slowly_after_a_fault():
    rig = Rig().driving()
    rig.run(LegState.UNKNOWN, 0.1)
    assert still(rig.walk(0.4))


def test_20_a_jump_in_position_is_not_followed():
    rig = Rig().driving()
    rig.place = (rig.place[0], 2.0)
    assert rig.walk(0.1)[0][:4] == (Mode.HOLDING, Reason.POSITION_JUMP, 0, 0)


def test_20_nobody_who_seems_to_sprint_is_followed():
    assert still(Rig().driving().walk(1, (3.0, 0.0)))


def test_20_a_bystander_who_crosses_stops_it_and_is_not_followed():
    rig = Rig()
    rig.radar = lambda: [rig.spot(), Sighting(2, (2.2, rig.t - 104.5), Posture.STANDING)]
    commands = rig.walk(9, (0.45, 0.0))
    assert Reason.BYSTANDER in [command.reason for command in commands]
    assert rig.command.v > 0.3
    assert abs(rig.robot.y) < 0.01


MOVES = st.tuples(
    st.sampled_from([*LegState, *[LegState.WALKING] * 5]),
    st.sampled_from([0.1, 0.3, 1.0, 3.0]),
    st.tuples(st.floats(-1.5, 2.0), st.floats(-1.5, 1.5)),
)


@settings(max_examples=150, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.lists(MOVES, max_size=12), st.sampled_from([0.2, 0.5, 1.6]))
def test_21_22_24_27_any_sequence_keeps_the_limits(moves, max_speed):
    rig = Rig(max_speed=max_speed)
    for state, seconds, velocity in moves:
        for _ in range(round(10 * seconds)):
            before, robot = rig.command, rig.robot
            (command,) = rig.run(state, 0.1, velocity)
            room = max(math.dist(rig.place, robot[:2]) - LIMITS.min_distance, 0)
            assert 0 <= command.v <= max_speed
            assert abs(command.w) <= LIMITS.max_turn_rate
            assert command.v - before.v <= 0.1 * LIMITS.max_acceleration + 1e-9
            assert abs(command.w) - abs(before.w) <= 0.1 * LIMITS.max_turn_acceleration + 1e-9
            stopping = command.v * LIMITS.reaction_time + command.v**2 / (2 * LIMITS.braking)
            assert stopping <= room + 1e-9
            assert command.mode.may_move or still([command])
            assert command.mode.may_move or command.reason not in (
                Reason.FOLLOWING,
                Reason.APPROACHING,
            )


def test_22_it_brakes_at_once_when_the_person_proves_nearer():
    rig = Rig(max_speed=1.6)
    rig.walk(15, (1.2, 0.0))
    rig.place = (rig.place[0] - 0.55, 0.0)
    (command,) = rig.walk(0.1, (0.0, 0.0))
    assert command.mode is Mode.FOLLOWING
    assert command.v < 0.5


@pytest.mark.parametrize(("unwitnessed", "nearest"), [(0.0, 1.2), (1.5, 1.55), (math.inf, 2.15)])
def test_23_unless_a_second_sensor_rules_a_shadow_out_it_keeps_clear_of_one(unwitnessed, nearest):
    rig = Rig()
    rig.tracked["unwitnessed"] = unwitnessed
    rig.driving().run(LegState.STOPPED, 10)
    assert math.dist(rig.place, rig.robot[:2]) == pytest.approx(nearest, abs=0.07)


def test_23_it_brakes_at_once_when_the_second_sensor_has_lost_the_wearer():
    rig = Rig()
    rig.walk(20, (0.4, 0.0))
    rig.tracked["unwitnessed"] = 3.0
    assert rig.walk(0.1)[0][1:3] == (Reason.AT_DISTANCE, 0)


@pytest.mark.parametrize(("unwitnessed", "speed"), [(0.0, 0.5), (math.inf, 0.3)])
def test_23_it_slows_in_a_shadow_that_may_be_somebody_in_the_way(unwitnessed, speed):
    rig = Rig()
    rig.tracked["unwitnessed"] = unwitnessed
    assert rig.driving().walk(shadow=0.8)[-1].v == pytest.approx(speed, abs=0.01)


def test_23_the_goal_stays_where_they_last_walked_when_their_place_leaps():
    rig = Rig().driving()
    goal, rig.place = rig.place, (rig.place[0] + 0.5, 0.0)
    rig.run(LegState.LINGERING, 9)
    assert math.dist(goal, rig.robot[:2]) == pytest.approx(1.2, abs=0.07)


@pytest.mark.parametrize(
    ("pace", "seconds", "held_back"), [(0.4, 1.0, True), (0.4, 2.5, False), (0.9, 1.0, False)]
)
def test_23_after_a_lurch_it_keeps_its_gap_to_where_the_feet_may_lie(pace, seconds, held_back):
    rig = Rig(max_speed=1.2)
    rig.walk(12, (pace, 0.0))
    feet = rig.place
    rig.walk(seconds, (1.1, 0.0))
    rig.run(LegState.STOPPED, 6)
    assert (math.dist(rig.place, rig.robot[:2]) > 1.4) == held_back
    assert feet[0] - rig.robot.x > 0.95 or not held_back


def test_22_while_ranges_are_late_it_assumes_that_the_person_has_stopped():
    rig = Rig(max_speed=1.6)
    rig.walk(15, (1.2, 0.0))
    rig.silent = {"legs"}
    command = rig.run(LegState.STOPPED, 0.4)[-1]
    room = math.dist(rig.place, rig.robot[:2]) - LIMITS.min_distance
    assert command.mode is Mode.FOLLOWING
    assert command.v * LIMITS.reaction_time + command.v**2 / (2 * LIMITS.braking) <= room + 0.1


@pytest.mark.parametrize(
    "wrong",
    [
        {"max_speed": -1},
        {"max_speed": math.nan},
        {"max_speed": "fast"},
        {"leg_state_timeout": 2.0},
        {"min_distance": 1.5},
        {"robot_radius": 0.7},
        {"braking": 0.5},
        {"enable_button": 6},
        {"stop_topics": ["a stop"]},
        {"stop_topics": "stop"},
        {"base_frame": ""},
    ],
)
def test_25_invalid_settings_are_refused_by_name(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        FollowerSettings(**wrong)


def test_04_a_stop_that_is_still_being_sent_wins_over_any_release():
    for period in 0.1, 1.0, 3.0:
        rig = Rig().driving()
        rig.follower.hear_stop(rig.t, "stop", True)
        rig.follower.hear_stop(rig.t, "stop", False)
        rig.walk(period)
        for _ in range(4):
            for _copy in range(3):
                rig.follower.hear_stop(rig.t, "stop", True)
            for _ in range(round(10 * period)):
                rig.follower.hear_stop(rig.t, "stop", False)
                rig.run(LegState.STOPPED, 0.1)
                assert rig.enable() is Reason.EMERGENCY_STOP
        rig.run(LegState.STOPPED, 4)
        assert rig.enable() is None


def test_04_a_release_is_spent_by_the_next_stop_and_counts_soon_after_an_old_one():
    rig = Rig()
    for pressed in True, False, True:
        rig.follower.hear_stop(rig.t, "stop", pressed)
    rig.run(LegState.STOPPED, 9)
    assert rig.enable() is Reason.EMERGENCY_STOP
    for pressed in True, False:
        rig.follower.hear_stop(rig.t, "stop", pressed)
    rig.run(LegState.STOPPED, 1.6)
    assert rig.enable() is None


def test_04_each_stop_is_released_by_itself():
    rig = Rig().driving()
    rig.follower.hear_stop(rig.t, "bumper", True)
    assert still([rig.follower.command])
    rig.follower.hear_stop(rig.t, "button", True)
    for topic, standing in ("other", "bumper, button"), ("bumper", "button"):
        rig.follower.hear_stop(rig.t, topic, False)
        assert rig.run(LegState.STOPPED, 2)[-1].detail == standing
    rig.follower.hear_stop(rig.t, "button", False)
    assert rig.enable() is None


def test_04_an_acknowledged_fall_no_longer_asks_for_help():
    rig = Rig().driving()
    assert rig.report([rig.spot(fall=True)]).reason is Reason.FALL
    rig.follower.alarm.acknowledge()
    assert rig.tick().reason is Reason.DISABLED


@pytest.mark.parametrize("fault", Fault)
def test_27_each_finding_of_the_tracker_stops_it_and_is_named(fault):
    rig = Rig().driving()
    rig.tracked["finding"] = Finding(fault, "module a")
    (command,) = rig.walk(0.1)
    assert (command.reason.code, command.v) == (fault.value, 0)
    assert command.explanation.endswith(": module a")
    del rig.tracked["finding"]
    assert still(rig.walk()) == (fault is Fault.STUCK)


def test_02_a_takeover_that_could_not_be_heard_holds_it():
    rig = Rig().driving()
    rig.follower.manual_mismatch = "teleop uses TwistStamped"
    assert rig.tick()[:3] == (Mode.HOLDING, Reason.MANUAL_MISMATCH, 0)


@pytest.mark.parametrize(("speed", "says_moving"), [(0.5, False), (0.1, True)])
def test_10_odometry_that_freezes_under_way_stops_it_until_it_moves_on(speed, says_moving):
    rig = Rig(max_speed=speed)
    rig.follower.base_obeys = False
    rig.walk()
    frozen, rig.silent = rig.follower.inputs.robot, {"odom"}
    for _ in range(20):
        rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.1, frozen, moving=says_moving))
        rig.walk(0.1)
    assert {command[1:3] for command in rig.commands[-15:]} == {(Reason.FROZEN_ODOMETRY, 0)}
    rig.silent = set()
    assert rig.walk()[-1].v > 0


@pytest.mark.parametrize(("has_moved", "obeys"), list(itertools.product([False, True], repeat=2)))
def test_10_odometry_that_freezes_at_rest_stops_it_soon_after_it_sets_off(has_moved, obeys):
    rig = Rig().driving() if has_moved else Rig()
    rig.run(LegState.UNKNOWN, 1)
    rest, rig.silent, rig.follower.base_obeys = rig.robot, {"odom"}, obeys
    for _ in range(20):
        rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.1, rest))
        rig.walk(0.1)
    assert (rig.command.reason is Reason.FROZEN_ODOMETRY) == (has_moved and obeys)
    assert (rig.robot.x - rest.x < 0.3) == (has_moved and obeys)
    assert rig.enable() is None


def test_11_odometry_with_an_old_stamp_does_not_thaw_a_frozen_one():
    rig = Rig().driving()
    rig.follower.inputs.wheels.frozen = True
    rig.follower.add_odometry(rig.t, Odometry(rig.t - 1, Pose()))
    assert rig.tick().reason is Reason.FROZEN_ODOMETRY


@pytest.mark.parametrize("state", [LegState.WALKING, LegState.LINGERING])
def test_15_legs_that_do_not_stride_have_neither_walked_nor_crept_away(state):
    rig = Rig()
    rig.tracked["on_foot"] = False
    assert still(rig.run(state, 6, (0.3, 0.0)))
    assert (rig.command.reason is Reason.NO_STRIDES) == (state == LegState.WALKING)


def test_15_it_does_not_go_on_following_ranges_that_grow_without_strides():
    rig = Rig().driving()
    rig.tracked["on_foot"] = False
    assert still(rig.walk(18, (0.5, 0.0))[-20:])
    assert rig.commands[55].mode is Mode.FOLLOWING


@pytest.mark.parametrize(
    "spoilt",
    [
        {"unwitnessed": math.nan},
        {"other_side": math.nan},
        {"bystanders": [Bystander(1, (math.nan, 0.0), (0.0, 0.0))]},
    ],
)
def test_12_a_bad_number_from_the_tracker_stops_it(spoilt):
    rig = Rig().driving()
    rig.tracked |= spoilt
    assert rig.walk(0.1)[0].reason is Reason.PERSON_UNKNOWN


@pytest.mark.parametrize("late", [0.0, 0.3])
def test_22_a_wall_that_appears_stops_it_at_that_scan_however_late_the_legs_are(late):
    rig = Rig()
    rig.scan = empty_scan
    rig.driving().silent = {"legs"}
    rig.walk(late + 0.1)
    wall = np.where(abs(np.arange(360) - 180) < 40, 0.35, np.inf)
    rig.follower.add_scan(rig.t, Scan(rig.t + 0.05, -math.pi, math.pi / 180, 0.1, 10.0, wall))
    assert rig.follower.command[1:3] == (Reason.OBSTACLE, 0)


@pytest.mark.parametrize(
    ("y", "vy", "has_moved", "stops"),
    [
        (1.1, -1.0, True, True),
        (1.1, 1.0, True, False),
        (1.1, -1.0, False, False),  # a track that slides along a wall
        (0.78, 0.0, True, False),  # who stands needs less room than who walks
        (0.6, 0.0, True, True),
        (0.6, 0.0, False, False),  # and a post needs less again
        (0.3, 0.0, False, True),
    ],
)
def test_20_it_stops_at_once_for_where_a_bystander_is_heading(y, vy, has_moved, stops):
    rig = Rig().driving()
    rig.tracked["bystanders"] = [
        Bystander(1, (rig.robot.x + 0.4, y), (0.0, vy), has_moved=has_moved)
    ]
    assert (rig.walk(0.1)[0][1:3] == (Reason.BYSTANDER, 0)) == stops


@pytest.mark.parametrize(("tracked", "stays"), [(None, True), ([(2.3, 0.0)], True), ([], False)])
def test_20_a_spot_that_fades_stays_an_obstacle_unless_the_tracker_clears_it(tracked, stays):
    rig, spot = Rig(), Sighting(2, (2.3, 0.0), Posture.STANDING)
    rig.radar = lambda: [spot]
    rig.run(LegState.STOPPED, 1)  # the only spot, and so taken for the wearer's
    spot = spot._replace(unseen=5.0)
    rig.tracked["bystanders"] = tracked and [Bystander(1, tracked[0], (0.0, 0.0))]
    rig.walk(10)
    assert (rig.robot.x < 1.7) == stays


def test_14_a_clock_that_stands_still_stops_it():
    rig = Rig().driving()
    assert still([rig.tick() for _ in range(3)][-1:])


def test_08_a_person_beyond_the_limit_is_not_followed():
    assert Rig(max_distance=2.6).walk()[-1].reason is Reason.TOO_FAR


def test_02_an_enable_that_is_refused_or_needless_vouches_for_nothing():
    def seated():
        rig = Rig()
        rig.follower.add_acoustic(rig.t, rig.t, Sighting(posture=Posture.SITTING))
        rig.run(LegState.STOPPED, 3)
        return rig

    needless, fallen, stopped = seated(), seated(), seated()
    fallen.report([fallen.spot(id=9, position=(9.0, 9.0), fall=True)])
    stopped.follower.hear_stop(stopped.t, "stop", True)
    for rig in needless, fallen, stopped:
        rig.enable()
        assert rig.follower.inputs.postures.restriction() is Reason.PERSON_SITTING


def test_27_every_decision_is_passed_on_and_says_whether_it_answers_a_round():
    decisions = []
    follower = Follower(LIMITS, lambda now, answers: decisions.append((now, answers)))
    follower.enable(1.0)
    follower.add_people(2.0, People(Person(2.0)))
    follower.assume_enabled()
    follower.tick(3.0)
    assert decisions == [(1.0, False), (2.0, True), (3.0, False)]
    assert follower.command.mode is Mode.HOLDING


@pytest.mark.parametrize("end", ["disable", "handled", "forget"])
def test_14_an_old_trail_is_dropped(end):
    rig = Rig().driving()
    assert rig.follower.planner.guide.trail.crumbs
    if end == "handled":
        rig.tracked["finding"] = Finding(Fault.HANDLED)
        rig.walk(0.1)
    else:
        rig.follower.forget() if end == "forget" else rig.follower.disable(rig.t)
    assert rig.follower.planner.guide.trail.crumbs == []


def test_10_odometry_that_freezes_in_a_turn_on_the_spot_stops_it():
    rig = Rig()
    rig.place = (-2.0, 1.0)
    rig.walk(1.0, (-0.5, 0.0))
    frozen, rig.silent = rig.follower.inputs.robot, {"odom"}
    for _ in range(7):
        rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.1, frozen))
        rig.walk(0.1, (-0.5, 0.0))
    assert rig.command.reason is Reason.FROZEN_ODOMETRY


def test_08_a_gap_counts_though_no_tick_fell_inside_it():
    rig = Rig().driving()
    rig.t += 0.6
    assert rig.walk(0.1)[0].reason is Reason.STALE_LEG_STATE


def test_11_an_older_round_does_not_replace_a_newer_one():
    rig = Rig().driving()
    old = rig.follower.inputs.people
    rig.run(LegState.UNKNOWN, 0.1)
    rig.follower.add_people(rig.t, old)
    assert rig.follower.command.reason is Reason.PERSON_UNKNOWN


def test_12_odometry_that_is_no_number_is_none():
    rig = Rig().driving()
    rig.silent = {"odom"}
    for _ in range(4):
        rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.1, Pose(math.nan, 0, 0)))
        rig.walk(0.1)
    assert rig.follower.inputs.ages(rig.t)["odom"] > 0.3


def test_13_inputs_that_all_name_no_frame_do_not_agree():
    rig = Rig().driving()
    rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.01, rig.robot, frame=""))
    assert rig.resend(frame="").reason is Reason.FRAME_MISMATCH


def test_22_a_scan_is_placed_where_the_robot_was_when_it_was_taken():
    rig = Rig().driving()
    rig.silent = {"legs"}
    rig.walk(0.4)
    rig.scan = lambda: np.where(np.arange(360) == 180, 2.0, np.inf)
    x = rig.robot.x
    rig.walk(0.1)
    assert rig.follower.inputs.map.obstacles[0, 0] == pytest.approx(x + 2.0, abs=0.01)


@pytest.mark.parametrize("wall", [1.9, 9.0])
def test_26_a_tick_between_two_rounds_changes_no_decision(wall):
    def commands(ticks):
        rig = Rig(place=(3.5, 0.0))
        rig.scan = lambda: np.where(abs(np.arange(360) - 180) < 3, wall - rig.robot.x, np.inf)
        for state in [LegState.WALKING] * 40 + [LegState.STOPPED] * 60:
            rig.run(state, 0.1, (0.3 * (state == LegState.WALKING), 0.0))
            if ticks:
                rig.follower.add_odometry(rig.t, Odometry(rig.t + 0.09, rig.robot))
                rig.follower.tick(rig.t + 0.09)
                assert rig.follower.command == rig.answer
        return [(one.mode, one.reason, round(one.v, 6)) for one in rig.commands]

    assert commands(True) == commands(False)


def test_26_a_creep_is_noticed_at_a_round_and_not_at_a_tick():
    rig = Rig()
    for _ in range(60):
        rig.run(LegState.LINGERING, 0.1, (0.0, 0.0) if rig.place[0] > 3.75 else (0.9, 0.0))
        assert rig.answer == rig.command
    assert not still(rig.commands)


def test_27_it_names_a_hindrance_only_while_that_keeps_it_still():
    rig = Rig().driving()
    moving = [one for one in rig.run(LegState.STOPPED, 8) if one.v > 0]
    assert {one.reason for one in moving} == {Reason.FOLLOWING, Reason.APPROACHING}


def test_12_a_scan_without_odometry_is_placed_at_the_last_pose():
    rig = Rig().driving()
    rig.silent, rig.scan = {"odom"}, lambda: np.full(360, 3.0)
    assert still(rig.walk(1)[-5:])
    inputs = rig.follower.inputs
    assert np.isfinite(inputs.map.obstacles).all()
    assert inputs.pose(rig.t, LIMITS) == inputs.robot


def test_19_it_waits_after_a_halt_under_way_and_after_a_fault_but_not_after_a_seat():
    def wait(state, rig):
        rig.run(state, 0.3)
        return [one.mode for one in rig.walk(1, (1.0, 0.0))].index(Mode.FOLLOWING)

    assert wait(LegState.UNKNOWN, Rig()) >= 4
    assert wait(LegState.SIT_STAND, Rig(halt_distance=9)) == 2
    halted = Rig(halt_distance=9).driving()
    halted.run(LegState.SIT_STAND, 0.1)
    assert still(halted.walk(0.4, (1.0, 0.0)))


def test_19_a_long_suspicion_is_its_own_cool_down():
    rig, suspected = Rig().driving(), True
    rig.radar = lambda: [rig.spot(fall_suspected=suspected)]
    rig.walk(1.5)
    suspected = False
    assert rig.walk(0.2)[-1].mode is Mode.FOLLOWING


def test_19_one_round_of_walking_starts_nothing_but_two_resume_an_approach():
    rig = Rig().driving()
    rig.run(LegState.STOPPED, 0.5)
    assert [one.mode for one in rig.walk(0.2, (0.1, 0.0))] == [Mode.APPROACHING, Mode.FOLLOWING]


def test_15_only_a_walk_goes_on_as_lingering_and_only_a_strideless_walk_is_called_so():
    rig = Rig().driving()
    rig.run(LegState.STOPPED, 0.5)
    rig.run(LegState.LINGERING, 12, (0.25, 0.0))
    first_rest = next(one for one in rig.commands[-120:] if one.mode is not Mode.APPROACHING)
    assert first_rest.mode is Mode.PARKED
    assert Rig().walk(0.1)[0].reason is Reason.CONFIRMING_WALK


def test_19_it_does_not_park_in_a_short_pause():
    rig = Rig()
    rig.place = (1.0, 0.0)
    rig.run(LegState.STOPPED, 1)
    rig.walk(0.5, (0.4, 0.0))
    assert [one.mode for one in rig.run(LegState.STOPPED, 3)].index(Mode.PARKED) >= 14


@pytest.mark.parametrize(
    ("start", "velocity", "seconds", "state", "followed"),
    [
        ((2.0, 0.0), (0.0, 0.2), 10, LegState.LINGERING, True),  # sideways, and so away
        ((2.0, -1.0), (0.0, 0.2), 10, LegState.LINGERING, False),  # past the robot
        ((0.1, 0.0), (0.1, 0.0), 10, LegState.LINGERING, False),  # still within the gap
        ((2.0, 0.0), (0.2, 0.0), 10, LegState.SIT_STAND, False),
        ((2.0, 0.0), (1.0, 0.0), 4, LegState.LINGERING, False),  # too fast for a creep
    ],
)
def test_15_a_creep_must_be_slow_and_lead_away(start, velocity, seconds, state, followed):
    rig = Rig(place=start, halt_distance=0.5)
    rig.run(LegState.STOPPED, 1)
    modes = {one.mode for one in rig.run(state, seconds, velocity)}
    assert (Mode.APPROACHING in modes) == followed


@pytest.mark.parametrize(("tracked", "counts_on"), [({}, True), (HANDLED, False)])
def test_15_a_creep_outlasts_a_doubt_about_the_legs_but_not_a_move_of_the_robot(tracked, counts_on):
    rig = Rig()
    rig.run(LegState.LINGERING, 3, (0.2, 0.0))
    before, rig.tracked = rig.tracked, rig.tracked | tracked
    rig.run(LegState.UNKNOWN, 0.5)
    rig.tracked = before
    assert still(rig.run(LegState.LINGERING, 3, (0.2, 0.0))) != counts_on


@pytest.mark.parametrize("down", [{"posture": Posture.LYING}, {"fall": True}])
def test_23_it_keeps_a_bodys_length_from_someone_on_the_floor_who_has_faded(down):
    rig = Rig()
    rig.tracked["bystanders"] = []
    rig.radar = lambda: [Sighting(2, (1.6, 0.9), unseen=9.0, fall_suspected="fall" in down, **down)]
    rig.run(LegState.STOPPED, 0.2)
    rig.follower.alarm.acknowledge()
    assert rig.enable() is None
    rig.walk(8)
    assert rig.robot.x < 0.7


def test_17_when_the_radar_dies_a_bystander_stays_but_the_wearer_leaves_no_ghost():
    for others, drives_on in ([], True), ([Sighting(2, (1.5, 0.0))], False):
        rig = Rig()
        rig.tracked["bystanders"] = []
        rig.run(LegState.STOPPED, 0.1)
        rig.report([rig.spot(), *others])
        rig.walk(10)
        assert (rig.robot.x > 3) == drives_on


def test_16_a_late_report_still_restricts_and_lying_is_named():
    rig = Rig()
    rig.follower.add_acoustic(rig.t, rig.t, Sighting(posture=Posture.STANDING))
    rig.follower.add_acoustic(rig.t, rig.t - 1, Sighting(posture=Posture.LYING))
    assert rig.tick().reason is Reason.PERSON_LYING


@pytest.mark.parametrize("how", ["stays", "leaves", "is seen up", "was nowhere"])
def test_17_a_seat_that_its_sensor_has_lost_ends_once_the_person_has_left_it(how):
    rig = Rig()
    if how == "was nowhere":
        rig.run(LegState.UNKNOWN, 0.1, position=(math.nan, math.nan))
    rig.follower.add_acoustic(rig.t, rig.t, Sighting(posture=Posture.SITTING))
    rig.sound = Sighting
    rig.radar = (lambda: [rig.spot()]) if how == "is seen up" else None
    rig.run(LegState.STOPPED, 3, (0.4 * (how in ("leaves", "was nowhere")), 0.0))
    assert (rig.command.reason is Reason.PERSON_SITTING) == (how == "stays")


@pytest.mark.parametrize(("x", "seated"), [(0.7, False), (1.1, True)])
def test_16_the_radar_cannot_tell_that_someone_right_before_it_sits(x, seated):
    rig = Rig(place=(x, 0.0))
    rig.radar = lambda: [rig.spot(posture=Posture.SITTING)]
    assert (rig.run(LegState.STOPPED, 1)[-1].reason is Reason.PERSON_SITTING) == seated


def test_16_only_a_seated_person_has_a_seated_posture():
    rig = Rig()
    rig.follower.add_acoustic(rig.t, rig.t, Sighting(seated_posture="upright"))
    assert rig.follower.inputs.postures.fused(rig.t).seated_posture == ""
