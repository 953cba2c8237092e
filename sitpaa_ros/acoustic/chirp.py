"""The sweep that the speaker repeats."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array

SPEED_OF_SOUND = 343.0  # m/s
RATE = 48_000  # Hz, of the live stream
MAX_RATE = 384_000  # Hz


@dataclass(frozen=True)
class Chirp:
    """A linear sweep, up or down, and the time from the start of one to the start of the next."""

    start: float = 18_000.0  # Hz
    stop: float = 22_000.0  # Hz
    duration: float = 0.01  # s
    period: float = 0.01  # s

    @classmethod
    def parse(cls, text: str) -> Chirp:
        """Read `F0:F1:SECONDS[:PERIOD]`."""
        try:
            numbers = [float(part) for part in text.split(":")]
        except ValueError:
            numbers = []
        if len(numbers) not in (3, 4):
            raise InputError(
                f"chirp {text!r}: expected F0:F1:SECONDS[:PERIOD], such as 18000:22000:0.01"
            )
        chirp = cls(numbers[0], numbers[1], numbers[2], numbers[-1])
        if not all(1000 <= frequency < MAX_RATE / 2 for frequency in numbers[:2]):
            raise InputError(f"chirp {text!r}: F0 and F1 are in Hz, from 1000 to {MAX_RATE // 2}")
        if not 0.002 <= chirp.duration <= chirp.period <= 2:
            raise InputError(f"chirp {text!r}: it needs 0.002 <= SECONDS <= PERIOD <= 2")
        if chirp.bandwidth < 500 or chirp.bandwidth * chirp.duration < 16:
            raise InputError(f"chirp {text!r}: too narrow or too short to measure a range with")
        return chirp

    def __str__(self) -> str:
        gap = f", every {self.period * 1000:g} ms" if self.period != self.duration else ""
        return (
            f"{self.start / 1000:g} to {self.stop / 1000:g} kHz in {self.duration * 1e3:g} ms{gap}"
        )

    @property
    def band(self) -> tuple[float, float]:
        return min(self.start, self.stop), max(self.start, self.stop)

    @property
    def bandwidth(self) -> float:
        return abs(self.stop - self.start)

    def check_rate(self, rate: int) -> None:
        if rate < 2 * self.band[1]:
            raise InputError(
                f"a sample rate of {rate} Hz is too low for a chirp up to {self.band[1]:g} Hz: "
                f"it must be at least {2 * self.band[1]:g} Hz"
            )
        if rate > MAX_RATE:
            raise InputError(f"a sample rate of {rate} Hz is above the limit of {MAX_RATE} Hz")

    def length(self, rate: int) -> int:
        """Return the number of samples in one period."""
        return round(self.period * rate)

    def bins(self, rate: int) -> slice:
        """Return where the band lies in the Fourier transform of one period."""
        low, high = (round(edge * self.length(rate) / rate) for edge in self.band)
        return slice(low, min(high, self.length(rate) // 2) + 1)

    def sweep(self, rate: int) -> Array:
        """Return one period as I + jQ. Its real part is the paper's equation 5."""
        t = np.arange(self.length(rate)) / rate
        cycles = (self.start + (self.stop - self.start) * t / (2 * self.duration)) * t
        return np.exp(2j * np.pi * cycles) * (t < self.duration)

    def spectrum(self, rate: int) -> Array:
        """Return the bins of the band."""
        return np.fft.rfft(self.sweep(rate).real)[self.bins(rate)]

    def synthesised(self, spectra: Array, rate: int) -> Array:
        """Return the periods that have these bins in the band, and nothing outside it."""
        whole = np.zeros((*spectra.shape[:-1], self.length(rate) // 2 + 1), complex)
        whole[..., self.bins(rate)] = spectra
        return np.fft.irfft(whole, self.length(rate))

    def played(self, rate: int) -> Array:
        """Return one period for a speaker, with a peak of 1.

        The jump back to the start frequency would be heard as a buzz, so it is filtered out.
        """
        period = self.synthesised(self.spectrum(rate), rate)
        return period / np.abs(period).max()


SITPAA_CHIRP = Chirp()
