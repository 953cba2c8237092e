"""An alarm lasts for many records, and counts once."""

from sitpaa_ros.replay.records import Record


class FallOnsets:
    def __init__(self) -> None:
        self._down: set[object] = set()

    def step(self, record: Record) -> bool:
        """Take each record in turn, and return whether someone's alarm begins with it."""
        if record["kind"] != "posture":
            return False
        person = record.get("id")
        begins = record["fall"] and person not in self._down
        if record["fall"]:
            self._down.add(person)
        else:
            self._down.discard(person)
        return bool(begins)
