"""What the default networks see of the episodes of a sitting."""

import numpy as np

from sitpaa_ros.acoustic.features import NO_APPROACH, static_features
from sitpaa_ros.acoustic.profiles import without_background
from sitpaa_ros.acoustic.splitter import Episodes
from sitpaa_ros.geometry import Array

# Channels, from the end: those of the way from one episode to the next, and of the empty scene.
APPROACH = slice(-len(NO_APPROACH), None)
TRANSITION = slice(APPROACH.start - 2, None)
CALIBRATED = slice(TRANSITION.start - 2, TRANSITION.start)


def present_features(episodes: Episodes) -> Array:
    """Return what presence is judged from: channels x LAGS."""
    return episodes[-1].features


def history_features(episodes: Episodes, empty_scene: Array | None) -> Array:
    """Return what posture is judged from: episodes x channels x LAGS.

    Hands that lie on the desk do not move, so they show only in the mean response: against that
    of the episode before, and better against the empty scene.
    """
    means = np.array([episode.mean for episode in episodes])
    changes = np.diff(means, axis=0, prepend=means[:1])
    added = 0 * means if empty_scene is None else without_background(means, empty_scene)
    channels = [
        np.array([episode.features for episode in episodes]),
        *(static_features(responses) for responses in (means, added, changes)),
        np.sqrt([episode.approach for episode in episodes]),
    ]
    return np.concatenate(channels, axis=1, dtype=np.float32)
