"""What the scanner and the radar see."""

import numpy as np
import pytest
from sim_rig import actor, drive, stands, walks

from sitpaa_ros.config import Config
from sitpaa_ros.geometry import ORIGIN
from sitpaa_ros.sim import troubles
from sitpaa_ros.sim.furniture import Furniture
from sitpaa_ros.sim.scenario import Scenario
from sitpaa_ros.sim.wiring import simulated_robot
from sitpaa_ros.sim.world import World

FAR_OFF = stands(50.0)
WALL = np.array([[3.0, -5, 3, 5]])


def points(scan):
    angles = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
    hit = np.isfinite(scan.ranges) & (scan.ranges > 0)
    return scan.ranges[hit, None] * np.column_stack([np.cos(angles), np.sin(angles)])[hit]


@pytest.mark.parametrize(
    ("scanner", "beams", "degrees", "nothing"),
    [("all_round", 360, 360, np.inf), ("wide", 768, 270, np.inf), ("zeros", 720, 360, 0.0)],
)
def test_each_scanner_sees_a_wall_in_its_own_way(scanner, beams, degrees, nothing):
    scan = drive(FAR_OFF, scan=True, scanner=scanner, walls=WALL).scans[0]
    ahead = scan.ranges[beams // 2 - beams // 8 : beams // 2 + beams // 8]
    assert len(scan.ranges) == beams
    assert np.degrees(scan.angle_increment * beams) == pytest.approx(degrees)
    assert scan.ranges[0] == nothing
    assert (scan.range_min == 0) == (scanner == "zeros")
    assert 0 < np.mean(~(ahead > 0)) < 0.4
    assert points(scan)[:, 0] == pytest.approx(3.0, abs=0.05)


def test_edges_give_mixed_pixels():
    scans = drive(stands(1.5), scan=True, scanner="wide", walls=WALL).scans
    x = np.concatenate([points(scan)[:, 0] for scan in scans])
    assert 0.2 < np.sum((x > 1.7) & (x < 2.9)) / len(scans) < 1.5


def test_a_chair_is_four_legs():
    chair = Furniture("chair", (1.2, 0.0))
    seen = np.concatenate(
        [points(s) for s in drive(FAR_OFF, scan=True, scanner="wide", furniture=[chair]).scans]
    )
    apart = np.linalg.norm(seen[:, None] - np.array(chair.posts())[:, :2], axis=2)
    assert np.mean(apart.min(axis=1) < 0.04) > 0.9
    assert set(apart.argmin(axis=1)) == {0, 1, 2, 3}


def test_a_lying_body_shows_only_where_it_reaches_the_plane():
    person = actor(2.0)
    person.fall(bearing=np.pi / 2)
    motion = person.motion()
    motion.joints[-1, :, 2] = np.minimum(motion.joints[-1, :, 2], 0.08)
    scans = drive(motion, scan=True).scans
    assert len(points(scans[0])) >= 4
    assert len(points(scans[-1])) == 0


def test_the_scanner_is_where_the_settings_say_unless_it_is_misplaced():
    config = Config(follower=Config().follower.updated({"scan_x": 0.5, "scan_yaw": np.pi / 2}))
    turned_round = troubles.MisplacedScanner(1.0, yaw=np.pi)
    run = drive(FAR_OFF, 0, simulated_robot(config), scan=True, walls=WALL, troubles=[turned_round])
    assert points(run.scans[0])[:, 1] == pytest.approx(-2.5, abs=0.05)
    assert points(run.scans[-1])[:, 1] == pytest.approx(2.5, abs=0.05)


def test_a_frozen_scan_has_fresh_stamps():
    scans = drive(
        FAR_OFF, 0.3, scan=True, walls=WALL, troubles=[troubles.FrozenScan(1.0, 1.0)]
    ).scans
    assert scans[18].t == pytest.approx(1.8)
    assert np.array_equal(scans[18].ranges, scans[9].ranges, equal_nan=True)
    assert points(scans[21])[:, 0].mean() < points(scans[18])[:, 0].mean() - 0.3


def radar_frames(config=None, **scenario):
    world = World(
        Scenario(walks((3.5, 0), (5.5, 0), after=0), radar=True, **scenario), config or Config()
    )
    radar, frames = world.radar(), []
    for t in np.arange(0.0, 2.0, 0.1):
        world.advance(t)
        frames.append(radar.frame(t, list(world.bodies()), ORIGIN))
    return frames


def count_points(frames):
    return sum(len(frame.points) for frame in frames)


def test_the_radar_sees_nobody_through_a_wall_or_behind_its_own_mount():
    backwards = Config(
        radar_bridge=Config().radar_bridge.updated({"height": 0.7, "mount_yaw": 3.1})
    )
    in_the_open = count_points(radar_frames())
    assert count_points(radar_frames(walls=WALL)) < 0.5 * in_the_open
    assert count_points(radar_frames(simulated_robot(backwards))) < 0.5 * in_the_open


def test_a_frozen_radar_numbers_its_frames_afresh():
    frames = radar_frames(troubles=[troubles.FrozenRadar(0.95)])
    assert np.array_equal(frames[-1].points, frames[9].points)
    assert not np.array_equal(frames[8].points, frames[9].points)
    assert frames[-1].number == 20
