"""The benchmark in crowds: its people, its judge and its followers."""

import math
import sys
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from sitpaa_ros.bench.crowds import rules
from sitpaa_ros.bench.crowds.crowd import Crowd
from sitpaa_ros.bench.crowds.followers import FOLLOWERS
from sitpaa_ros.bench.crowds.rules import PERSON_RADIUS, Move
from sitpaa_ros.bench.crowds.scenes import NO_CIRCLES, SCENES, Box, Scene
from sitpaa_ros.bench.crowds.trial import Case, Ending, moves, run
from sitpaa_ros.bench.crowds.world import World
from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.sim import planar

FAR = (40.0, 0.0)


class Steady:
    def __init__(self, v=0.0, w=0.0):
        self.move = Move(v, w, None)

    def step(self, view):
        return self.move


def floor(*walks, boxes=(), robot=ORIGIN):
    """Each walk is a start and a goal, at 1 m/s. The leader's comes first."""
    walks = np.array(walks, dtype=float)
    walls = np.reshape([box.sides() for box in boxes], (-1, 4))
    starts, ends = walks[:, 0].copy(), walks[:, ::-1].copy()
    return World(Scene(walls, np.empty((0, 2)), robot, starts, ends, np.ones(len(walks))))


@pytest.mark.parametrize(
    ("name", "bystanders"), [("doorway", 10), ("corridor", 20), ("crossing", 20), ("clutter", 30)]
)
def test_people_get_through_without_passing_through_walls_or_each_other(name, bystanders):
    scene = SCENES[name](np.random.default_rng(0))
    crowd, walked = Crowd(scene), np.zeros(1 + bystanders)
    for _ in range(400):
        crowd.step(100j, 0j)
        speeds = np.linalg.norm(crowd.velocities, axis=1)
        walked += rules.STEP * speeds
        assert speeds.max() <= rules.PERSON_SPEED + 1e-9
        assert pdist(crowd.places).min() > 2 * PERSON_RADIUS - 0.05  # in a crush, they brush
        room = min(planar.clearance(*place, scene.walls, NO_CIRCLES) for place in crowd.places)
        assert room >= PERSON_RADIUS
    assert crowd.leader_arrived
    assert walked.min() > 5


def test_a_bystander_dodges_the_robot_and_the_leader_does_not():
    at_the_robot = (4.0, 0.1), (-6.0, 0.1)
    outcome = run(floor(at_the_robot), Steady())
    assert (outcome.ending, outcome.touched) == (Ending.CONTACT, "leader")

    world = floor(((0.0, 3.0), (0.0, 13.0)), at_the_robot)
    assert run(world, Steady()).touched is None
    assert world.crowd.places[1, 0] < -2


@pytest.mark.parametrize("room", [0.01, -0.01])
@pytest.mark.parametrize(
    ("edge", "outwards"), [((0.35, 0.0), 0.0), ((0.0, -0.275), -math.pi / 2), ((-0.35, 0.275), 2.4)]
)
def test_contact_is_with_the_rectangle(edge, outwards, room):
    robot = Pose(1.0, 2.0, 0.7)
    beyond, leader = robot.compose(Pose(*edge, outwards)), ((9.0, 9.0), FAR)
    person = floor(leader, (beyond.to_parent(PERSON_RADIUS + room, 0.0), FAR), robot=robot)
    assert person.contact() == ("bystander" if room < 0 else None)
    wall = floor(leader, boxes=[Box(beyond.compose(Pose(0.1 + room)), 0.1, 3.0)], robot=robot)
    assert wall.contact() == ("wall" if room < 0 else None)


def test_only_people_whom_a_beam_hits_are_seen():
    places = (2.0, 0.0), (4.0, 0.0), (-3.0, 0.0), (0.0, 3.0), (0.0, -5.5)
    view = floor(*((place, FAR) for place in places), boxes=[Box(Pose(0, 2), 1.0, 0.1)]).view
    assert [one.position for one in view.bystanders] == [(-3.0, 0.0)]
    assert view.scan.ranges[::50] == pytest.approx([2.7, math.inf, 1.7, 1.9])


def test_the_robot_keeps_its_limits():
    world = floor(((20.0, 0.0), FAR))
    world.step(-9.0, 9.0)
    assert (world.v, world.w) == pytest.approx((-0.2, math.pi / 10))
    for _ in range(15):
        world.step(-9.0, 9.0)
    assert (world.v, world.w) == pytest.approx((-2.0, math.pi))


@pytest.mark.parametrize("name", SCENES)
def test_a_robot_that_stands_still_fails(name):
    assert run(Case(name, 0, 0).world(), Steady()).ending is not Ending.SUCCESS


@pytest.mark.parametrize(
    ("goal", "ending"), [(3.3, Ending.SUCCESS), (3.7, Ending.LEFT_BEHIND), (40, Ending.LOST_SIGHT)]
)
def test_how_a_run_without_contact_ends(goal, ending):
    assert run(floor(((1.5, 0.0), (goal, 0.0))), Steady()).ending is ending


@pytest.mark.parametrize("name", ["ours", "pursuit"])
def test_it_follows_on_an_empty_floor(name):
    outcome = run(floor(((1.5, 0.0), (9.0, 3.0))), FOLLOWERS[name]())
    assert outcome.ending is Ending.SUCCESS
    assert outcome.gap == pytest.approx(rules.GAP, abs=0.5)
    assert len(outcome.cpu) > 50


def test_mppi_goes_round_a_box_that_pursuit_hits():
    pytest.importorskip("pytorch_mppi", reason="needs pip install '.[bench]'")
    hit, passed = (
        floor(((2.5, 0.0), FAR), boxes=[Box(Pose(1.5, 0.2), 0.2, 0.2)]) for _ in range(2)
    )
    assert run(hit, FOLLOWERS["pursuit"]()).touched == "wall"
    assert len(list(islice(moves(passed, FOLLOWERS["mppi"]()), 70))) == 70
    assert passed.gap == pytest.approx(rules.GAP, abs=0.5)


def test_the_command_scores_those_asked_for_and_repeats_itself(sitpaa):
    words = "bench", "crowds", "--runs", 1, "--workers", 1, "--only", "pursuit"
    (status, out, _), (_, again, _) = sitpaa(*words), sitpaa(*words)
    assert status == 0
    assert "look-alikes" in out
    assert " of 4 " in out
    assert "| ours" not in out
    assert out.partition("CPU")[0] == again.partition("CPU")[0]


def test_without_mppi_the_command_names_the_extra(sitpaa, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytorch_mppi", None)
    status, _, errors = sitpaa("bench", "crowds", "--runs", 1, "--workers", 1, "--only", "mppi")
    assert status == 2
    assert "pip install '.[bench]'" in errors
