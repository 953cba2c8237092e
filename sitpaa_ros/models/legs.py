"""Putting the UWB chain together with the classifier that the settings choose."""

from functools import cache, partial
from pathlib import Path

from sitpaa_ros.legs.estimator import LegEstimator
from sitpaa_ros.legs.learned import LearnedClassifier
from sitpaa_ros.legs.paper import PaperClassifier, PaperParameters
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.network import SHIPPED, Network

KIND = "legs"


def leg_estimator(settings: LegSettings) -> LegEstimator:
    if settings.method == "paper":
        return LegEstimator(
            settings, partial(PaperClassifier, PaperParameters(), settings.paper_votes)
        )
    path = Path(settings.legs_model or SHIPPED / "legs.onnx").expanduser()
    network = _network(path, path.stat().st_mtime_ns)
    return LegEstimator(settings, partial(LearnedClassifier, network))


@cache
def _network(path: Path, _version: int) -> Network:
    return Network(path, KIND)
