"""A few lines for people about one recording, gathered in constant memory."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from sitpaa_ros.replay.fall_onsets import FallOnsets
from sitpaa_ros.replay.records import Record

_TALLIED = {
    "legs": ["state"],
    "command": ["reason"],
    "posture": ["posture", "seated_posture", "action"],
}
_MOST_LISTED = 12


class Summary:
    def __init__(self) -> None:
        self._kinds: Counter[str] = Counter()
        self._tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._first = self._last = self._top_speed = 0.0
        self._falls: list[float] = []
        self._onsets = FallOnsets()

    def add(self, record: Record) -> None:
        kind, self._last = record["kind"], record["t"]
        if not self._kinds:
            self._first = self._last
        self._kinds[kind] += 1
        for key in _TALLIED.get(kind, ()):
            if value := record.get(key):
                self._tallies[key][value] += 1
        if kind == "command":
            self._top_speed = max(self._top_speed, record["v"])
        elif kind == "ranges":
            self._tallies["module"].update(record["ranges"].keys())
        elif kind == "echo":
            self._tallies["echo"]["none" if record["range"] is None else "found"] += 1
        elif self._onsets.step(record):
            self._falls.append(self._last)

    def lines(self) -> Iterator[str]:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self._kinds.items())
        yield f"{self._last - self._first:.1f} s: {counts}" if counts else "no results"
        for key, tally in self._tallies.items():
            total = sum(tally.values())
            shares = [f"{name} {n / total:.0%}" for name, n in tally.most_common(_MOST_LISTED)]
            yield f"{key.replace('_', ' ')}: {', '.join(shares)}"
        if self._kinds["command"]:
            yield f"top speed commanded: {self._top_speed:.2f} m/s"
        if self._kinds["radar"]:
            times = ", ".join(f"{t - self._first:.1f} s" for t in self._falls[:_MOST_LISTED])
            yield f"falls: {len(self._falls)}" + (f", at {times} from the start" if times else "")
