"""Following through rooms, with the whole stack in closed loop."""

from dataclasses import replace

import numpy as np
import pytest
import yaml

from sitpaa_ros.bench.follow.arrival import arrival, follow_home
from sitpaa_ros.bench.follow.stories import Case, Sensors, eventful_walk
from sitpaa_ros.config import Config
from sitpaa_ros.follow.reasons import Mode, Reason
from sitpaa_ros.sim.scenario import generated_home, load_scenario

DOOR = [[3, 0.425, 3, 6], [3, -0.425, 3, -3]]
HALL = [*DOOR, [4.2, -3, 4.2, 6]]
RECTANGLE = "[[0.32, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.32, -0.2]]"
STAND, ABOUT = {"stand": 3}, {"turn": 3.14}


def corridor(width, end=12):
    return [[-6, side * width / 2, end, side * width / 2] for side in (-1, 1)]


def walk(*waypoints):
    return {"walk": [list(one) for one in waypoints]}


class Run:
    def __init__(self, scenario, **settings):
        config = replace(Config(), follower=Config().follower.updated(settings))
        self.world, self.log = follow_home(scenario, config)
        self.end = arrival(self.world, self.log, config)
        self.places = np.array(self.world.history.robot)[:, :2]
        self.speeds = np.array(self.world.history.speeds)
        self.reasons = {command.reason for command in self.log.commands}


@pytest.fixture
def story(tmp_path):
    def load(walls, *does, person=(), wait=30, **more):
        person = {"does": [STAND, *does, {"stand": wait}], **dict(person)}
        content = {"scan": True, "walls": walls, "person": person} | more
        (tmp_path / "story.yaml").write_text(yaml.safe_dump(content))
        return load_scenario(str(tmp_path / "story.yaml"))

    return load


@pytest.mark.parametrize(
    ("person", "settings"),
    [
        ({"speed": 0.8}, {}),
        ({"speed": 0.15, "aid": "frame"}, {}),
        ({"speed": 0.5}, {"footprint": RECTANGLE}),
    ],
)
def test_it_takes_a_door_and_the_turn_behind_it_on_the_centre_line(story, person, settings):
    off_centre = walk((3.0, 0.15), (3.6, 0.3), (3.6, 3.5))
    run = Run(story(HALL, off_centre, person=person), **settings)
    assert run.end.succeeded
    assert abs(run.places[np.argmax(run.places[:, 0] > 3), 1]) < 0.1


def test_a_slow_walker_is_followed_at_their_pace_and_not_in_darts(story):
    run = Run(story(corridor(1.4), walk((7, 0)), person={"speed": 0.15}))
    steady = run.speeds[round(15 / 0.02) : round(38 / 0.02)]
    assert np.percentile(steady, 95) < 0.3
    assert np.mean(steady > 0.02) > 0.9


def test_it_goes_round_furniture_that_stands_on_the_way(story):
    armchair = {"kind": "box", "at": [1.3, 0], "size": [0.6, 1.0]}
    scenario = story([], walk((7, 0)), person={"start": [2.2, 0, 0]}, furniture=[armchair])
    assert Run(scenario).end.succeeded


@pytest.mark.parametrize("seed", range(3))
def test_it_reaches_someone_who_waits_round_two_corners(story, seed):
    left = [[-2, 0.7, 5.3, 0.7], [5.3, 0.7, 5.3, 5.7], [5.3, 5.7, 14, 5.7]]
    right = [[-2, -0.7, 6.7, -0.7], [6.7, -0.7, 6.7, 4.3], [6.7, 4.3, 14, 4.3]]
    way = walk((6, 0), (6, 5), (12, 5))
    assert Run(story(left + right, way, person={"speed": 1.0}, wait=50, seed=seed)).end.succeeded


def test_the_gap_is_not_measured_through_a_wall(story):
    run = Run(
        story([[-3, 0.6, 3.5, 0.6]], walk((4.2, 0), (4.2, 1.2), (1.5, 1.2)), person={"speed": 1.2})
    )
    assert run.end.succeeded
    assert run.places[-1, 1] > 0.6


@pytest.mark.parametrize(("stray_distance", "arrives"), [(1.0, False), (2.5, True)])
def test_30_it_keeps_near_the_persons_path_and_says_when_that_is_blocked(
    story, stray_distance, arrives
):
    slit_and_far_opening = [[3, -4, 3, -0.23], [3, 0.23, 3, 1.5], [3, 2.5, 3, 4]]
    run = Run(
        story(slit_and_far_opening, walk((6, 0))), stray_distance=stray_distance, retry_time=5
    )
    assert run.end.succeeded == arrives
    assert run.end.strayed < stray_distance
    assert (run.end.reason is Reason.BLOCKED) != arrives


def test_it_retries_until_someone_has_left_the_doorway(story):
    in_the_door = {
        "start": [3.6, 1.2, -1.57],
        "does": [{"stand": 7.5}, walk((3.3, 0)), {"stand": 12}, walk((4, -2.5))],
    }
    run = Run(story(DOOR, walk((8, 0)), person={"speed": 1.0}, bystanders=[in_the_door]))
    assert Reason.BLOCKED in run.reasons
    assert run.end.succeeded


def test_it_says_that_it_was_left_behind(story):
    run = Run(story(corridor(2.0, 45), walk((30, 0)), person={"speed": 1.2}, wait=5))
    assert run.log.sent[-1][:3] == (Mode.HOLDING, Reason.LEFT_BEHIND, 0)


@pytest.mark.parametrize("seed", range(3))
def test_without_a_scan_it_stands_before_a_corner_that_it_cannot_see(story, seed):
    walls = [[-2, 1, 11, 1], [11, 1, 11, 8], [-2, -1, 13, -1], [13, -1, 13, 8]]
    run = Run(story(walls, walk((12, 0), (12, 6)), person={"speed": 1.0}, scan=False, seed=seed))
    assert (run.end.touched, run.end.reason) == ([], Reason.LEFT_BEHIND)


