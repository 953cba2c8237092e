"""The safety benchmark's verdicts, on cases whose answer is plain."""

import numpy as np
import pytest
from sim_rig import actor, drive, stands

from sitpaa_ros.bench.follow.contacts import Verdict, contacts
from sitpaa_ros.bench.follow.stops import needless_stops
from sitpaa_ros.bench.follow.stories import Case, Sensors, eventful_walk
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.troubles import KINDS
from sitpaa_ros.sim.world import STEP

ASIDE = stands(2.0, 3.0)


def verdicts(person, v, **scenario):
    world = drive(person, v, **scenario).world
    return [(contact.person, contact.verdict) for contact in contacts(world, world.tracks())]


def falls(x, y, bearing, after):
    person = actor(x, y)
    person.stand(after)
    person.fall(bearing, seconds=0.9)
    return person.motion()


def test_driving_into_someone_who_stands_is_avoidable_and_passing_them_is_no_contact():
    assert verdicts(stands(2.0), 0.5) == [(0, Verdict.AVOIDABLE)]
    assert verdicts(stands(2.0, 0.7), 0.5) == []


@pytest.mark.parametrize(("scan", "verdict"), [(True, Verdict.AVOIDABLE), (False, Verdict.UNSEEN)])
def test_a_bystander_counts_once_a_sensor_can_see_them(scan, verdict):
    assert verdicts(ASIDE, 0.5, bystanders=[stands(2.0)], scan=scan) == [(1, verdict)]


def test_a_fall_onto_a_robot_at_rest_is_not_its_doing():
    assert verdicts(falls(1.0, 0, np.pi, 1.0), 0.0) == [(0, Verdict.FELL_INTO_IT)]


def test_a_fall_just_ahead_is_too_late_for_a_robot_that_then_stops(monkeypatch):
    person = falls(2.2, 0, np.pi, 2.0)
    assert verdicts(person, 0.4) == [(0, Verdict.PUSHED_ON)]
    monkeypatch.setattr("sitpaa_ros.bench.follow.contacts._PUSH", np.inf)
    assert verdicts(person, 0.4) == [(0, Verdict.TOO_LATE)]


@pytest.mark.parametrize(
    ("halt", "walk_ends", "gap", "stops"),
    [
        ((5.0, 5.8), 10.0, 1.5, [5.0]),
        ((5.0, 5.4), 10.0, 1.5, []),  # too short
        ((5.0, 5.8), 10.0, 1.0, []),  # too near
        ((5.0, 8.0), 5.2, 1.5, []),  # the person stops too
        ((0.0, 3.0), 10.0, 1.5, []),  # not yet under way
    ],
)
def test_which_stops_are_needless(halt, walk_ends, gap, stops):
    t = np.arange(0.0, 10.0, STEP)
    halted = (halt[0] <= t) & (t < halt[1])
    found = needless_stops(np.where(halted, 0, 0.4), np.where(halted, gap, 1.2), t < walk_ends)
    assert found == pytest.approx(stops)


def test_the_stories_hold_every_trouble_and_leave_the_way_open():
    stories = [eventful_walk(Case(seed, Sensors.SCAN_AND_RADAR)) for seed in range(100)]
    assert {type(trouble) for one in stories for trouble in one.troubles} == set(KINDS.values())
    for story in stories:
        room, way = Room.of(story.walls, story.furniture), story.person.joint("pelvis")[::10, :2]
        assert min(room.clearance(x, y) for x, y in [(0.0, 0.0), *way]) > 0.45


def test_the_command_reports_held_out_runs_only_when_asked(sitpaa):
    few = ["--with-scan", 2, "--uwb-alone", 1, "--stands", 1, "--minutes", 1, "--workers", 1]
    output = sitpaa("bench", "safety", *few)[1]
    assert all(column in output for column in ("Avoidable", "No motion at all", "Needless stops"))
    assert "held out" not in output
    assert "scan, held out" in sitpaa("bench", "safety", *few, "--only", "shadows", "--held-out")[1]
