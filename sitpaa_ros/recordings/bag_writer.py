"""Writing a rosbag2 bag: sqlite3 with version 8 metadata, the oldest that rosbags offers."""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Connection, Nodetype
from rosbags.rosbag2 import Writer

from sitpaa_ros.errors import InputError
from sitpaa_ros.messages import stamp_fields
from sitpaa_ros.recordings.bag_topics import FORMAT_VERSION, TOPICS, VERSION_KEY, typestore
from sitpaa_ros.recordings.files import refuse_existing


class BagWriter:
    """All that came before the last `save` outlasts a power loss."""

    def __init__(self, path: Path) -> None:
        refuse_existing(path, force=False)
        if set(str(path)) & set("?#%"):
            raise InputError(f"{path}: a bag's path cannot hold ?, # or %")
        self._writer = Writer(path, version=8)
        self._writer.set_custom_data(VERSION_KEY, str(FORMAT_VERSION))
        self._writer.open()
        storage: Any = self._writer.storage
        self._database: sqlite3.Connection = storage.conn
        self._connections: dict[str, Connection] = {}

    def write(self, topic: str, kind: str, nanoseconds: int, serialised: bytes) -> None:
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=typestore()
            )
        self._writer.write(self._connections[topic], nanoseconds, serialised)

    def write_fields(
        self, topic: str, t: float, frame: str, late: float = 0.0, **fields: Any
    ) -> None:
        """Write a message on one of `TOPICS`, which arrived `late` seconds after its stamp.

        A nested message is a dictionary.
        """
        header = {"stamp": stamp_fields(t), "frame_id": frame}
        kind = TOPICS[topic]
        serialised = typestore().serialize_cdr(_message(kind, {"header": header, **fields}), kind)
        self.write(f"/{topic}", kind, round((t + late) * 1e9), bytes(serialised))

    def save(self) -> None:
        self._database.commit()  # rosbags itself would commit only on closing

    def close(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        """Write nothing more. What was saved opens as a bag that was cut short."""
        self._database.close()


def _message(kind: str, given: dict[str, Any]) -> object:
    _, fields = typestore().fielddefs[kind]
    return typestore().types[kind](*(_field(spec, given.get(name)) for name, spec in fields))


def _field(spec: Any, value: Any) -> Any:
    """Return the value in the form that rosbags needs; None stands for zero or empty."""
    node, detail = spec
    if node == Nodetype.NAME:
        return _message(detail, value or {})
    if node == Nodetype.BASE:
        return value if value is not None else "" if detail[0] == "string" else 0
    item, length = detail
    if item[0] == Nodetype.NAME:
        return [_field(item, one) for one in value or []]
    return np.zeros(length, item[1][0]) if value is None else np.asarray(value, item[1][0])
