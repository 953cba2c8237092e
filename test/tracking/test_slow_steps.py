"""What vouches for steps too small to count."""

import math

import numpy as np
import pytest

from sitpaa_ros.legs.person import Person
from sitpaa_ros.tracking.slow_steps import SlowSteps


def stepping(t):
    return 0.02 * math.sin(4.5 * t)


def vouched(place=lambda t: (2 + 0.15 * t, 0), swing=stepping, seen=False, shadow=0.0, rate=10):
    """Return the share of the rounds from 5 to 10 s."""
    steps = SlowSteps()
    answers = [
        steps.vouch(Person(t, position=place(t), shadow=shadow), (0, 0), swing(t), is_seen=seen)
        for t in np.arange(0, 10, 1 / rate).tolist()
    ]
    return np.mean(answers[5 * rate :])


@pytest.mark.parametrize("rate", [5, 10, 50])
def test_slow_progress_counts_on_swinging_legs_or_in_plain_sight(rate):
    assert vouched(rate=rate) == 1
    assert vouched(swing=lambda t: 0.0, seen=True, rate=rate) == 1


def test_ranges_that_grow_in_a_shadow_do_not_count():
    rng = np.random.default_rng(0)
    assert vouched(swing=lambda t: 0.0) == 0
    assert vouched(swing=lambda t: rng.normal(0, 0.02)) == 0
    assert vouched(shadow=0.4) == 0


def test_staying_leaping_and_drifting_sideways_do_not_count():
    assert vouched(lambda t: (2, 0), seen=True) == 0
    assert vouched(lambda t: (2 + 0.5 * (t > 6), 0), seen=True) == 0
    assert vouched(lambda t: (2 * math.cos(0.05 * t), 2 * math.sin(0.05 * t))) == 0
    assert vouched(lambda t: (4 + 0.1 * t, 0.15 * t - 1)) == 0
