import json
import math
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer

from sitpaa_ros.messages import seconds
from sitpaa_ros.recordings.bag import open_bag
from sitpaa_ros.recordings.bag_topics import typestore
from sitpaa_ros.recordings.bag_writer import BagWriter

SAMPLES = Path(__file__).parents[1] / "samples"


def copied(
    source, target, plugin=StoragePlugin.SQLITE3, rename=lambda t: [t], shift=0, packed=None
):
    writer = Writer(target, version=9, storage_plugin=plugin)
    if packed:
        writer.set_compression(packed, CompressionFormat.ZSTD)
    with Reader(source) as reader, writer:
        copies = {
            one.id: [
                writer.add_connection(t, one.msgtype, typestore=typestore())
                for t in rename(one.topic)
            ]
            for one in reader.connections
        }
        for one, nanoseconds, data in reader.messages():
            for copy in copies[one.id]:
                writer.write(copy, nanoseconds + shift, data)
    return target


@pytest.fixture
def whole(sitpaa, errand):
    status, output, _ = sitpaa("replay", errand / "bag", "--jsonl")
    assert status == 0
    return output


def test_a_simulated_bag_gives_the_states_of_its_csv(sitpaa, errand, tmp_path):
    def states(output):
        return [
            record["state"] for record in map(json.loads, output.splitlines()) if "state" in record
        ]

    without_scans = copied(errand / "bag", tmp_path / "bag", rename=lambda t: [t] * (t != "/scan"))
    whole = sitpaa("replay", without_scans, "--jsonl")[1]
    from_csv = states(sitpaa("replay", errand / "ranges.csv", "--jsonl")[1])
    assert sum(a != b for a, b in zip(states(whole), from_csv, strict=True)) <= 3  # it rounds


@pytest.mark.parametrize(
    "how",
    [
        {"plugin": StoragePlugin.MCAP},
        {"plugin": StoragePlugin.MCAP, "packed": CompressionMode.STORAGE},
        {"rename": lambda topic: ["/robot7" + topic]},
        {"rename": lambda topic: [topic.replace("/odom", "/diff_drive_controller/odom")]},
        {"shift": 1_800_000_000 * 10**9},
    ],
)
def test_storage_namespace_and_recording_clock_change_nothing(how, sitpaa, errand, whole, tmp_path):
    bag = copied(errand / "bag", tmp_path / "copy", **how)
    (file,) = set(bag.iterdir()) - {bag / "metadata.yaml"}
    assert sitpaa("replay", bag, "--jsonl")[1] == sitpaa("replay", file, "--jsonl")[1] == whole


