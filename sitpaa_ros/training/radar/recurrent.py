"""The paper's four networks: fully connected, ReLU, a recurrent layer, fully connected, softmax."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.models.radar import ELLIPSOIDS
from sitpaa_ros.radar.paper import WINDOW
from sitpaa_ros.training.descent import descend
from sitpaa_ros.training.export import export

EPOCHS = 10
_LEARNING_RATE, _BATCH = 1e-3, 32
# The paper gives no sizes. 100 units on seven inputs is what its memory figures imply.
_FEATURES, _EMBEDDED, _UNITS, _PROJECTED, _CLASSES = 7, 32, 100, 50, 3


class _ProjectedLstm(nn.Module):
    """An LSTM whose output is projected before it recurs. ONNX's own LSTM cannot do that."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(_EMBEDDED, 4 * _UNITS)
        self.recurrence = nn.Linear(_PROJECTED, 4 * _UNITS, bias=False)
        self.projection = nn.Linear(_UNITS, _PROJECTED, bias=False)

    def forward(self, steps: Tensor) -> tuple[None, Tensor]:
        output = steps.new_zeros(steps.shape[1], _PROJECTED)
        cell = steps.new_zeros(steps.shape[1], _UNITS)
        for entered in self.entry(steps).unbind():
            admit, forget, candidate, emit = (entered + self.recurrence(output)).chunk(4, dim=1)
            cell = (forget + 1).sigmoid() * cell + admit.sigmoid() * candidate.tanh()
            output = self.projection(emit.sigmoid() * cell.tanh())
        return None, output[None]


class EllipsoidNetwork(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, name: str, mean: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.name = name
        self.register_buffer("mean", mean)
        self.register_buffer("scale", scale)
        self.embedding = nn.Linear(_FEATURES, _EMBEDDED)
        self.recurrent: nn.Module
        if name == "projected_lstm":
            self.recurrent, width = _ProjectedLstm(), _PROJECTED
        elif name == "gru":
            self.recurrent, width = nn.GRU(_EMBEDDED, _UNITS), _UNITS
        else:
            self.recurrent = nn.LSTM(_EMBEDDED, _UNITS, bidirectional=name == "bilstm")
            width = _UNITS * (1 + (name == "bilstm"))
            for key, bias in self.recurrent.named_parameters():
                if key.startswith("bias_ih"):
                    bias.data[_UNITS : 2 * _UNITS] = 1.0  # the paper's forget bias
        self.head = nn.Linear(width, _CLASSES)
        self.fixed_point: int | None = None  # bits

    def logits(self, windows: Tensor) -> Tensor:
        inputs = self._rounded((windows - self.mean) / self.scale).transpose(0, 1)
        _, last = self.recurrent(self._rounded(self.embedding(inputs).relu()))
        last = last[0] if isinstance(last, tuple) else last
        return self._rounded(self.head(self._rounded(last.transpose(0, 1).flatten(1))))

    def forward(self, windows: Tensor) -> Tensor:
        return self.logits(windows).softmax(-1)

    def chances(self, windows: Array) -> Array:
        with torch.no_grad():
            return torch.cat(
                [self(batch) for batch in torch.split(torch.tensor(windows), 512)]
            ).numpy()

    def quantised(self, bits: int) -> EllipsoidNetwork:
        """Round the weights, and the values between layers, to half integer and half fraction."""
        network = copy.deepcopy(self)
        network.fixed_point = bits
        for weights in network.parameters():
            weights.data.copy_(network._rounded(weights.data))
        return network

    def weights(self) -> int:
        return sum(weights.numel() for weights in self.parameters())

    def operations(self) -> int:
        """Return the multiplications and additions of the matrix products for one window."""
        head = self.head.weight.numel()
        matrices = sum(weights.numel() for weights in self.parameters() if weights.ndim == 2)
        return 2 * (WINDOW * (matrices - head) + head)

    def _rounded(self, values: Tensor) -> Tensor:
        if self.fixed_point is None:
            return values
        steps = 2.0 ** (self.fixed_point // 2)
        return ((values * steps).round() / steps).clamp(-steps / 2, steps / 2 - 1 / steps)


def train(
    name: str, windows: Array, classes: Array, epochs: int = EPOCHS, seed: int = 0
) -> EllipsoidNetwork:
    if not len(windows):
        raise InputError(f"{name} needs point clouds that are labelled with a posture")
    torch.manual_seed(seed)
    inputs, targets = torch.tensor(windows), torch.tensor(classes)
    network = EllipsoidNetwork(name, inputs.mean((0, 1)), inputs.std((0, 1)) + 1e-3)

    def losses() -> Iterator[Tensor]:
        for batch in torch.split(torch.randperm(len(inputs)), _BATCH):
            yield nn.functional.cross_entropy(network.logits(inputs[batch]), targets[batch])

    descend(name, torch.optim.Adam(network.parameters(), _LEARNING_RATE), losses, epochs)
    return network.eval()


def one_thread_runner(network: EllipsoidNetwork, window: Array) -> Callable[[int], None]:
    """Return what runs the network some number of times, as cheaply as torch can."""
    torch.set_num_threads(1)
    tensor = torch.tensor(window)

    def run(times: int) -> None:
        with torch.inference_mode():
            for _ in range(times):
                network(tensor)

    return run


def save(network: EllipsoidNetwork, path: Path) -> None:
    example = {"windows": torch.zeros(1, WINDOW, _FEATURES)}
    export(network, example, path, kind=ELLIPSOIDS, metadata={"network": network.name})
