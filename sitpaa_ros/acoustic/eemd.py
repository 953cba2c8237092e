"""Ensemble empirical mode decomposition (Wu and Huang, 2009), compiled.

The ends are mirrored as by Rilling, Flandrin and Goncalves, and sifting stops by PyEMD's default
rules, so that both give the same modes for the same noise. Those rules have absolute thresholds:
scale a signal to a range of about 1 first.
"""

import numpy as np
from numba import njit

from sitpaa_ros.geometry import Array

NOISE_WIDTH = 0.05  # of the signal's range
_MIRRORED = 2  # extrema of each kind, beyond each end
_MOST_MODES = 32
_MOST_SIFTS = 999
_MAXIMA, _MINIMA = 0, 1

# Reordering sums lets the loops use vector instructions. NaN and infinity keep their meaning.
_compiled = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract", "arcp"})


def eemd(signal: Array, noise: Array, modes: int = _MOST_MODES) -> Array:
    """Return the mean modes, fastest first, of a real signal plus each row of unit `noise`.

    The last row of each trial is its residue, which takes all that is slower than `modes` modes.
    """
    trials = np.asarray(signal, float) + NOISE_WIDTH * np.ptp(signal) * noise
    return _mean_modes(trials, modes)


@_compiled
def _mean_modes(trials: Array, modes: int) -> Array:
    sums, counts = np.zeros((modes + 1, trials.shape[1])), np.zeros(modes + 1)
    # Allocating in the inner loops would take as long as the arithmetic.
    extrema = np.empty((2, trials.shape[1] + 1), np.int64)
    knots = np.empty((2, 2, trials.shape[1] + 2 * _MIRRORED))
    work = np.empty((4, knots.shape[2]))
    for trial in trials:
        residue, found, finished = trial.copy(), 0, False
        while not finished:
            mode = residue.copy()
            if not _sift(mode, extrema, knots, work):
                break
            rest = residue - mode
            finished = found + 1 == modes or np.ptp(rest) < 1e-3 or np.abs(rest).sum() < 5e-3
            if finished and sum(_find_extrema(mode, extrema)) <= 2:
                break
            sums[found] += mode
            residue, found = rest, found + 1
        if np.abs(residue).max() > 1e-8:
            sums[found] += residue
            found += 1
        counts[:found] += 1
    kept = np.count_nonzero(counts)
    return sums[:kept] / counts[:kept].reshape(-1, 1)


@_compiled
def _sift(mode: Array, extrema: Array, knots: Array, work: Array) -> bool:
    """Subtract the mean envelope until `mode` is one; return False if it is only a trend."""
    mean = np.empty_like(mode)
    counts = _find_extrema(mode, extrema)
    for _ in range(_MOST_SIFTS):
        if sum(counts) <= 2:
            return False
        mean[:] = 0.0
        straddles_zero = True
        for kind in (_MAXIMA, _MINIMA):
            x, y = knots[kind, 0], knots[kind, 1]
            size = _place_knots(mode, extrema, counts, kind, x, y)
            _add_half_spline(x[:size], y[:size], work, mean)
            straddles_zero &= y[:size].min() >= 0 if kind == _MAXIMA else y[:size].max() <= 0
        settled = straddles_zero and _is_negligible(mean, mode)
        mode -= mean
        counts = _find_extrema(mode, extrema)
        if settled and abs(sum(counts) - _zero_crossings(mode)) < 2:
            break
    return True


@_compiled
def _is_negligible(mean: Array, mode: Array) -> bool:
    change = energy = rest = 0.0
    for i in range(len(mode)):
        change += mean[i] ** 2
        energy += mode[i] ** 2
        rest += (mode[i] - mean[i]) ** 2
    return rest >= 1e-10 and bool(
        change < 0.2 * energy
        or change < 1e-3 * np.ptp(mode)
        or ((mean / (mode - mean)) ** 2).sum() < 0.2
    )


@_compiled
def _find_extrema(signal: Array, extrema: Array) -> tuple[int, int]:
    """List strict maxima and minima; the added noise rules out plateaus."""
    maxima = minima = 0
    for i in range(1, len(signal) - 1):
        # Writing every index and keeping few avoids a branch that noise makes unpredictable.
        extrema[_MAXIMA, maxima] = extrema[_MINIMA, minima] = i
        maxima += (signal[i] > signal[i - 1]) & (signal[i] > signal[i + 1])
        minima += (signal[i] < signal[i - 1]) & (signal[i] < signal[i + 1])
    return maxima, minima


