"""The default network: a GRU that keeps its state from one sighting to the next."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sitpaa_ros.errors import InputError
from sitpaa_ros.models.radar import STREAMING
from sitpaa_ros.radar.features import FEATURE_COUNT, RADAR_HEIGHT
from sitpaa_ros.radar.streaming import STATE_SIZE
from sitpaa_ros.training.descent import descend, up_and_down
from sitpaa_ros.training.export import export
from sitpaa_ros.training.radar.examples import UNLABELLED, Example

EPOCHS = 14
_CHUNK, _STREAMS = 50, 96  # steps of backpropagation; sequences side by side
_NOISE = 0.35  # of each feature's spread
_UNKNOWN_MOUNT = 0.2  # the share of examples whose radar height is withheld


class StreamingNetwork(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, mean: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("scale", scale)
        self.encoder = nn.Sequential(nn.Linear(FEATURE_COUNT, STATE_SIZE), nn.ReLU())
        self.memory = nn.GRU(STATE_SIZE, STATE_SIZE)
        self.head = nn.Linear(STATE_SIZE, 5)

    def logits(self, features: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        standard = ((features - self.mean) / self.scale).clamp(-6, 6)
        remembered, state = self.memory(self.encoder(standard), state)
        return self.head(remembered), state

    def forward(self, features: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Return the chances of standing, sitting, lying and other, then that of falling."""
        logits, state = self.logits(features, state)
        return torch.cat([logits[..., :4].softmax(-1), logits[..., 4:].sigmoid()], -1), state


def train(examples: Sequence[Example], epochs: int, seed: int = 0) -> StreamingNetwork:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    sequences = [_sequence(example) for example in examples if example.seen.any()]
    if not sequences:
        raise InputError("the streaming network needs point clouds, and these are only tracks")
    rows = torch.cat([sequence[:, :FEATURE_COUNT] for sequence in sequences])
    network = StreamingNetwork(rows.mean(0), rows.std(0).nan_to_num() + 0.02)
    pieces = sum(math.ceil(len(sequence) / _CHUNK) for sequence in sequences)
    streams = min(_STREAMS, pieces // 20 + 1)

    def losses() -> Iterator[Tensor]:
        state = torch.zeros(1, streams, STATE_SIZE)
        for chunk, restart in zip(*_side_by_side(sequences, streams, rng), strict=True):
            state = state.detach() * ~restart[None, :, None]
            # Without noise it learns people by heart, from what is constant in a sequence.
            features = chunk[..., :FEATURE_COUNT]
            noise = torch.randn_like(features) + 0.5 * torch.randn_like(features[0])
            logits, state = network.logits(features + _NOISE * network.scale * noise, state)
            yield _loss(logits.flatten(0, 1), chunk.flatten(0, 1)[:, -2:])

    optimiser = torch.optim.AdamW(network.parameters(), 6e-3, weight_decay=0.1)
    schedule = up_and_down(optimiser, epochs * (pieces // streams), rising_share=0.03)
    descend("training", optimiser, losses, epochs, schedule=schedule)
    return network


def save(network: StreamingNetwork, path: Path) -> None:
    example = {"features": torch.zeros(1, 1, FEATURE_COUNT), "state": torch.zeros(1, 1, STATE_SIZE)}
    export(network, example, path, kind=STREAMING)


def _sequence(example: Example) -> Tensor:
    """Return a row for each sighting: its features, its class, and whether it is falling."""
    columns = example.features, example.classes, example.falling
    return torch.tensor(np.column_stack(columns)[example.seen], dtype=torch.float32)


def _side_by_side(
    sequences: Sequence[Tensor], streams: int, rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """Lay shuffled sequences end to end, so that the state lives as long as it does in use.

    Return chunks x _CHUNK x streams x columns, and which chunks of which streams start afresh.
    """
    pieces, restarts = [], []
    for index in rng.permutation(len(sequences)):
        sequence = sequences[index]
        padded = nn.functional.pad(sequence, (0, 0, 0, -len(sequence) % _CHUNK), value=UNLABELLED)
        if rng.random() < _UNKNOWN_MOUNT:
            padded[:, RADAR_HEIGHT] = 0.0
        pieces.append(padded.view(-1, _CHUNK, padded.shape[1]))
        restarts += [True] + [False] * (len(pieces[-1]) - 1)
    used = len(restarts) - len(restarts) % streams
    chunks = torch.unflatten(torch.cat(pieces)[:used], 0, (streams, -1)).permute(1, 2, 0, 3)
    return chunks, torch.tensor(restarts[:used]).view(streams, -1).T


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    classes, falling = targets[:, 0].long(), targets[:, 1]
    # Where a transition ends is a matter of convention, so `other` must not win by a hair.
    weights = torch.tensor([1.0, 1.3, 1.0, 0.3])
    posture = nn.functional.cross_entropy(
        logits[:, :4], classes, weights, ignore_index=UNLABELLED, reduction="sum"
    )
    fall = nn.functional.binary_cross_entropy_with_logits(
        logits[:, 4], falling.clamp(min=0), (falling >= 0).float(), reduction="sum"
    )
    return (posture + 3 * fall) / len(logits)
