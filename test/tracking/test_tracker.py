"""The tracker, fed by hand with a person who stands."""

import math

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sitpaa_ros.geometry import ORIGIN, Odometry, Pose
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.sim.planar import cast
from sitpaa_ros.sim.uwb import true_ranges
from sitpaa_ros.tracking.people import Fault
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.sighting import RadarReport, Sighting
from sitpaa_ros.tracking.tracker import Tracker

KNEES = np.array([[2.0, 0.6, 0.55], [2.0, 0.4, 0.55]])
ANGLES = np.linspace(-math.pi, math.pi, 720, endpoint=False)


def new_tracker():
    return Tracker(LegSettings(), leg_classifier(LegSettings()))


def scan_of(t, robot, legs):
    circles = np.column_stack([np.reshape(legs, (-1, 2)), np.full(len(legs), 0.06)])
    ranges = cast(*robot, np.array([np.cos(ANGLES), np.sin(ANGLES)]), np.empty((0, 4)), circles)
    return Scan(t, -math.pi, math.tau / 720, 0.1, 10.0, ranges + 0.003 * math.sin(7 * t))


def track(robot_at=lambda t: ORIGIN, error_at=lambda t: 0.0, knees=KNEES, seconds=8.0, **sensors):
    """`legs` and `spots` say, for a time, what a scan and the radar see."""
    tracker, rng, results = sensors.get("tracker") or new_tracker(), np.random.default_rng(1), []
    for t in np.arange(0, seconds, 0.1).tolist():
        robot = robot_at(t)
        tracker.add_odometry(Odometry(t, robot))
        if "legs" in sensors:
            tracker.add_scan(scan_of(t, Pose(*map(float, robot)), sensors["legs"](t)))
        if "spots" in sensors:
            tracker.add_radar(RadarReport(t, sensors["spots"](t)))
        metres = true_ranges(knees, robot) + error_at(t) + rng.normal(0, 0.02, 4)
        results.append(tracker.add_ranges(Ranges.of(t, metres.tolist())))
    return results


def off(people):
    return math.dist(people.wearer.position, (2.0, 0.5))


def test_the_robots_own_motion_is_not_walking():
    results = track(lambda t: Pose(0.8 * math.sin(t), 0.0, 0.3 * math.sin(2 * t)))
    assert LegState.WALKING not in [people.wearer.state for people in results]
    assert off(results[-1]) < 0.2


@pytest.mark.parametrize("side", [1, -1])
def test_turning_settles_whether_the_person_is_ahead_or_behind(side):
    results = track(
        lambda t: Pose(yaw=0.6 * side * max(t - 1, 0)), knees=KNEES * [side, 1, 1], seconds=2
    )
    assert results[5].wearer.position[0] > 0
    assert results[5].other_side == pytest.approx(0.09, abs=0.03)
    assert math.dist(results[-1].wearer.position, (2.0 * side, 0.5)) < 0.4
    assert results[-1].other_side < 0.06


@pytest.mark.parametrize("links", [(1, 0, 0, 0), (1, 1, 0, 0), (1, 0, 1, 0), (1, 1, 1, 1)])
def test_a_shadow_neither_moves_the_person_nor_walks(links):
    results = track(error_at=lambda t: 1.2 * np.array(links) * (3 < t < 6))
    assert max(map(off, results[10:])) < 0.35
    assert LegState.WALKING not in [people.wearer.state for people in results]
    assert results[45].wearer.shadow == pytest.approx(1.2, abs=0.2)


@pytest.mark.parametrize("fading_time", [0.25, 0.4, 1.0, 3.0])
def test_a_shadow_that_ends_gradually_leaves_none_behind(fading_time):
    results = track(error_at=lambda t: 0.9 * (t > 2) * np.clip((6 - t) / fading_time, 0, 1))
    assert results[-1].wearer.shadow == 0
    assert off(results[-1]) < 0.35


def test_a_shadow_from_the_first_round_is_given_up_when_it_ends():
    results = track(error_at=lambda t: 1.2 * (t < 3))
    assert off(results[25]) > 1
    assert max(map(off, results[34:])) < 0.35


@pytest.mark.parametrize("rise", [0.1, 1.0, 5.0, None])
def test_a_scan_keeps_the_person_in_place_through_any_shadow(rise):
    def shadow(t):
        return 1.5 * (np.clip((t - 2) / rise, 0, 1) if rise else 1)

    results = track(error_at=shadow, legs=lambda t: KNEES[:, :2])
    assert max(map(off, results[15:])) < 0.35
    assert off(results[-1]) < 0.1
    assert results[-1].unwitnessed == 0


