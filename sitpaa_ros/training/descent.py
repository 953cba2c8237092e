"""The one loop by which every network learns."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR, LRScheduler
from tqdm import trange


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def descend(
    title: str,
    optimiser: Optimizer,
    losses: Callable[[], Iterable[Tensor]],
    epochs: int,
    *,
    schedule: LRScheduler | None = None,
    largest_gradient: float = 1.0,
) -> None:
    """`losses` yields the loss of each batch of one epoch, and a step is taken after each."""
    parameters = [one for group in optimiser.param_groups for one in group["params"]]
    for _ in trange(epochs, desc=title, leave=False, disable=None):
        for loss in losses():
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(parameters, largest_gradient)
            optimiser.step()
            if schedule:
                schedule.step()


def up_and_down(optimiser: Optimizer, steps: int, rising_share: float) -> LRScheduler:
    """Raise the learning rate from zero to the optimiser's own, and lower it to zero again."""

    def factor(step: int) -> float:
        progress = (step + 0.5) / steps
        return min(progress / rising_share, 1 - progress)

    return LambdaLR(optimiser, factor)
