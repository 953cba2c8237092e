"""Generated homes, Nav2 maps, and what `sitpaa simulate` says of a run."""

import numpy as np
import pytest
from PIL import Image

from sitpaa_ros.cli.main import main
from sitpaa_ros.errors import InputError
from sitpaa_ros.sim.room import Room
from sitpaa_ros.sim.scenario import generated_home, load_scenario

MAP = "image: flat.pgm\nresolution: 0.05\norigin: [-1.0, -2.0, 0.0]\nnegate: 0\nfree_thresh: 0.2\n"


@pytest.fixture
def flat(tmp_path):
    """Two rooms of 4 by 4 m, and a door of 0.9 m."""
    pixels = np.full((80, 160), 254, np.uint8)
    pixels[[0, -1]] = pixels[:, [0, -1, 80]] = 0
    pixels[20:38, 80] = 254
    Image.fromarray(pixels).save(tmp_path / "flat.pgm")
    (tmp_path / "flat.yaml").write_text(MAP)
    return tmp_path / "flat.yaml"


def least_room(scenario):
    room = Room.of(scenario.walls, scenario.furniture)
    places = scenario.person.joint("pelvis")[::5, :2]
    return room.clearance(0.0, 0.0), min(room.clearance(x, y) for x, y in places.tolist())


@pytest.mark.parametrize("style", ["flat", "care_home"])
def test_a_seed_gives_one_home_in_which_the_robot_fits_and_the_person_passes_through_nothing(style):
    homes = [generated_home(style, seed) for seed in (0, 0, *range(1, 8))]
    assert np.array_equal(homes[0].person.joints, homes[1].person.joints)
    assert len({home.walls.tobytes() for home in homes}) == 8
    for home in homes:
        at_the_start, on_the_way = least_room(home)
        assert at_the_start > 0.3
        assert on_the_way > 0.08
        assert np.ptp(home.person.joint("pelvis")[:, :2], axis=0).max() > 2


def test_a_map_becomes_straight_walls_of_its_size(flat):
    scenario = load_scenario(str(flat), seed=1)
    lengths = np.hypot(*(scenario.walls[:, 2:] - scenario.walls[:, :2]).T)
    assert len(lengths) < 60
    assert lengths.max() == pytest.approx(8.0, abs=0.15)
    assert least_room(scenario)[1] > 0.08


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (("flat.pgm", "none.pgm"), "image cannot be read"),
        (("flat.pgm", "flat.yaml"), "image cannot be read"),
        (("resolution: 0.05\n", ""), "needs resolution"),
        (("0.05", "0.5"), "may span"),
        (("0.05", "0.01"), "found no walk"),
        (("negate: 0", "occupied_thresh: 1"), "nothing in flat.pgm is occupied"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(flat, wrong, cause):
    flat.write_text(MAP.replace(*wrong))
    with pytest.raises(InputError, match=f"flat.yaml.*{cause}"):
        load_scenario(str(flat))


def test_the_robot_gets_through_a_map_with_each_seed(flat, capsys):
    assert main(["simulate", str(flat), "--seed", "2", "--seeds", "2", "--workers", "1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line[:18] for line in lines[:2]] == ["Seed 2: It arrived", "Seed 3: It arrived"]
    assert lines[2] == "2 of 2 arrived and touched nothing."


def test_the_furnished_house_loads(data):
    scenario = load_scenario(str(data("maps") / "aws_small_house.yaml"))
    assert least_room(scenario)[0] > 0.3


@pytest.mark.parametrize(
    ("obstacle", "named"),
    [
        ("walls: [[1, -0.1, 1, 0.1]]", "a wall"),
        ("furniture: [{kind: post, at: [1, 0]}]", "furniture"),
    ],
)
def test_a_run_into_something_is_reported(tmp_path, capsys, obstacle, named):
    person = "person: {start: [2, 0, 0], does: [stand: 2, walk: [6, 0], stand: 3]}"
    (tmp_path / "blind.yaml").write_text(f"errors: none\n{obstacle}\n{person}\n")
    assert main(["simulate", str(tmp_path / "blind.yaml")]) == 0
    said = capsys.readouterr().out
    assert "It did not arrive" in said
    assert f"It touched {named} at" in said
