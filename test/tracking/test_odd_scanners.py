"""Scanners as they really come: late, slow, with a varying count of beams, and seeing the robot."""

import math

import numpy as np
import pytest

from sitpaa_ros.geometry import Odometry, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.sim.planar import cast
from sitpaa_ros.tracking.people import Fault
from sitpaa_ros.tracking.scan import Scan
from sitpaa_ros.tracking.tracker import Tracker

ROOM = np.array([[-3, -2, 6, -2], [6, -2, 6, 2.5], [6, 2.5, -3, 2.5], [-3, 2.5, -3, -2]], float)
CORRIDOR = np.array([[-50, -0.9, 50, -0.9], [-50, 0.9, 50, 0.9]], float)


def run(truth, odometry=None, walls=ROOM, every=1, late=0, misstamped=0.0, **options):
    """Return what the tracker says in each round; `late` counts rounds."""
    tracker, rng = Tracker(LegSettings(), leg_classifier(LegSettings())), np.random.default_rng(0)
    results = []
    for number in range(60):
        t, taken = number / 10, (number - late) / 10
        tracker.add_odometry(Odometry(t, (odometry or truth)(t)))
        if number % every == 0 and taken >= 0:
            beams = 450 + options.get("varies", 0) * int(rng.integers(-2, 3))
            angles = np.linspace(-math.pi, math.pi, beams, endpoint=False)
            legs = np.array(options.get("legs", lambda t: [])(taken), float).reshape(-1, 3)
            pose = map(float, truth(taken + misstamped))
            ranges = cast(*pose, np.array([np.cos(angles), np.sin(angles)]), walls, legs)
            ranges[np.abs(angles) > options.get("chassis_from", 4)] = 0.2
            ranges += rng.normal(0, 0.01, beams)
            tracker.add_scan(Scan(taken, -math.pi, math.tau / beams, 0.1, 12.0, ranges))
        results.append(tracker.add_ranges(Ranges(t, (math.nan,) * 4)))
    return results


def faults(results):
    return {people.finding.fault for people in results if people.finding}


def driving(t):
    return Pose(0.5 * t, 0.0)


@pytest.mark.parametrize("varies", [0, 1])
def test_being_stuck_or_turned_is_found_whatever_the_count_of_beams(varies):
    assert Fault.STUCK in faults(run(lambda t: driving(min(t, 2)), driving, varies=varies))
    turned = run(lambda t: Pose(yaw=max(t - 2, 0)), lambda t: Pose(), varies=varies)
    assert faults(turned) == {Fault.HANDLED}


@pytest.mark.parametrize("walls", [ROOM, CORRIDOR])
def test_a_scanner_that_sees_the_robot_is_not_stuck(walls):
    assert faults(run(driving, walls=walls, chassis_from=2.0)) == set()


@pytest.mark.parametrize("misstamped", [-0.2, 0.2])
def test_stamps_that_are_a_sweep_off_are_no_fault_in_turns(misstamped):
    def turning(t):
        return Pose(yaw=1.5 * float(np.clip(t - 1, 0, 0.7) - np.clip(t - 4, 0, 0.7)))

    assert faults(run(turning, misstamped=misstamped)) == set()


@pytest.mark.parametrize(("every", "late"), [(1, 0), (2, 2), (2, 1)])
def test_a_walker_is_tracked_by_a_slow_and_late_scanner(every, late):
    def legs(t):
        return [(2.0, 0.5 * t - 1.6, 0.06), (2.2, 0.5 * t - 1.35, 0.06)]

    results = run(lambda t: Pose(), every=every, late=late, legs=legs)
    assert {len(people.bystanders) for people in results[20:]} == {1}
