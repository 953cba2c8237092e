"""Saving a torch network as the ONNX file that `models.network.Network` runs."""

import io
import json
import warnings
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch

from sitpaa_ros.models.network import FORMAT_VERSION, METADATA_KEY
from sitpaa_ros.recordings.files import written_whole


def export(
    network: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    path: Path,
    *,
    kind: str,
    metadata: Mapping[str, object] | None = None,
    dynamic_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> None:
    """Trace the network on the example inputs, given by name, and write it whole."""
    traced = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter keeps recurrent layers as single, fast ONNX operators.
        torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            traced,  # type: ignore[arg-type]
            input_names=list(example),
            dynamic_axes=dynamic_axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    saved = {"kind": kind, "version": FORMAT_VERSION, **(metadata or {})}
    onnx.helper.set_model_props(model, {METADATA_KEY: json.dumps(saved)})
    with written_whole(path) as draft:
        draft.write_bytes(model.SerializeToString())
