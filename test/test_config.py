from pathlib import Path

import pytest

from sitpaa_ros.cli.settings import reference
from sitpaa_ros.config import Config, load_config, save_config
from sitpaa_ros.errors import InputError
from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.sim.scenario import load_scenario

ROOT = Path(__file__).parents[1]
SLOW = "{ros__parameters: {max_speed: 0.2}}"


@pytest.fixture
def load(tmp_path):
    def run(text, namespace=None, loader=load_config):
        (tmp_path / "robot.yaml").write_text(text, "utf-8")
        return loader(tmp_path / "robot.yaml", namespace)

    return run


def test_the_shipped_file_holds_the_defaults():
    assert load_config(ROOT / "config/sitpaa.yaml") == Config()


def test_the_reference_pages_match_the_code():
    assert (ROOT / "docs/settings.md").read_text() == reference(Config())
    following = (ROOT / "docs/following.md").read_text()
    assert [reason.code for reason in Reason if f"`{reason.code}`" not in following] == []


@pytest.mark.parametrize(
    ("text", "namespace"),
    [
        (f"follower: {SLOW}", ""),
        (f"\ufeff/**/follower: {SLOW}\r\n", "a/b"),
        (f"/**: {SLOW}", "a"),
        (f"/**: {{follower: {SLOW}}}", "a"),
        (f"/r1/follower: {SLOW}\n/r2/follower: {SLOW.replace('2', '9')}", "r1"),
        (f"/r1/follower: {SLOW}", None),
    ],
)
def test_every_form_that_ros_takes(load, text, namespace):
    assert load(text, namespace).follower.max_speed == 0.2


@pytest.mark.parametrize(
    ("text", "namespace", "cause"),
    [
        ("follower: {ros__parameters: {max_sped: 0.2}}", None, "did you mean max_speed"),
        (f"folower: {SLOW}", None, "did you mean follower"),
        ("follower: {max_speed: 0.2}", None, "ros__parameters"),
        ("follower:\n ros__parameters:\n  max_speed: 0,2", None, "a number such as"),
        ("follower:\n ros__parameters:\n  max_speed: 1\n  max_speed: 2", None, "line 4.*twice"),
        ("uwb_ranging: {ros__parameters: {left_id: 0123, right_id: AB}}", None, "in quotes"),
        (f"follower: {SLOW}", "robot", r"write /\*\*/follower"),
        (f"/r1/follower: {SLOW}\n/r2/follower: {SLOW}", None, "several robots"),
        ("a: &a [*a]\nb: &b {c: *b}", None, "aliases expand"),
        ("a: {b: {c: {d: {e: {f: {g: 1}}}}}}", None, "ros__parameters"),
    ],
)
def test_a_mistake_is_named(load, text, namespace, cause):
    with pytest.raises(InputError, match=f"robot.yaml.*{cause}"):
        load(text, namespace)


def test_saved_settings_read_back_the_same(load, tmp_path):
    ids = 'left_id: "1E05", right_id: "0012", port_a: "/dev/ü #1", offset_left_a: 0.00001'
    config = load(f"/**: {{ros__parameters: {{{ids}, takeover_axes: [2, 3], max_speed: 1}}}}")
    save_config(config, tmp_path / "saved.yaml")
    assert load_config(tmp_path / "saved.yaml") == config


def test_format_1_of_a_calibration_opens_whole():
    uwb = load_config(ROOT / "test/samples/settings_v1.yaml").uwb_ranging
    assert (uwb.left_id, uwb.offsets) == ("0C25", (0.1, 0.2, 0.3, 0.05))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("person: {does: [{wlak: [1, 2]}]}", "step 1.*did you mean walk"),
        ("person: {does: [{stand: 1.0e+9}]}", "step 1.*from 0 to 7200"),
        ("person: {does: [{walk: [1.3, 0]}]}", "must lead somewhere"),
        ("person: {does: [{stand: 1}]}\nwalls: [[1, 2]]", "lists of 4"),
        ("scan: true", "person"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text, loader=lambda path, _: load_scenario(str(path)))


def test_aliases_cannot_blow_a_file_up(load):
    levels = [f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    value = f"[&a0 [1], {', '.join(levels)}]"
    with pytest.raises(InputError, match="aliases expand"):
        load(f"follower: {{ros__parameters: {{max_speed: {value}}}}}")
