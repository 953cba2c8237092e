"""What every kind of input is replayed into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sitpaa_ros.config import Config

# `t`, `kind` and the kind's own keys, as plain JSON values: None stands for what is not known.
Record = dict[str, Any]


@dataclass(frozen=True)
class Options:
    config: Config
    chirp: str | None = None  # F0:F1:SECONDS[:PERIOD], as the user typed it
    note: Callable[[str], None] = lambda _line: None  # takes a line for the summary