def test_with_a_scan_it_learns_each_links_bias():
    tracker, biases = new_tracker(), np.array([0.05, 0.25, 0.15, 0.1])
    results = track(error_at=lambda t: biases, legs=lambda t: KNEES[:, :2], tracker=tracker)
    learned = np.reshape(tracker.biases(), (2, 2)).mean(axis=0)
    assert learned == pytest.approx(biases.reshape(2, 2).mean(axis=0), abs=0.05)
    assert off(results[-1]) < 0.05 < 0.2 < off(track(error_at=lambda t: biases)[-1])


def test_someone_who_passes_in_front_is_a_bystander_and_does_not_take_the_wearer_along():
    def legs(t):
        return [*KNEES[:, :2], (1.5, t - 4.1), (1.55, t - 3.8)]

    results = track(error_at=lambda t: 0.6 * (abs(t - 4.35) < 0.3), legs=legs)
    assert max(map(off, results[10:])) < 0.25
    (bystander,) = results[60].bystanders
    assert bystander.position == pytest.approx((1.52, 2.05), abs=0.15)
    assert bystander.velocity == pytest.approx((0.0, 1.0), abs=0.2)
    assert bystander.has_moved


@pytest.mark.parametrize(("speed", "scan", "stays"), [(0, 0, True), (0.8, 0, False), (0, 1, False)])
def test_who_fades_from_the_radar_stays_unless_they_were_walking_or_a_scan_clears_it(
    speed, scan, stays
):
    def spots(t):
        return [Sighting(1, (1.0 + speed * min(t, 2), -1.5), unseen=max(t - 2, 0))]

    sensors = {"legs": lambda t: KNEES[:, :2]} if scan else {}
    results = track(spots=spots, **sensors)
    assert len(results[15].bystanders) == 1
    assert len(results[-1].bystanders) == stays


@pytest.mark.parametrize(("speed", "stays"), [(0, True), (0.5, False)])
def test_who_walked_when_the_radar_fell_silent_leaves_no_ghost_when_it_returns(speed, stays):
    tracker = new_tracker()
    for t in np.arange(0, 8, 0.1).tolist():
        tracker.add_odometry(Odometry(t, ORIGIN))
        if not 2 < t < 5:
            place = 1.0 + speed * min(t, 2), -1.5
            tracker.add_radar(RadarReport(t, [Sighting(1, place, unseen=max(t - 2, 0))]))
        people = tracker.add_ranges(Ranges.of(t, true_ranges(KNEES, ORIGIN).tolist()))
    assert len(people.bystanders) == stays


def test_the_wearer_is_unwitnessed_from_when_a_scan_sees_through_their_place():
    results = track(legs=lambda t: KNEES[:, :2] if t < 3 else [(0.0, 5.0)])
    assert results[29].unwitnessed == 0
    assert 3.5 < results[-1].unwitnessed < 5
    assert track()[-1].unwitnessed == math.inf


def test_one_leg_places_the_person_but_one_antenna_does_not():
    one_leg = track(error_at=lambda t: np.where([t > 2, t > 2, 0, 0], np.nan, 0))[-1]
    one_antenna = track(error_at=lambda t: np.where([t > 2, 0, t > 2, 0], np.nan, 0))[-1].wearer
    assert off(one_leg) < 0.3
    assert one_antenna.state == LegState.UNKNOWN
    assert "antenna" in one_antenna.reason


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, -1.0, 0.0, 1e300])
def test_a_bad_range_is_dropped(bad):
    results = track(error_at=lambda t: np.array([bad - 3 if round(t, 1) == 3 else 0, 0, 0, 0]))
    assert max(map(off, results[10:])) < 0.3


def test_without_odometry_the_state_is_unknown():
    person = new_tracker().add_ranges(Ranges.of(0, [2, 2, 2, 2])).wearer
    assert (person.state, "odom" in person.reason) == (LegState.UNKNOWN, True)


def test_exact_ranges_to_someone_who_stands_are_not_frozen():
    tracker = new_tracker()
    for t in np.arange(0, 20, 0.1).tolist():
        tracker.add_odometry(Odometry(t, ORIGIN))
        people = tracker.add_ranges(Ranges.of(t, [2.0, 2.1, 2.0, 2.1]))
    assert (people.wearer.state, people.finding) == (LegState.STOPPED, None)