@_compiled
def _zero_crossings(signal: Array) -> int:
    crossings = 0
    for i in range(len(signal) - 1):
        crossings += (signal[i] * signal[i + 1] < 0) | (signal[i] == 0)
    return crossings


@_compiled
def _place_knots(
    signal: Array, extrema: Array, counts: tuple[int, int], kind: int, x: Array, y: Array
) -> int:
    """Write one envelope's knots, with those mirrored beyond both ends; return their number."""
    own, other = extrema[kind, : counts[kind]], extrema[1 - kind, : counts[1 - kind]]
    sign = 1.0 if kind == _MAXIMA else -1.0
    size = _mirror(signal, 0, own, other, sign, x, y)
    if size == _MIRRORED:
        x[0], x[1], y[0], y[1] = x[1], x[0], y[1], y[0]
    for place in own:
        x[size], y[size] = place, signal[place]
        size += 1
    return size + _mirror(signal, len(signal) - 1, own[::-1], other[::-1], sign, x[size:], y[size:])


@_compiled
def _mirror(
    signal: Array, end: int, own: Array, other: Array, sign: float, x: Array, y: Array
) -> int:
    """Write the knots beyond one end, outwards. Extrema are listed inwards from that end."""
    leads = abs(own[0] - end) < abs(other[0] - end)
    first, second = (own, other) if leads else (other, own)
    # An end that lies beyond the second extremum counts as an extremum of that kind.
    end_counts = (signal[end] - signal[second[0]]) * (sign if leads else -sign) <= 0
    outermost = min(abs(first[:3][-1] - first[0]), abs(second[:2][-1] - first[0]))
    # Mirror about the first extremum if that carries both envelopes past the end.
    about_first = not end_counts and outermost >= abs(first[0] - end)
    axis = first[0] if about_first else end
    size = 0
    if end_counts and not leads:
        x[0], y[0], size = end, signal[end], 1
    skipped = int(about_first and leads)
    for place in own[skipped : skipped + _MIRRORED - size]:
        x[size], y[size] = 2 * axis - place, signal[place]
        size += 1
    return size


@_compiled
def _add_half_spline(x: Array, y: Array, work: Array, out: Array) -> None:
    """Add half of the cubic spline through the knots, at every whole x."""
    secant, slope = work[0], work[1]
    for k in range(len(x) - 1):
        secant[k] = (y[k + 1] - y[k]) / (x[k + 1] - x[k])
    _solve_slopes(x, secant, slope, work[2])
    for k in range(len(x) - 1):
        per_width = 1 / (x[k + 1] - x[k])
        bend = (slope[k] + slope[k + 1] - 2 * secant[k]) * per_width
        square, cube = (secant[k] - slope[k]) * per_width - bend, bend * per_width
        stop = min(int(x[k + 1]) + (k == len(x) - 2), len(out))
        for i in range(max(int(x[k]), 0), stop):
            t = i - x[k]
            out[i] += 0.5 * (y[k] + t * (slope[k] + t * (square + t * cube)))


@_compiled
def _solve_slopes(x: Array, secant: Array, slope: Array, upper: Array) -> None:
    """Solve a spline's tridiagonal system: not-a-knot, or natural through three knots."""
    last = len(x) - 1
    upper[0], slope[0] = _end_row(x[1] - x[0], x[2] - x[1], secant[0], secant[1], last)
    for k in range(1, last):
        before, after = x[k] - x[k - 1], x[k + 1] - x[k]
        pivot = 1 / (2 * (before + after) - after * upper[k - 1])
        upper[k] = before * pivot
        slope[k] = (3 * (after * secant[k - 1] + before * secant[k]) - after * slope[k - 1]) * pivot
    outer, inner = x[last] - x[last - 1], x[last - 1] - x[last - 2]
    lower, value = _end_row(outer, inner, secant[last - 1], secant[last - 2], last)
    slope[last] = (value - lower * slope[last - 1]) / (1 - lower * upper[last - 1])
    for k in range(last - 1, -1, -1):
        slope[k] -= upper[k] * slope[k + 1]


@_compiled
def _end_row(
    outer: float, inner: float, outer_secant: float, inner_secant: float, pieces: int
) -> tuple[float, float]:
    """Return a and b of: the slope at the end + a * the next slope = b."""
    if pieces == 2:
        return 0.5, 1.5 * outer_secant
    both = outer + inner
    value = ((outer + 2 * both) * inner * outer_secant + outer**2 * inner_secant) / both
    return both / inner, value / inner


eemd(np.zeros(4), np.zeros((1, 4)))  # compile on import, and not in the middle of a stream
