"""`report.html`: one page that needs no network, and stays small however long the recording."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sitpaa_ros.follow.reasons import Reason
from sitpaa_ros.recordings.files import written_whole
from sitpaa_ros.replay.records import Record

SIGNATURE = b"<!doctype html><!-- sitpaa replay -->"
_HERE = Path(__file__).parent
_MOST_SAMPLES, _MOST_PROFILES, _MOST_EVENTS = 4000, 1200, 1000


class _Thinned:
    """An even selection of a stream: when it is full, every second item goes."""

    def __init__(self, most: int) -> None:
        self.items: list[Record] = []
        self._most, self._stride, self._count = most, 1, 0

    def add(self, item: Record) -> None:
        if self._count % self._stride == 0:
            self.items.append(item)
            if len(self.items) > self._most:
                self.items, self._stride = self.items[::2], 2 * self._stride
        self._count += 1


class Chapter:
    """What the page shows of one recording."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._series: dict[str, _Thinned] = {}
        self._events: defaultdict[str, list[tuple[float, str, str]]] = defaultdict(list)
        self._left_out = 0
        self._last: dict[object, object] = {}

    def add(self, record: Record) -> None:
        kind = record["source"] + " posture" if record["kind"] == "posture" else record["kind"]
        series = "profile" if "profile" in record else kind  # only some echoes have one
        if series not in self._series:
            self._series[series] = _Thinned(
                _MOST_PROFILES if series == "profile" else _MOST_SAMPLES
            )
        self._series[series].add(record)
        if kind == "command":
            why = Reason[record["reason"].upper()].text
            self._note_change("follower", None, record["t"], record["mode"], why)
        elif record["kind"] == "posture":
            spot, t = record.get("id"), record["t"]
            who = "" if spot is None else f"spot {spot}: "
            posture = record.get("seated_posture") or record["posture"]
            self._note_change(kind, spot, t, who + posture, record.get("reason", ""))
            if record["fall"] or ("fall", spot) in self._last:
                self._note_change("fall", spot, t, who + ("FALL" if record["fall"] else "up"), "")

    def data(self, summary: Sequence[str]) -> dict[str, Any]:
        events = [[t, by, *what] for by, some in self._events.items() for t, *what in some]
        return {
            "name": self._name,
            "summary": list(summary),
            "series": {kind: _columns(thinned.items) for kind, thinned in self._series.items()},
            "events": sorted(events),
            "eventsLeftOut": self._left_out,
        }

    def _note_change(self, by: str, who: object, t: float, what: str, why: str) -> None:
        if self._last.get((by, who)) == (what, why):
            return
        self._last[by, who] = what, why
        if len(self._events[by]) < _MOST_EVENTS:  # each source has its own limit: falls are rare
            self._events[by].append((t, what, why))
        else:
            self._left_out += 1


def write_report(path: Path, chapters: Sequence[dict[str, Any]]) -> None:
    # With no "<" in it, no file name or label can end the script element.
    data = json.dumps(chapters, separators=(",", ":")).replace("<", "\\u003c")
    page = (_HERE / "report.html").read_text("utf-8")
    page = page.replace("/* script */", (_HERE / "report.js").read_text("utf-8"))
    with written_whole(path) as draft:
        draft.write_text(page.replace("/* data */", data), "utf-8")


def _columns(records: Sequence[Record]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for record in records for key in record if key != "kind")
    return {key: [record.get(key) for record in records] for key in keys}
