"""Writing records as one CSV file for each kind."""

from __future__ import annotations

import csv
import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sitpaa_ros.recordings.files import written_whole
from sitpaa_ros.replay.records import Record

KINDS = "ranges", "legs", "command", "radar", "posture", "echo"
SIGNATURE = b"input,t,kind"
_FORMULA_STARTS = tuple("=+-@\t\r")
# Radar and sound fill different keys of these records.
_OPTIONAL_KEYS = {
    "ranges": ["antenna"],
    "posture": "id x y z confidence fall_suspected unseen seated_posture action reason".split(),  # noqa: SIM905
}


class Tables:
    """The files take their places when `files` closes without an error."""

    def __init__(self, folder: Path, files: ExitStack) -> None:
        self._folder, self._files = folder, files
        self.writers: dict[str, csv.DictWriter[str]] = {}

    def add(self, name: str, record: Record) -> None:
        kind = record["kind"]
        if kind not in self.writers:
            draft = self._files.enter_context(written_whole(self._folder / f"{kind}.csv"))
            file = self._files.enter_context(
                draft.open("w", newline="", encoding="utf-8", errors="replace")
            )
            columns = dict.fromkeys(["input", "t", "kind", *record, *_OPTIONAL_KEYS.get(kind, [])])
            columns.pop("profile", None)
            self.writers[kind] = csv.DictWriter(file, list(columns), extrasaction="ignore")
            self.writers[kind].writeheader()
        self.writers[kind].writerow(
            {key: _cell(v) for key, v in (record | {"input": name}).items()}
        )


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return json.dumps(value)
    # A spreadsheet would run such a file name as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
