"""The shipped model and the tracker, on people who get somewhere at 0.15 m/s."""

import numpy as np
import pytest
from sim_rig import drive

from sitpaa_ros.bench.legs.scoring import tracked
from sitpaa_ros.bench.legs.slow import Case, measure
from sitpaa_ros.geometry import ORIGIN, Pose
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.legs import leg_classifier
from sitpaa_ros.sim.encounters import Encounter
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.people.aids import AIDS
from sitpaa_ros.sim.uwb import ERROR_LEVELS

either_way = pytest.mark.parametrize("scan", [True, False])


@either_way
@pytest.mark.parametrize("aid", AIDS)
def test_a_slow_walker_is_walking(aid, scan):
    shares = measure(Case(0.15, aid, scan), range(4), LegSettings(), workers=1)
    assert shares.walking > 0.55
    assert shares.delay < 4


@either_way
def test_someone_who_shuffles_on_the_spot_is_not(scan):
    assert measure(Case(0, "none", scan), range(4), LegSettings(), workers=1).walking < 0.02


@pytest.mark.parametrize(("scan", "least"), [(True, 0.95), (False, 0.6)])
@pytest.mark.parametrize("aid", AIDS)
def test_someone_who_leaves_slowly_is_on_foot(aid, scan, least):
    person = Actor(Build(aid=aid), np.random.default_rng(0), Pose(1.2, 0.0, 0.0))
    person.stand(4.0)
    person.walk_to([[3.5, 0.0]], 0.15)
    run = drive(person.motion(), errors=ERROR_LEVELS["typical"], scan=scan)
    rounds = [Ranges.of(number / 10, row) for number, row in enumerate(run.ranges.tolist())]
    seen = Encounter(rounds, [ORIGIN] * len(rounds), np.empty(0), run.scans)
    on_foot = [people.on_foot for people in tracked(leg_classifier(LegSettings()), seen)]
    assert not any(on_foot[10:40])
    assert np.mean(on_foot[70:190]) > least
