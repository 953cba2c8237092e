"""The decorator for inner loops, which numba compiles once and keeps on disk."""

import sys

from numba import njit

# Numba would load scipy.linalg, some 20 MB, just to see that it is there. No loop here needs it.
if "scipy.linalg" not in sys.modules:
    sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
    try:
        import numba.np.arraymath  # noqa: F401
    finally:
        del sys.modules["scipy.linalg"]

compiled = njit(cache=True)
