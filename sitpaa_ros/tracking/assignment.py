"""SciPy's solver of assignment problems, without the 35 MB of other solvers in its package."""

import importlib.util
import sys
from contextlib import suppress
from typing import Any

__all__ = ["linear_sum_assignment"]

_PACKAGE = "scipy.optimize"
linear_sum_assignment: Any = None
if _PACKAGE not in sys.modules and (spec := importlib.util.find_spec(_PACKAGE)):
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)  # it has not run, and will not
    with suppress(ImportError):  # the solver's own module is private, and may move
        from scipy.optimize._lsap import linear_sum_assignment  # type: ignore[no-redef]
    del sys.modules[_PACKAGE]
if linear_sum_assignment is None:
    from scipy.optimize import linear_sum_assignment  # type: ignore[no-redef]
