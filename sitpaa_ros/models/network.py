"""Running a network that was exported to ONNX."""

import json
import os
from pathlib import Path
from typing import Any

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array

# onnxruntime would keep an id of this computer, and report its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

SHIPPED = Path(__file__).parent
METADATA_KEY = "sitpaa"
FORMAT_VERSION = 1


class Network:
    """A model file of one kind, such as `legs`, and the metadata that was saved in it."""

    def __init__(self, path: Path, kind: str) -> None:
        options = onnxruntime.SessionOptions()
        # The networks are small: more threads would only spin.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        path.open("rb").close()  # the system's errors say more than onnxruntime's
        try:
            self._session = onnxruntime.InferenceSession(
                str(path), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise InputError(f"{path}: not an ONNX model") from error
        saved = self._session.get_modelmeta().custom_metadata_map
        self.metadata: dict[str, Any] = json.loads(saved.get(METADATA_KEY, "{}"))
        if self.metadata.get("kind") != kind:
            raise InputError(f"{path}: not a sitpaa model of the kind {kind!r}")
        if self.metadata["version"] > FORMAT_VERSION:
            raise InputError(f"{path}: made by a newer sitpaa_ros; upgrade to read it")
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, *inputs: Array) -> list[Array]:
        feed = dict(zip(self._inputs, inputs, strict=True))
        outputs: list[Array] = self._session.run(self._outputs, feed)
        return outputs
