"""The networks. Each turns features into an embedding; the last layer is kept apart, to adapt."""

from __future__ import annotations

import torch
from torch import Tensor, nn

_EMBEDDING = 96


class Residual(nn.Module):
    """Two convolutions, beside a path with one convolution or none."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, *, planar: bool = False) -> None:
        super().__init__()
        self.long = nn.Sequential(
            _convolution(inputs, outputs, 3, stride, planar),
            nn.ReLU(),
            _convolution(outputs, outputs, 3, 1, planar),
        )
        same = inputs == outputs and stride == 1
        self.short = nn.Identity() if same else _convolution(inputs, outputs, 1, stride, planar)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.long(x) + self.short(x))


def _convolution(inputs: int, outputs: int, size: int, stride: int, planar: bool) -> nn.Module:
    convolve, normalise = (nn.Conv2d, nn.BatchNorm2d) if planar else (nn.Conv1d, nn.BatchNorm1d)
    return nn.Sequential(
        convolve(inputs, outputs, size, stride, size // 2, bias=False), normalise(outputs)
    )


class OverRange(nn.Module):
    """Convolutions along the range profile, which end at a quarter of its resolution."""

    def __init__(self, channels: int, lags: int, width: int) -> None:
        super().__init__()
        self.place = nn.Parameter(torch.zeros(width, lags))
        self.stem = _convolution(channels, width, 5, 1, planar=False)
        self.body = nn.Sequential(
            nn.ReLU(), Residual(width, width), Residual(width, width, 2), Residual(width, width, 2)
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.body(self.stem(x) + self.place)


def _summary(width: int, lags: int) -> nn.Module:
    """Reduce what `OverRange` gives to a vector."""
    return nn.Sequential(
        Residual(width, width, 2),
        Residual(width, width, 2),
        nn.Flatten(),
        nn.Dropout(0.2),
        nn.Linear(width * lags // 16, _EMBEDDING),
        nn.ReLU(),
    )


def presence(shape: torch.Size, width: int = 40) -> nn.Module:
    channels, lags = shape
    return nn.Sequential(OverRange(channels, lags, width), _summary(width, lags))


class OverEpisodes(nn.Module):
    """The default for posture. It gives a row for each episode, from that one and those before.

    One profile leaves much open, as nobody says how far away the chair is. So each is set beside
    the last and beside the mean of all earlier ones, range by range, and a GRU
    follows the person from posture to posture.
    """

    def __init__(self, shape: torch.Size, width: int = 96) -> None:
        super().__init__()
        _, channels, lags = shape
        self.encoder = OverRange(channels, lags, width)
        self.comparer = nn.Sequential(Residual(3 * width, width), _summary(width, lags))
        self.memory = nn.GRU(_EMBEDDING, _EMBEDDING, batch_first=True)

    def forward(self, x: Tensor) -> Tensor:
        batch, episodes = x.shape[:2]
        own = self.encoder(x.flatten(0, 1))
        own = own.reshape(batch, episodes, *own.shape[1:])
        last = torch.cat([torch.zeros_like(own[:, :1]), own[:, :-1]], dim=1)
        earlier = last.cumsum(1) / (torch.ones_like(last).cumsum(1) - 1).clamp(min=1)
        compared = self.comparer(torch.cat([own, last, earlier], dim=2).flatten(0, 1))
        remembered = self.memory(compared.reshape(batch, episodes, -1))[0]
        return torch.cat([compared, remembered.flatten(0, 1)], dim=1)


def over_range_and_time(shape: torch.Size) -> nn.Module:
    """The default for actions: speeds are the channels of an image of range and time."""
    speeds, ranges, steps = shape
    return nn.Sequential(
        _convolution(speeds, 24, 3, 2, planar=True),
        nn.ReLU(),
        Residual(24, 32, 2, planar=True),
        Residual(32, 48, planar=True),
        Residual(48, 64, 2, planar=True),
        nn.MaxPool2d((1, steps // 8)),
        nn.Flatten(),
        nn.Dropout(0.2),
        nn.Linear(64 * ranges // 8, 64),
        nn.ReLU(),
    )


class Paper(nn.Module):
    """SitPAA's figure 8, or with `recurrent` its figure 9."""

    def __init__(self, shape: torch.Size, *, recurrent: bool) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.BatchNorm1d(shape[0]),  # metres -> unit variance
            _convolution(shape[0], 16, 3, 1, planar=False),
            nn.ReLU(),
            nn.MaxPool1d(3, stride=1, padding=1),
            *(Residual(*widths) for widths in ((16, 16), (16, 16), (16, 32), (32, 32))),
        )
        self.memory = nn.LSTM(32, 128, num_layers=2, bidirectional=True) if recurrent else None
        self.dropout = nn.Dropout(0.5)

    def forward(self, x: Tensor) -> Tensor:
        x = self.trunk(x)
        if self.memory is not None:
            x = self.memory(x.permute(2, 0, 1))[0].permute(1, 2, 0)
        return self.dropout(x).mean(dim=2)


class WithBias(nn.Module):
    """Appends a 1 to an embedding, so that the last layer is a plain matrix."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([x, torch.ones_like(x[:, :1])], dim=1)
