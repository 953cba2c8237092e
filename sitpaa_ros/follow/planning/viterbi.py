"""Viterbi's algorithm for a walk on a grid."""

from __future__ import annotations

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array

_MOVES = 7  # cells along the axes, between two looks


@compiled
def likeliest_walk(costs: Array, prices: Array, ground: Array, start: Array) -> tuple[Array, Array]:
    """Return the cell at the start and at each look; and the least total that ends in each cell.

    Each look has `costs` of being in a cell, and a price for each move, to which `ground` adds.
    """
    totals = np.full((len(costs) + 1, *ground.shape), np.inf, np.float32)
    totals[0, start[0], start[1]] = 0.0
    for look in range(len(costs)):
        totals[look + 1] = _spread(totals[look], ground + prices[look]) + costs[look]
    walk = np.empty((len(totals), 2), np.int64)
    walk[-1, 0], walk[-1, 1] = divmod(int(totals[-1].argmin()), ground.shape[1])
    for look in range(len(costs) - 1, -1, -1):  # moves cost the same backwards
        x, y = walk[look + 1]
        left, right, low, high = (
            max(x - _MOVES - 1, 0),
            x + _MOVES + 2,
            max(y - _MOVES - 1, 0),
            y + _MOVES + 2,
        )
        entries = ground[left:right, low:high] + prices[look]
        back = np.full(entries.shape, np.inf, np.float32)
        back[x - left, y - low] = entries[x - left, y - low]
        through = _spread(back, entries) - entries + totals[look, left:right, low:high]
        column, row = divmod(int(through.argmin()), back.shape[1])
        walk[look, 0], walk[look, 1] = left + column, low + row
    return walk, totals[-1]


@compiled
def _spread(totals: Array, entries: Array) -> Array:
    """Return the least total with which each cell is reached, paying for each on the way."""
    old, new = totals.copy(), totals.copy()
    for _ in range(_MOVES):
        for column in range(1, len(old) - 1):
            left, here, right = old[column - 1], old[column], old[column + 1]
            out, entry = new[column], entries[column]
            for row in range(len(here) - 2):
                beside = min(min(left[row + 1], right[row + 1]), min(here[row], here[row + 2]))
                out[row + 1] = min(here[row + 1], beside + entry[row + 1])
        old, new = new, old
    return old
