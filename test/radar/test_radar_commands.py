"""Replay, calibration and training, as a user runs them."""

import io
import json
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitpaa_ros.config import Config, load_config
from sitpaa_ros.devices.radar.encoder import encode
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Pose
from sitpaa_ros.radar.paper import CLASSIFIERS, NETWORKS
from sitpaa_ros.radar.settings import RadarBridgeSettings, RadarPostureSettings
from sitpaa_ros.recordings.point_clouds import read_npz, write_npz
from sitpaa_ros.replay import radar
from sitpaa_ros.replay.records import Options
from sitpaa_ros.sim.people import Actor, Build
from sitpaa_ros.sim.radar.mounts import WALL
from sitpaa_ros.sim.radar.scenes import filmed

ARRAYS = {"points": np.ones((3, 5)), "frame": np.array([0, 0, 1]), "t": np.array([0.0, 0.1])}


def replayed(path, **posture):
    config = Config(radar_bridge=WALL, radar_posture=RadarPostureSettings(**posture))
    return list(radar.replay(path, Options(config)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A walk, a rest and a fall before the wall radar: as bytes, as clouds, and labelled."""
    folder, rng = tmp_path_factory.mktemp("radar"), np.random.default_rng(0)
    actor, labels = Actor(Build(), rng, Pose(1.5, 0.0, 0.0)), ["start_s,end_s,label"]
    for label, act in [
        ("standing", lambda: [actor.walk_to([(x, 0.0)]) for x in (4.5, 1.5, 4.5, 1.5, 3.0)]),
        ("sitting", lambda: (actor.sit_down(0.45), actor.stay_seated(4, 0.02))),
        ("standing", lambda: (actor.stand_up(), actor.linger(4))),
        ("fall", lambda: actor.fall(2.4, 1.2)),
        ("lying", lambda: actor.lie(7)),
    ]:
        start = actor.elapsed
        act()
        labels.append(f"{start},{actor.elapsed},{label}")
    frames = [(shot.t, shot.frame) for shot in filmed(actor.motion(), WALL, rng)]
    (folder / "fall.bin").write_bytes(b"".join(encode(frame) for _, frame in frames))
    (folder / "fall.csv").write_text("\n".join(labels))
    write_npz(folder / "fall.npz", frames)
    write_npz(folder / "walk.npz", frames[:180])
    mount = f"{{height: {WALL.height}, tilt: {WALL.tilt}, frame_period: {WALL.frame_period}}}"
    (folder / "wall.yaml").write_text(f"radar_bridge: {{ros__parameters: {mount}}}")
    return folder


@pytest.mark.parametrize("method", ["streaming", "paper"])
@pytest.mark.parametrize("name", ["fall.bin", "fall.npz"])
def test_replay_finds_each_posture_and_the_fall(folder, name, method):
    assert radar.recognises(folder / name, (folder / name).read_bytes()[:512])
    records = json.loads(json.dumps(replayed(folder / name, method=method), allow_nan=False))
    postures = [record for record in records if record["kind"] == "posture"]
    assert {"standing", "sitting", "lying"} <= {record["posture"] for record in postures}
    assert [record["fall"] for record in (postures[100], postures[-1])] == [False, True]


def test_a_result_uses_no_later_input(folder):
    early = replayed(folder / "walk.npz")
    assert early == replayed(folder / "fall.npz")[: len(early)]


def test_a_capture_of_another_firmware_is_refused_by_name(data):
    with pytest.raises(InputError, match=r"foreign_6432.bin: .*0xA6432"):
        replayed(data("radar-captures") / "foreign_6432.bin")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"t": None}, "no array of numbers named 't'"),
        ({"points": np.ones((3, 2))}, r"shape \(3, 2\)"),
        ({"frame": np.array([0, 0, 2])}, r"frame\[2\] is 2"),
        ({"t": np.array([0.1, 0.0])}, r"t\[1\] is earlier"),
        ({"t": np.array([0.1, np.nan])}, r"t\[1\] is not a finite"),
        ({"t": np.array([{}, {}])}, "no array of numbers named 't'"),
        ({"t": np.arange(2000) / 5000}, "frames come in a second"),
        ({"velocity": np.ones(3)}, "velocity needs three"),
        ({"points": np.ones((30_000, 5)), "frame": np.zeros(30_000)}, "over the limit"),
    ],
)
def test_a_bad_npz_is_refused(tmp_path, change, words):
    arrays = {name: array for name, array in (ARRAYS | change).items() if array is not None}
    np.savez(tmp_path / "bad.npz", **arrays)
    with pytest.raises(InputError, match=f"bad.npz: .*{words}"):
        replayed(tmp_path / "bad.npz")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("layout", ["in order", "shuffled", "by column", "big-endian"])
def test_the_layout_of_an_npz_changes_nothing(tmp_path, save, layout):
    rng = np.random.default_rng(0)
    numbers, points = np.sort(rng.integers(500, size=70_000)), rng.normal(size=(70_000, 5))
    order = rng.permutation(len(numbers)) if layout == "shuffled" else slice(None)
    form = {"by column": {"order": "F"}, "big-endian": {"dtype": ">f8"}}.get(layout, {})
    stored = np.array(points[order], **form)
    save(tmp_path / "a.npz", points=stored, frame=numbers[order], t=np.arange(501) / 10)
    frames = [frame.points for _, frame in read_npz(tmp_path / "a.npz")]
    assert [sorted(rows[:, 2]) for rows in frames] == [
        sorted(points[numbers == number, 2]) for number in range(501)
    ]


def test_a_long_npz_is_read_in_little_memory(tmp_path):
    numbers = np.arange(1_000_000) // 500
    np.savez(tmp_path / "a.npz", points=np.ones((len(numbers), 5)), frame=numbers, t=range(2000))
    tracemalloc.start()
    assert sum(len(frame.points) for _, frame in read_npz(tmp_path / "a.npz")) == len(numbers)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "a.npz").stat().st_size / 8


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, 10_000), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_npz_is_refused_or_read_as_it_was(folder, changes):
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in ARRAYS.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    data = bytearray(whole.getvalue())
    for place, value in changes.items():
        data[place % len(data)] = value
    (folder / "damaged.npz").write_bytes(data)
    try:
        sizes = [len(frame.points) for _, frame in read_npz(folder / "damaged.npz")]
    except InputError:
        return
    assert sizes == [2, 1]


@given(st.lists(st.floats(width=32) | st.floats(0, 3, width=32), min_size=5, max_size=5))
def test_no_point_can_make_a_record_that_is_not_finite(folder, point):
    points = np.tile([0.0, 2.0, 0.0, 0.5, 9.0], (60, 1))
    points[::3] = point
    np.savez(folder / "odd.npz", points=points, frame=np.arange(60) // 10, t=np.arange(6) / 10)
    assert '"posture"' in json.dumps(replayed(folder / "odd.npz"), allow_nan=False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"volume": [0, 1, 0, 1]}, "six numbers"),
        ({"excluded_zones": [1, 0, 0, 1, 0, 1]}, "1 before 0"),
        ({"height": 2.5, "tilt": 45}, "rad"),
        ({"tilt": 0.5}, "needs a height"),
        ({"command_port": "a", "data_port": "a"}, "must differ"),
    ],
)
def test_settings_that_cannot_be_right_are_refused(change, words):
    with pytest.raises(InputError, match=words):
        RadarBridgeSettings().updated(change)


def test_calibration_prints_a_parameter_file(sitpaa, folder):
    status, output, _ = sitpaa("calibrate", "radar", folder / "walk.npz", "--stature", 1.72)
    (folder / "found.yaml").write_text(output)
    found = load_config(folder / "found.yaml").radar_bridge
    assert status == 0
    assert (found.height, found.tilt) == pytest.approx((WALL.height, WALL.tilt), rel=0.1)


def test_calibration_needs_a_walk(sitpaa, tmp_path):
    np.savez(tmp_path / "empty.npz", **ARRAYS)
    status, _, error = sitpaa("calibrate", "radar", tmp_path / "empty.npz")
    assert (status, "empty.npz: a moving person shows in only 0" in error) == (2, True)


@pytest.mark.parametrize("model", ["streaming", *NETWORKS, *CLASSIFIERS])
def test_every_model_learns_a_users_recording_and_runs(sitpaa, folder, model):
    pytest.importorskip("torch")
    out = folder / f"{model}.onnx"
    recordings = [folder / "fall.bin"] * (5 if model in CLASSIFIERS else 1)  # one fall is too few
    command = "train", "radar", *recordings, "--model", model, "--out", out, "--people", 0
    command += "--config", folder / "wall.yaml"
    command += "--epochs", 20 if model == "streaming" else 4
    assert sitpaa(*command)[0] == 0
    assert "already exists" in sitpaa(*command)[2]

    setting = "fall_model" if model in CLASSIFIERS else "posture_model"
    method = "streaming" if model == "streaming" else "paper"
    records = replayed(folder / "fall.bin", method=method, **{setting: str(out)})
    postures = [record for record in records if record["kind"] == "posture"]
    assert (postures[50]["posture"], postures[-1]["posture"]) == ("standing", "lying")
    assert postures[-1]["fall"]


def test_training_on_simulation_alone(sitpaa, folder):
    pytest.importorskip("torch")
    out = folder / "simulated.onnx"
    options = "--people", 3, "--no-clips", "--workers", 1, "--out", out
    assert sitpaa("train", "radar", *options)[0] == 0
    records = replayed(folder / "walk.npz", posture_model=str(out))
    assert records[-1]["posture"] == "standing"


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_an_exported_classifier_answers_as_scikit_learn_does(tmp_path, name):
    classifiers = pytest.importorskip("sitpaa_ros.training.radar.classifiers")
    from sitpaa_ros.models.radar import FALLS, Network

    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=120)
    features = (rng.normal(size=(120, 3)) + classes[:, None]).astype(np.float32)
    model = classifiers.train(name, features[:100], classes[:100])
    classifiers.save(model, features[:100], classes[:100], tmp_path / "model.onnx")
    network = Network(tmp_path / "model.onnx", FALLS)
    answers = np.concatenate([network(row[None])[0] for row in features[100:]])
    assert answers == pytest.approx(classifiers.chances(model, features[100:]), abs=1e-4)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("0,1,flying", "line 3: unknown label"),
        ("2,1,lying", "before end_s"),
        ("8,12,lying", "overlaps"),
    ],
)
def test_bad_labels_are_refused(sitpaa, tmp_path, row, words):
    pytest.importorskip("torch")
    (tmp_path / "own.csv").write_text(f"start_s,end_s,label\n5,9,standing\n{row}\n")
    status, _, error = sitpaa("train", "radar", tmp_path / "own.bin", "--out", tmp_path / "out")
    assert (status, words in error) == (2, True)
