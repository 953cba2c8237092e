"""Reading one robot's topics from a rosbag2 bag, whole or cut short, without ROS."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import yaml
from rosbags.interfaces import Connection
from rosbags.rosbag2 import Reader

from sitpaa_ros.errors import InputError
from sitpaa_ros.messages import Message
from sitpaa_ros.recordings.bag_salvage import salvage
from sitpaa_ros.recordings.bag_topics import FORMAT_VERSION, TOPICS, VERSION_KEY, decoded
from sitpaa_ros.recordings.bag_writer import BagWriter

_SENSORS = "legs/distances", "radar/spots", "radar/points", "acoustic/sound"
_OFTEN_REMAPPED = "odom", "scan", "legs/distances", "radar/points"


class Bag:
    """Topics go by their names in `TOPICS`, whatever the robot's namespace."""

    def __init__(self, path: Path, reader: Reader) -> None:
        self.path, self._reader = path, reader
        connections = [one for one in reader.connections if one.msgcount]
        robots = {
            one.topic.removesuffix(name)
            for one in connections
            for name in _SENSORS
            if one.topic.endswith(name) and one.msgtype == TOPICS[name]
        }
        if len(robots) > 1:
            raise InputError(f"{path}: holds several robots, {', '.join(sorted(robots))}; split it")
        namespace = robots.pop() if robots else "/"
        self._connections = {name: self._find(name, namespace, connections) for name in TOPICS}
        self.topics = {name for name, found in self._connections.items() if found}
        if not self.topics & set(_SENSORS):
            raise InputError(f"{path}: no messages on any of {', '.join(_SENSORS)}")

    def serialised(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """Yield each message with its topic and the nanosecond at which it was recorded."""
        wanted = [(name, one) for name in topics for one in self._connections[name]]
        names = {one.topic: name for name, one in wanted}
        nanoseconds = 0
        try:
            for one, nanoseconds, data in self._reader.messages([one for _, one in wanted]):
                yield names[one.topic], nanoseconds, data
        except Exception as error:  # each storage library has errors of its own
            raise InputError(
                f"{self.path}: damaged after {nanoseconds / 1e9} s: {error}"
            ) from error

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Message | None]]:
        """Yield the same in seconds, with each message decoded, or None if it cannot be."""
        for topic, nanoseconds, data in self.serialised(topics):
            yield topic, nanoseconds * 1e-9, decoded(topic, data)

    def _find(self, name: str, namespace: str, connections: list[Connection]) -> list[Connection]:
        of_type = [one for one in connections if one.msgtype == TOPICS[name]]
        named = [one for one in of_type if one.topic == namespace + name]
        if named or name not in _OFTEN_REMAPPED:
            return named
        if name == "radar/points":  # a lidar's clouds have the same type
            of_type = [one for one in of_type if re.search("radar|mmwave", one.topic)]
        if len(topics := sorted({one.topic for one in of_type})) > 1:
            raise InputError(f"{self.path}: cannot tell which of {', '.join(topics)} is {name}")
        return of_type


@contextmanager
def open_bag(path: Path, note: Callable[[str], None]) -> Iterator[Bag]:
    path = path.parent if path.name == "metadata.yaml" else path
    _refuse_newer(path / "metadata.yaml")
    with ExitStack() as cleanup:
        reader = _whole(path)
        if reader is None:
            scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sitpaa-")))
            reader = Reader(_repaired(path, scratch))
            reader.open()
            end, length = reader.end_time / 1e9, reader.duration / 1e9
            note(f"the bag was not closed; it ends at {end:.3f} s, {length:.1f} s after its start")
        cleanup.callback(reader.close)
        yield Bag(path, reader)


def _whole(path: Path) -> Reader | None:
    if any(Path(f"{file}{end}").exists() for file in _files(path) for end in ("-wal", "-journal")):
        return None
    try:
        reader = Reader(path)
        reader.open()
    except Exception:  # whatever is wrong with its end or its metadata, the start may be sound
        return None
    return reader


def _repaired(path: Path, scratch: Path) -> Path:
    count = 0
    with closing(BagWriter(scratch / "bag")) as writer:
        for file in _files(path):
            for topic, kind, nanoseconds, data in salvage(file, scratch):
                if kind in TOPICS.values():
                    writer.write(topic, kind, nanoseconds, data)
                    count += 1
    if not count:
        raise InputError(
            f"{path}: not a bag, cut off before its first message, or compressed "
            "and without its metadata.yaml"
        )
    return scratch / "bag"


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted([*path.glob("*.db3"), *path.glob("*.mcap")], key=lambda p: (len(p.name), p.name))


def _refuse_newer(metadata: Path) -> None:
    try:
        content = yaml.safe_load(metadata.read_bytes())["rosbag2_bagfile_information"]
        version = int(content["custom_data"][VERSION_KEY])
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError):
        return  # cut short, or recorded by ROS's own tool
    if version > FORMAT_VERSION:
        raise InputError(f"{metadata.parent}: recorded by a newer sitpaa_ros; upgrade to read it")
