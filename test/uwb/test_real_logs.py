"""Real modules' output gives the published decoding, through a serial port and through replay."""

import json
from contextlib import closing

import pytest
from emulation import wait_for

from sitpaa_ros.devices.uwb.driver import Module
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.sim.terminal import PseudoTerminal

NLINK = {"0": 2.85, "1": 6.051, "2": 7.304, "3": 5.35}
# The file's number of rounds with ranges, and some of them by their place.
EXPECTED = {
    "pans_les_4anchors.txt": (
        70,
        {
            0: {"CD37": 2.80, "1495": 2.74, "592F": 3.60, "5B01": 3.70},
            1: {"CD37": 2.76, "1495": 2.75, "592F": 3.61, "5B01": 3.73},
            69: {"1495": 2.72, "CD37": 2.84, "5B01": 3.64, "592F": 3.62},
        },
    ),
    "pans_lec_posted_lines.txt": (
        3,
        {
            0: {"022E": 3.44, "9280": 5.68, "DCAE": 7.76, "5431": 8.73},
            1: {"1516": 1.12, "41B1": 4.38, "089F": 4.45},
            2: {"820C": 7.24, "0C25": 2.55},
        },
    ),
    "nlink_frames.hex": (
        3,
        {0: {"0": 3.179, "1": 5.548, "2": 6.728, "3": 4.651}, 1: NLINK, 2: NLINK},
    ),
    "mauwb_posted_lines.txt": (2, {0: {"2": 0.30}, 1: {"0": 0.90}}),
    **dict.fromkeys(
        [
            "pans_banner.txt",
            "pans_listener.txt",
            "pans_shell_echo_interleaved.raw",
            "pans_shell_si_anchor.raw",
            "pans_shell_si_tag.raw",
            "pans_tlv_error_replies.hex",
            "pans_userapp_spliced.txt",
        ],
        (0, {}),
    ),
}


def check(name, rounds):
    count, known = EXPECTED[name]
    assert len(rounds) == count
    assert {place: rounds[place] for place in known} == known


@pytest.mark.parametrize("name", EXPECTED)
def test_replay(name, data, sitpaa):
    status, output, _ = sitpaa("replay", data("uwb") / "logs" / name, "--jsonl")
    assert status == 0
    check(name, [json.loads(line)["ranges"] for line in output.splitlines()])


@pytest.mark.parametrize("name", EXPECTED)
def test_serial_driver(name, data, tmp_path):
    content = (data("uwb") / "logs" / name).read_bytes()
    content = bytes.fromhex(content.decode()) if name.endswith(".hex") else content
    kind = {"nlink": "linktrack"}.get(name[:5], name.split("_")[0])
    # A last round of our own shows that all before it has been read.
    last = {
        "pans": b"\r\nDIST,1,AN0,FFFF,0.00,0.00,0.00,9.99\r\n",
        "mauwb": b"\nAT+RANGE=tid:0,mask:01,range:(999,0,0,0,0,0,0,0),ancid:(7,0,0,0,0,0,0,0)\n",
        "linktrack": (frame := b"\x55\x05\x1d\0" + bytes(16) + b"\x01\x01\x09\x06\x27\0\0\0")
        + bytes([sum(frame) % 256]),
    }[kind]
    rounds = []
    with closing(PseudoTerminal(tmp_path / "port")) as device:
        module = Module(
            UwbSettings(module=kind), str(device.path), lambda r, _: rounds.append(r.ranges)
        )
        with closing(module.port):
            wait_for(lambda: module.port.fault is None)
            for start in range(0, len(content), 997):
                device.write(content[start : start + 997])
            device.write(last)
            wait_for(lambda: rounds and 9.99 in rounds[-1].values())
    check(name, rounds[:-1])


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("pans_shell_si_anchor.raw", "only tags report ranges"),
        ("pans_listener.txt", "listener"),
        ("pans_userapp_spliced.txt", "user application"),
        ("pans_tlv_error_replies.hex", "binary mode"),
    ],
)
def test_a_log_without_ranges_says_why(name, advice, data, sitpaa):
    assert advice in sitpaa("replay", data("uwb") / "logs" / name)[1]


@pytest.mark.parametrize("name", ["dwm3001_four_responders.txt", "dwm3001_timeouts_echo.txt"])
def test_another_firmware_is_refused_by_name(name, data, sitpaa):
    status, output, errors = sitpaa("replay", data("uwb") / "logs" / name)
    assert (status, output) == (2, "")
    assert "DWM3001" in errors
