import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from uwb_streams import ENCODERS, pans

from sitpaa_ros.devices.uwb.modules import PROTOCOLS
from sitpaa_ros.devices.uwb.pairing import Pairing
from sitpaa_ros.devices.uwb.settings import UwbSettings
from sitpaa_ros.legs.ranges import Ranges

ROUNDS = st.lists(st.tuples(st.integers(1, 9999), st.integers(1, 9999)), min_size=1, max_size=6)


def decoded(kind, *pieces):
    protocol = PROTOCOLS[kind](10.0)
    reports = [report for piece in pieces for report in protocol.decode(piece)]
    return [tuple(round(100 * m) for m in r.ranges.values()) for r in reports if r.ranges]


@pytest.mark.parametrize("kind", ENCODERS)
@given(rounds=ROUNDS, size=st.integers(1, 200))
def test_pieces_of_any_size_give_the_same_rounds(kind, rounds, size):
    stream = b"".join(ENCODERS[kind](*legs) for legs in rounds)
    assert decoded(kind, *(stream[i : i + size] for i in range(0, len(stream), size))) == rounds


@pytest.mark.parametrize("kind", ENCODERS)
@given(noise=st.binary(max_size=300), rounds=ROUNDS)
def test_whole_rounds_after_noise_are_found(kind, noise, rounds):
    stream = noise + b"\r\n" + b"".join(ENCODERS[kind](*legs) for legs in rounds)
    assert decoded(kind, stream, bytes(4000))[-len(rounds) :] == rounds


@pytest.mark.parametrize("kind", ENCODERS)
def test_a_round_cut_anywhere_is_never_a_range(kind):
    first, second = ENCODERS[kind](123, 456), ENCODERS[kind](789, 1011)
    for cut in range(1, len(first) - 2):
        found = decoded(kind, first[:cut], b"\r\n", second, bytes(4000))
        assert found == [(789, 1011)], first[:cut]


@pytest.mark.parametrize(
    "line",
    [
        b"DIST,2,AN0,\xc1",
        b"DIST,2,AN0,0C25,0.00,0.00,0.00,1.00",
        b"DIST,2,AN0,0C25,0.00,0.00,0.00,1.00,AN1,15BA,0.00,0,AN1,15BA,0.00,0.00,0.00,2.00",
        b"DIST,2,AN0,0C25,0.00,0.00,0.00,1.00,AN1,0C25,0.00,0.00,0.00,2.00",
        b"DIST,1,AN0,0C25,0.00,0.00,0.00,nan",
    ],
)
def test_a_damaged_line_is_counted_and_the_next_is_read(line):
    reports = PROTOCOLS["pans"](10.0).decode(line + b"\r\nPOS,0,4CAD,0.1\r\n" + pans(100, 200))
    assert [(r.damaged, r.ranges) for r in reports] == [(True, {}), (False, {"0C25": 1, "820C": 2})]


def test_a_millimetre_is_little_endian():
    frame = b"\x55\x05\x1d\0" + bytes(16) + b"\x01\x01\x00\x01\0\0\0\0"
    (report,) = PROTOCOLS["linktrack"](10.0).decode(frame + bytes([sum(frame) % 256]))
    assert report.ranges == {"0": 0.001}


def test_stewarts_theorem_gives_the_distance_from_the_midpoint():
    legs = (2.0, 1.0), (1.0, -0.5)
    metres = [math.dist(leg, (0, side)) for leg in legs for side in (0.3, -0.3)]
    assert Ranges.of(0, metres).leg_distances() == pytest.approx([math.hypot(*leg) for leg in legs])


def test_ports_out_of_step_are_brought_to_one_time():
    pairing = Pairing(UwbSettings(left_id="A", right_id="0b", offset_right_b=0.1))
    rounds = []
    for t in 0.0, 0.1, 0.2:  # the person recedes at 1 m/s, and b ranges 40 ms after a
        rounds += pairing.add(0, t, {"000B": 2 + t, "000A": 1 + t})
        rounds += pairing.add(1, t + 0.04, {"000A": 1.04 + t, "000B": 2.04 + t})
    assert rounds[-1].t == 0.2
    assert rounds[-1].metres == pytest.approx([1.2, 1.2, 2.2, 2.1])


def test_a_round_that_one_port_missed_is_not_filled_with_old_ranges():
    pairing, both = Pairing(UwbSettings(left_id="A", right_id="B")), {"A": 1.0, "B": 2.0}
    rounds = [
        r for port, t in ((0, 0), (1, 0.02), (0, 0.1), (0, 0.2)) for r in pairing.add(port, t, both)
    ]
    assert [math.isnan(metres) for metres in rounds[1].metres] == [False, True, False, True]