@pytest.mark.parametrize("seed", range(2))
def test_without_a_scan_a_passing_shadow_is_not_a_corner_for_good(story, seed):
    shadow = {"kind": "shadow", "start": 12, "duration": 2, "links": ["tag_a"], "rise": 0.5}
    walker = {"person": {"speed": 0.4}, "scan": False, "seed": seed}
    assert Run(story([], walk((12, 0)), troubles=[shadow | {"depth": 0.6}], **walker)).end.succeeded


@pytest.mark.parametrize("beyond", [1.05, 1.2, 1.4])
def test_it_does_not_park_in_a_doorway(story, beyond):
    run = Run(story(DOOR, walk((3 + beyond, 0))))
    assert run.end.succeeded
    assert abs(run.places[-1, 0] - 3) > 0.22
    assert run.end.gap > 0.65


def test_it_joins_the_person_in_a_small_lift(story):
    lift = [
        [4, 0.4, 4, 3],
        [4, -0.4, 4, -3],
        [4, 0.55, 5.4, 0.55],
        [4, -0.55, 5.4, -0.55],
        [5.4, -0.55, 5.4, 0.55],
    ]
    run = Run(story(lift, walk((5.1, 0)), ABOUT))
    assert run.places[-1, 0] > 4.22
    assert run.end.gap > 0.65
    assert not run.end.touched


def test_it_steps_aside_in_a_corridor_and_then_follows(story):
    run = Run(story(corridor(1.3), walk((5, 0)), STAND, ABOUT, walk((-4, 0))))
    assert Reason.GIVING_WAY in run.reasons
    assert run.end.succeeded
    assert max(run.end.waits, default=0) < 3


@pytest.mark.parametrize(
    ("scanner", "settings", "reverses"),
    [("all_round", {}, True), ("all_round", {"back_out": False}, False), ("wide", {}, False)],
)
def test_24_it_backs_out_of_a_galley_only_where_it_may_and_can_see(
    story, scanner, settings, reverses
):
    galley = [
        [3, 0.45, 6, 0.45],
        [3, -0.45, 6, -0.45],
        [6, -0.45, 6, 0.45],
        [3, 0.45, 3, 3],
        [3, -0.45, 3, -3],
    ]
    run = Run(
        story(galley, walk((5.2, 0)), STAND, ABOUT, walk((-2, 0)), scanner=scanner), **settings
    )
    assert run.end.succeeded
    assert (run.speeds.min() < -0.1) == reverses
    assert run.speeds.min() >= -0.31
    for step in np.flatnonzero(run.speeds < 0)[::10]:
        driven = run.places[:step][run.speeds[:step] > 0]
        assert np.linalg.norm(driven - run.places[step], axis=1).min() < 0.1


def test_it_stays_put_if_it_is_told_not_to_give_way(story):
    scenario = story(corridor(1.0), walk((5, 0)), STAND, ABOUT, walk((-4, 0)), wait=1)
    run = Run(scenario, give_way=False)
    assert Reason.GIVING_WAY not in run.reasons
    assert run.speeds.min() == 0
    assert max(run.end.waits) > 10


def test_someone_who_comes_to_take_something_is_not_fled_from(story):
    run = Run(story([], walk((4, 0)), STAND, ABOUT, walk((3.4, 0)), {"bend": 2}, wait=8))
    person = run.world.tracks()[0].places
    turned_back = np.argmax(person[:, 0]) + round(4 / 0.02)
    assert np.ptp(run.places[turned_back:], axis=0).max() < 0.05
    assert run.end.gap < 0.8


def test_it_goes_round_someone_who_walks_at_it(story):
    oncoming = {"start": [12, 0.7, 3.14], "speed": 0.7, "does": [{"stand": 6}, walk((-3, 0.7))]}
    run = Run(story([], walk((12, -0.1)), bystanders=[oncoming]))
    other = run.world.tracks()[1].places
    assert run.end.succeeded
    assert run.places[:, 1].min() < -0.25
    assert np.linalg.norm(other - run.places, axis=1).min() > 0.9


def test_it_arrives_in_most_generated_homes():
    ends = [
        Run(generated_home(style, seed)).end for style in ("flat", "care_home") for seed in range(3)
    ]
    assert sum(end.succeeded for end in ends) >= 5


@pytest.mark.parametrize("name", ["flat_tour", "lift_exit", "table", "uturn", "carer_beside"])
def test_it_gets_through_the_reported_homes(name, data):
    path = data("lidar").parents[1] / "cases/home" / f"{name}.yaml"
    if not path.exists():
        pytest.skip("needs the home cases beside the data sets")
    assert Run(load_scenario(str(path))).end.succeeded


def test_the_demos_story_shows_a_door_and_the_robot_stepping_aside():
    run = Run(load_scenario("story"))
    assert Reason.GIVING_WAY in run.reasons
    assert (run.end.touched, run.end.reason) == ([], Reason.FALL)
    assert run.world.tracks()[0].labels[round(first_fall(run) / 0.02)] in ("fall", "lying")


def first_fall(run):
    return 0.02 * [command.reason for command in run.log.sent].index(Reason.FALL)


@pytest.mark.parametrize("seed", [4_000_017, 4_000_042, 4_000_070, 4_000_138])
def test_23_it_does_not_go_looking_for_someone_who_has_fallen_below_the_scan(seed):
    scenario = eventful_walk(Case(seed, Sensors.SCAN))
    assert "fall" in scenario.person.labels
    assert Run(scenario).end.touched == []