@pytest.mark.parametrize(
    ("name", "frozen"),
    [("aroundsquare", False), ("abovehead", False), ("obstacletest", False), ("markingtest", True)],
)
def test_real_modules_repeat_values_but_only_a_frozen_link_is_named(name, frozen, data):
    with np.load(data("uwb") / "worn" / f"{name}.npz") as worn:
        rounds = list(zip(worn["t"].tolist(), worn["ranges"].tolist(), strict=True))
    tracker, named = new_tracker(), set()
    for t, metres in rounds:
        tracker.add_odometry(Odometry(t, Pose(0.5 * t, 0.0)))
        finding = tracker.add_ranges(Ranges.of(t, metres)).finding
        named |= {finding.detail} if finding and finding.fault is Fault.FROZEN_RANGES else set()
    assert named == ({"the link from module a to the right leg"} if frozen else set())


NUMBERS = st.one_of(
    st.floats(0.01, 12), st.sampled_from([0.0, math.nan, math.inf, -math.inf, 1e30])
)
ROUNDS = st.tuples(
    st.sampled_from([0.0, 0.001, 0.02, 0.1, 0.1, 0.1, 2.0, 9.0, -1.0]),
    st.lists(NUMBERS, min_size=4, max_size=4),
    st.lists(NUMBERS, max_size=40),
    st.sampled_from([0.01, -0.01, 0.2, 1e-9, 50.0, 0.0, math.nan]),
    st.lists(st.tuples(NUMBERS, NUMBERS), max_size=3),
)


@settings(max_examples=60, phases=[Phase.generate])
@given(st.lists(ROUNDS, max_size=15))
def test_no_input_breaks_it_and_it_finds_the_person_again(rounds):
    tracker, t = new_tracker(), -10.0
    for dt, metres, beams, increment, spots in rounds:
        t += dt
        tracker.add_odometry(Odometry(t - 0.05, ORIGIN))
        tracker.add_scan(Scan(t - 0.05, -0.2, increment, 0.0, math.inf, np.array(beams)))
        tracker.add_radar(RadarReport(t - 0.05, [Sighting(i, at) for i, at in enumerate(spots)]))
        people = tracker.add_ranges(Ranges.of(t, metres))
        assert not people.wearer.state or math.isfinite(sum(people.wearer.position))
        assert all(math.isfinite(sum(one.position)) for one in people.bystanders)
    wearer = track(tracker=tracker, seconds=30)[-1].wearer
    x, y = wearer.position
    found = math.dist((abs(x), y), (2, 0.5)) < 0.6  # antennas that stand still cannot tell the side
    # Ranges that have grown without a stride count as a shadow, so the person seems nearer.
    assert found or (wearer.shadow and math.hypot(x, y) < math.hypot(2, 0.5))


@pytest.mark.parametrize("place", [(1.0, -0.6), (1.2, 0.0), (1.5, -0.5), (2.0, -0.5)])
def test_a_bystanders_spot_does_not_take_the_track_of_a_wearer_who_has_none(place):
    last = track(spots=lambda t: [Sighting(1, place)], seconds=20)[-1]
    assert off(last) < 0.25
    assert (len(last.bystanders), last.unwitnessed) == (1, math.inf)


def test_who_has_faded_from_the_radar_is_there_again_after_a_fresh_start():
    last = track(spots=lambda t: [Sighting(1, (1.0, -1.5), unseen=9 + t)])[-1]
    assert [one.position for one in last.bystanders] == [(1.0, -1.5)]


def test_a_round_that_is_a_little_older_than_the_last_forgets_nothing():
    tracker = new_tracker()
    track(lambda t: Pose(yaw=0.6 * min(t, 1)), tracker=tracker, seconds=2)
    for t in 1.899, 2.0:
        people = tracker.add_ranges(Ranges.of(t, true_ranges(KNEES, Pose(yaw=0.6)).tolist()))
    assert people.other_side < 0.01
    assert people.wearer.state != LegState.UNKNOWN


def test_exact_ranges_are_not_frozen_after_a_walk():
    tracker = new_tracker()
    for t in np.arange(0, 12, 0.1).tolist():
        tracker.add_odometry(Odometry(t, ORIGIN))
        assert tracker.add_ranges(Ranges.of(t, [2 + 0.3 * min(t, 3)] * 4)).finding is None


def test_a_frozen_link_is_no_longer_named_once_it_is_switched_off():
    tracker, findings = new_tracker(), []
    for t in np.arange(0, 6, 0.1).tolist():
        tracker.add_odometry(Odometry(t, robot := Pose(0.15 * t, 0.0)))
        metres = [2.0 if t < 3 else math.nan, *true_ranges(KNEES, robot)[1:]]
        findings.append(tracker.add_ranges(Ranges.of(t, metres)).finding)
    assert (findings[25].fault, findings[-1]) == (Fault.FROZEN_RANGES, None)
