"""`sitpaa replay` on ranges: the output's form, causality, and files as people save them."""

import csv
import json
import re
import tracemalloc

import pytest

from sitpaa_ros.config import Config
from sitpaa_ros.replay.records import Options
from sitpaa_ros.replay.uwb import replay_csv


@pytest.fixture
def replay(sitpaa):
    def run(*arguments):
        status, output, errors = sitpaa("replay", *arguments, "--jsonl")
        assert status == 0, errors
        return [json.loads(line, parse_constant=pytest.fail) for line in output.splitlines()]

    return run


@pytest.fixture
def text(errand):
    return "".join((errand / "ranges.csv").read_text().splitlines(keepends=True)[:120])


def saved(folder, content, name="ranges.csv"):
    (folder / name).write_text(content, "utf-8", newline="")
    return folder / name


def test_each_round_gives_legs_and_a_command(replay, text, tmp_path):
    records = replay(saved(tmp_path, text))
    assert [record["kind"] for record in records] == ["legs", "command"] * 119
    assert records[-2]["state"] == "walking"
    assert records[-2]["x"] == pytest.approx(4.0, abs=0.7)
    assert (records[-1]["mode"], records[-1]["reason"]) == ("following", "at_distance")
    config = saved(tmp_path, "follower: {ros__parameters: {max_shadow: 0}}", "robot.yaml")
    assert any(record.get("v") for record in replay(saved(tmp_path, text), "--config", config))


def test_a_result_uses_no_later_input(replay, text, errand, tmp_path):
    start = replay(saved(tmp_path, text))
    assert replay(errand / "ranges.csv")[: len(start)] == start


def test_a_long_gap_starts_afresh(replay, text, tmp_path):
    later = [
        re.sub(r"^[\d.]+", lambda t: f"{float(t[0]) + 64:.1f}", row)
        for row in text.splitlines()[1:]
    ]
    records = replay(saved(tmp_path, text + "\n".join(later)))
    first, second = records[:238], records[-238:]
    assert records[238]["reason"].startswith("stale")
    assert [r.get("state", r["reason"]) for r in first] == [
        r.get("state", r["reason"]) for r in second
    ]


def test_the_papers_method_can_be_chosen(replay, errand):
    states = {r.get("state") for r in replay(errand / "ranges.csv", "--method", "paper")}
    assert {"stopped", "walking", "lingering"} <= states


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "Tuesday's run, corridor\n\n" + text,
        lambda text: text.replace("t,left_a,left_b", " T , Left A,LEFT_B (m)"),
        lambda text: text.replace("\n", "\n,,,,,,,,\n\n"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(resave, replay, text, tmp_path):
    assert replay(saved(tmp_path, resave(text), "other.txt")) == replay(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("hello\n", "not a bag"),
        ("t,left_a,left_b,right_a\n0,1,1,1\n", "no column right_b"),
        ("t,left_a,left_b,right_a,right_b\n", "no rows"),
        ("t,left_a,left_b,right_a,right_b,x,y\n0,1,1,1,1,0,0\n", "no yaw"),
        ("t,left_a,left_b,right_a,right_b\n0,1,1,1,far\n", "line 2: right_b is 'far'"),
        ("t,left_a,left_b,right_a,right_b\n#VALUE!,1,1,1,1\n", "line 2: t is '#VALUE!'"),
        ("t,left_a,left_b,right_a,right_b\n1,1,1,1,1\n0,1,1,1,1\n", "line 3: t goes back"),
        ("t,left_a,left_b,right_a,right_b\n0,1,5,1,5,1,5,1,5\n", "line 2: 9 cells"),
        ("t,left_a,left_b,right_a,right_b\n" + "0,1500,1500,1500,1500\n" * 9, "metres"),
        ("t,left_a,left_b,right_a,right_b\n" + "0,1,1,1,1\n" * 1100, "rows in a second"),
    ],
)
def test_bad_input_gets_one_line_with_the_file_and_the_cause(content, cause, sitpaa, tmp_path):
    status, _, errors = sitpaa("replay", saved(tmp_path, content), "--out", tmp_path / "out")
    assert (status, errors.count("\n")) == (2, 1)
    assert "ranges.csv" in errors
    assert cause in errors
    assert not list(tmp_path.glob("out/*"))


def test_two_logs_of_one_robot_go_together(replay, text, tmp_path):
    rows = [row for row in csv.DictReader(text.splitlines()[:30]) if all(row.values())]
    line = "DIST,2,AN0,820C,0.00,0.00,0.00,{:.2f},AN1,0C25,0.00,0.00,0.00,{:.2f}\r\n"
    logs = [
        saved(
            tmp_path,
            "".join(line.format(float(r[f"right_{x}"]), float(r[f"left_{x}"])) for r in rows),
            x,
        )
        for x in "ab"
    ]
    records = replay(*logs)
    legs = [record for record in records if record["kind"] == "legs"]
    assert [leg["left_b"] for leg in legs] == [float(row["left_b"]) for row in rows]
    assert [record["t"] for record in records] == sorted(record["t"] for record in records)
    assert legs[-1]["x"] == pytest.approx(1.35, abs=0.2)


def test_results_replace_earlier_results_but_never_a_recording(sitpaa, text, tmp_path):
    ranges = saved(tmp_path, text, "=SUM(1).csv")
    for _ in range(2):
        assert sitpaa("replay", ranges, "--out", tmp_path / "out")[0] == 0
    assert len(list(csv.DictReader((tmp_path / "out/legs.csv").open()))) == 119
    own = saved(tmp_path, text)
    assert "already exists" in sitpaa("replay", own, "--out", tmp_path)[2]
    assert own.read_text() == text


def test_a_file_name_stays_text_in_a_spreadsheet(sitpaa, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitpaa("replay", saved(tmp_path, text, "=SUM(1).csv").name, "--out", "out")
    assert next(csv.DictReader((tmp_path / "out/legs.csv").open()))["input"] == "'=SUM(1).csv"


def test_labels_score_a_run(sitpaa, errand, tmp_path):
    def walking_found(labels):
        output = sitpaa("replay", errand / "ranges.csv", "--labels", labels)[1]
        return int(re.search(r"balanced accuracy.*walking (\d+)%", output)[1])

    assert walking_found(errand / "labels.csv") > 80
    assert walking_found(saved(tmp_path, "Start_s;End_s;Label\n0;2,5;Walking\n")) == 0


def test_memory_stays_flat(tmp_path):
    def peak(rounds):
        rows = "".join(f"{i / 10},{2 + i % 7 / 100},2,2,2\n" for i in range(rounds))
        path = saved(tmp_path, "t,left_a,left_b,right_a,right_b\n" + rows)
        tracemalloc.start()
        assert sum(1 for _ in replay_csv(path, Options(Config()))) == 2 * rounds
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(3000) < peak(300) + 100_000


def test_a_clock_of_today_changes_no_command(replay, text, tmp_path):
    later = re.sub(r"(?m)^[\d.]+", lambda t: f"{float(t[0]) + 1.8e9:.1f}", text)
    first, second = (
        [record.get("v", 0) for record in replay(saved(tmp_path, one))] for one in (text, later)
    )
    assert second == pytest.approx(first, abs=0.01)
