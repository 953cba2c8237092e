"""The followers that are compared, and running each of them through the same case."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice

from sitpaa_ros.bench.crowds.ours import Ours
from sitpaa_ros.bench.crowds.pursuit import PlainPursuit
from sitpaa_ros.bench.crowds.rules import Driver
from sitpaa_ros.bench.crowds.trial import Case, Outcome, moves, run


def _mppi() -> Driver:
    # The others need no torch. Without it, the hint must still name the extra that has both.
    if find_spec("pytorch_mppi") is None:
        raise ModuleNotFoundError("No module named 'pytorch_mppi'", name="pytorch_mppi")
    from sitpaa_ros.bench.crowds.mppi import Mppi

    return Mppi()


FOLLOWERS: dict[str, Callable[[], Driver]] = {"ours": Ours, "pursuit": PlainPursuit, "mppi": _mppi}


def compare(names: Sequence[str], case: Case) -> list[Outcome]:
    """They take turns in one process, so that a busy machine slows all alike."""
    for name in names:
        _warm_up(name)
    return [run(case.world(), FOLLOWERS[name]()) for name in names]


@cache
def _warm_up(name: str) -> None:
    """Keep compiling and loading out of the times."""
    list(islice(moves(Case("clutter", 0, 0).world(), FOLLOWERS[name]()), 80))