@pytest.mark.parametrize("keep_metadata", [False, True])
@pytest.mark.parametrize(
    "how", [{}, {"plugin": StoragePlugin.MCAP}, {"plugin": StoragePlugin.MCAP, "packed": True}]
)
def test_a_bag_cut_short_gives_what_it_holds(how, keep_metadata, sitpaa, errand, whole, tmp_path):
    bag = copied(errand / "bag", tmp_path / "copy", **how)
    (file,) = set(bag.iterdir()) - {bag / "metadata.yaml"}
    cut = file.read_bytes()[: file.stat().st_size * 6 // 10]
    file.write_bytes(cut)
    if not keep_metadata:
        (bag / "metadata.yaml").unlink()
    status, output, errors = sitpaa("replay", bag, "--jsonl")
    assert status == 0, errors
    assert whole.startswith(output)
    assert len(output) > 0.5 * len(whole)
    assert "it ends at" in errors
    assert file.read_bytes() == cut


def test_a_writer_that_is_killed_leaves_all_that_it_saved(sitpaa, tmp_path):
    script = f"""
import os, pathlib
from sitpaa_ros.legs.ranges import Ranges
from sitpaa_ros.recordings.bag_writer import BagWriter
from sitpaa_ros.sim.bag import BagTap
bag = BagWriter(pathlib.Path({str(tmp_path / "bag")!r}))
for i in range(60):
    BagTap(bag).ranges(Ranges.of(i / 10, [2, 2, 2, 2]))
    if i == 49:
        bag.save()
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60, stdin=subprocess.DEVNULL)
    output = sitpaa("replay", tmp_path / "bag")[1]
    assert "50 legs" in output
    assert "ends at 4.900 s" in output


def test_many_bags_in_parallel_give_the_same_in_order(sitpaa, errand, whole):
    assert sitpaa("replay", *[errand / "bag"] * 3, "--jsonl", "--workers", 2)[1] == whole * 3


def test_two_robots_in_one_bag_are_refused(sitpaa, errand, tmp_path):
    bag = copied(errand / "bag", tmp_path / "copy", rename=lambda t: ["/r1" + t, "/r2" + t])
    assert "several robots, /r1/, /r2/" in sitpaa("replay", bag)[2]


def test_a_folder_that_is_no_bag_is_refused(sitpaa, tmp_path):
    assert "not a bag" in sitpaa("replay", tmp_path)[2]


def test_a_newer_format_is_refused(sitpaa, tmp_path):
    bag = Path(shutil.copytree(SAMPLES / "bag_v1", tmp_path / "bag"))
    metadata = (bag / "metadata.yaml").read_text()
    (bag / "metadata.yaml").write_text(metadata.replace("sitpaa_format: '1'", "sitpaa_format: '2'"))
    assert "newer" in sitpaa("replay", bag)[2]


def test_format_1_opens_whole(sitpaa):
    """Never replace these samples: add new ones for a new format."""
    status, output, _ = sitpaa(
        "replay", SAMPLES / "bag_v1", "--config", SAMPLES / "settings_v1.yaml"
    )
    assert status == 0
    assert "damaged" not in output
    for kind in "legs", "command", "radar", "posture", "echo":
        assert f" {kind}" in output.splitlines()[1]


def test_a_status_of_the_first_release_keeps_its_fields_and_has_no_gap():
    with open_bag(SAMPLES / "bag_v1", print) as bag:
        statuses = [message for _, _, message in bag.messages(["follower/status"])]
    assert statuses
    assert all(one.reason and math.isnan(one.gap) for one in statuses)
    assert all(0 <= seconds(one.header.stamp) - seconds(one.legs_stamp) < 1 for one in statuses)


def test_a_model_of_format_1_still_runs(sitpaa, tmp_path):
    config = tmp_path / "robot.yaml"
    model = {"posture_model": str(SAMPLES / "radar_model_v1.onnx")}
    config.write_text(json.dumps({"radar_posture": {"ros__parameters": model}}))
    status, output, _ = sitpaa("replay", SAMPLES / "bag_v1", "--config", config, "--jsonl")
    assert status == 0
    assert re.search(r'"source": "radar".*"posture": "(standing|sitting)"', output)


def test_26_replay_gives_the_reviewed_decisions(sitpaa):
    """After a deliberate change, review the difference and replace decisions.txt."""
    output = sitpaa("replay", SAMPLES / "errand.csv", "--jsonl")[1]
    commands = [record for record in map(json.loads, output.splitlines()) if "v" in record]
    changes = [
        b for a, b in zip([{}, *commands], commands, strict=False) if a.get("mode") != b["mode"]
    ]
    decisions = [f"{change['t']:.1f} {change['mode']}" for change in changes]
    assert decisions == (SAMPLES / "decisions.txt").read_text().splitlines()


def test_a_full_disk_ends_a_bag_whole_and_another_begins(tmp_path):
    script = f"""
import pathlib, resource
from sitpaa_ros.recordings.bag_series import BagSeries
bags = BagSeries(pathlib.Path({str(tmp_path / "bag")!r}), print)
bags.write("/emergency_stop", "std_msgs/msg/Bool", 0, b"latched", latched=True)
for t, limit in enumerate([-1, 0, 0, 0, -1, -1], start=1):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, -1))
    bags.write("/joy", "sensor_msgs/msg/Joy", t, b"%d" % t)
    bags.save(t)
bags.close()
"""
    subprocess.run([sys.executable, "-B", "-c", script], check=True, stdout=subprocess.DEVNULL)
    found = {}
    for bag in sorted(tmp_path.iterdir()):
        with Reader(next(bag.glob("*.db3"))) as reader:
            found[bag.name] = [bytes(data) for _, _, data in reader.messages()]
    assert found == {"bag": [b"latched", b"1"], "bag_2": [b"latched", b"6"]}


def test_compressed_messages_without_their_metadata_are_refused(sitpaa, errand, tmp_path):
    bag = copied(errand / "bag", tmp_path / "bag", packed=CompressionMode.MESSAGE)
    assert sitpaa("replay", bag)[0] == 0
    (bag / "metadata.yaml").unlink()
    status, _, error = sitpaa("replay", bag)
    assert (status, "a compressed bag needs metadata.yaml" in error) == (2, True)


def test_26_a_fall_that_was_latched_before_the_bag_began_holds(sitpaa, errand, tmp_path):
    kind, store = "std_msgs/msg/Bool", typestore()
    with Reader(errand / "bag") as reader, closing(BagWriter(tmp_path / "bag")) as bag:
        bag.write("/fall_alarm", kind, 0, bytes(store.serialize_cdr(store.types[kind](True), kind)))
        for one, nanoseconds, data in reader.messages():
            bag.write(one.topic, one.msgtype, nanoseconds, data)
    records = map(json.loads, sitpaa("replay", tmp_path / "bag", "--jsonl")[1].splitlines())
    assert {record["reason"] for record in records if record["kind"] == "command"} == {"fall"}
