"""What every kind of input is replayed into."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sitpaa_ros.config import Config

# `t`, `kind` and the kind's own keys, as plain JSON values: None stands for what is not known.
Record = dict[str, Any]


def _ignore(_line: str) -> None:
    pass


@dataclass(frozen=True)
class Options:
    config: Config
    chirp: str | None = None  # F0:F1:SECONDS[:PERIOD], as the user typed it
    note: Callable[[str], None] = _ignore  # takes a line for the summary


def rounded(number: float) -> float | None:
    """To a tenth of a millimetre. JSON has no NaN."""
    return round(number, 4) if math.isfinite(number) else None
