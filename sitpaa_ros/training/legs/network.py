"""The leg state network and how it is fitted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from sitpaa_ros.legs.features import FEATURES
from sitpaa_ros.legs.learned import MEMORY_SHAPE
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.models.legs import KIND, feature_names
from sitpaa_ros.training.descent import best_device, descend
from sitpaa_ros.training.export import export
from sitpaa_ros.training.legs.examples import NOT_WALKING, Example

_WALKING = LegState.WALKING - 1  # the network has no output for `unknown`
_UNCLEAR_STEPS = 4  # at the start of a state, which no causal method can have seen yet
# A slow walk and a shuffle begin alike, and only a false `walking` moves the robot.
_FALSE_WALK_COST = 0.6  # on top of that of any other mistake


class LegNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers, _, units = MEMORY_SHAPE
        self.encoder = nn.Sequential(nn.Linear(len(FEATURES), 96), nn.ReLU())
        self.memory = nn.GRU(96, units, layers, batch_first=True)
        self.head = nn.Linear(units, len(LegState) - 1)

    def logits(self, features: Tensor, memory: Tensor | None = None) -> tuple[Tensor, Tensor]:
        remembered, memory = self.memory(self.encoder(features), memory)
        return self.head(remembered), memory

    def forward(self, features: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        logits, memory = self.logits(features, memory)
        return logits.softmax(-1), memory

    def load(self, path: Path) -> None:
        """Take the weights of a saved network. A feature that it lacks starts without effect."""
        takes = feature_names(path)
        graph = onnx.load(path).graph
        stored = {one.name: torch.tensor(numpy_helper.to_array(one)) for one in graph.initializer}
        encoder, head = (stored[node.input[1]].T for node in graph.node if node.op_type == "MatMul")
        weights = {name: stored[name] for name in ("encoder.0.bias", "head.bias")}
        weights |= {
            "head.weight": head,
            "encoder.0.weight": torch.zeros(len(encoder), len(FEATURES)),
        }
        weights["encoder.0.weight"][:, [FEATURES.index(name) for name in takes]] = encoder
        for layer, node in enumerate(node for node in graph.node if node.op_type == "GRU"):
            inputs, hidden, biases = (stored[name][0] for name in node.input[1:4])
            parts = inputs, hidden, *biases.chunk(2)
            for name, part in zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True
            ):
                update, reset, new = part.chunk(3)  # ONNX's order of the gates
                weights[f"memory.{name}_l{layer}"] = torch.cat([reset, update, new])
        self.load_state_dict(weights)

    def save(self, path: Path) -> None:
        example = {
            "features": torch.zeros(1, 1, len(FEATURES)),
            "memory": torch.zeros(MEMORY_SHAPE),
        }
        export(self.cpu(), example, path, kind=KIND, metadata={"features": FEATURES})


def fit(
    examples: Sequence[Example], epochs: int, seed: int, start: Path | None = None
) -> LegNetwork:
    """With a saved network to `start` from, it learns more gently."""
    torch.manual_seed(seed)
    device = best_device()
    features, targets = (
        torch.from_numpy(np.stack(part)).to(device) for part in zip(*examples, strict=True)
    )
    network = LegNetwork()
    if start:
        network.load(start)
    network.to(device)
    batch_size = min(max(len(examples) // 200, 32), 512)
    batches = epochs * -(-len(examples) // batch_size)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    rate = 1e-3 if start else 4e-3
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=batches + 1)
    class_weights = _class_weights(targets)

    def losses() -> Iterator[Tensor]:
        for batch in torch.split(torch.randperm(len(examples), device=device), batch_size):
            logits, _ = network.logits(features[batch].float())
            yield _loss(logits, targets[batch].long(), class_weights)

    descend("training", optimiser, losses, epochs, schedule=schedule)
    return network


def _class_weights(targets: Tensor) -> Tensor:
    """Weigh the four states alike, whatever their share of the examples."""
    counts = torch.bincount(targets.flatten().long(), minlength=NOT_WALKING + 1).float()
    weights = counts[1:NOT_WALKING].mean() / counts.clamp(min=1)
    weights[0], weights[NOT_WALKING] = 0.0, 2.0
    return weights


def _loss(logits: Tensor, targets: Tensor, class_weights: Tensor) -> Tensor:
    known = logits.log_softmax(-1)
    in_place = known[..., [state for state in range(known.shape[-1]) if state != _WALKING]]
    by_target = torch.cat([0 * known[..., :1], known, in_place.logsumexp(-1, keepdim=True)], -1)
    likelihood = by_target.gather(-1, targets[..., None])[..., 0]
    likelihood = likelihood + _FALSE_WALK_COST * (targets != LegState.WALKING) * by_target[..., -1]
    settled = targets == targets.roll(_UNCLEAR_STEPS, dims=1)
    weights = class_weights[targets] * torch.where(settled, 1.0, 0.3)
    return -(weights * likelihood).sum() / weights.sum().clamp(min=1)
