"""Loading the leg classifier that the settings choose."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from sitpaa_ros.errors import InputError
from sitpaa_ros.legs.features import FEATURES, UNNAMED_FEATURES
from sitpaa_ros.legs.knees import Classifier
from sitpaa_ros.legs.learned import LearnedClassifier
from sitpaa_ros.legs.paper import PaperClassifier, PaperParameters
from sitpaa_ros.legs.settings import LegSettings
from sitpaa_ros.models.network import SHIPPED, Network

KIND = "legs"


def leg_classifier(settings: LegSettings) -> Callable[[], Classifier]:
    """Return what makes a classifier for each new track."""
    if settings.method == "paper":
        return partial(PaperClassifier, PaperParameters(), settings.paper_votes)
    path = Path(settings.legs_model or SHIPPED / "legs.onnx").expanduser()
    return partial(LearnedClassifier, _network(path, path.stat().st_mtime_ns), feature_names(path))


def feature_names(path: Path) -> Sequence[str]:
    """Return the features that a saved model takes, in their order."""
    takes = _network(path, path.stat().st_mtime_ns).metadata.get("features", UNNAMED_FEATURES)
    if unknown := [name for name in takes if name not in FEATURES]:
        raise InputError(f"{path}: takes the feature {unknown[0]!r}; upgrade sitpaa_ros to run it")
    return takes


@cache
def _network(path: Path, _version: int) -> Network:
    return Network(path, KIND)
