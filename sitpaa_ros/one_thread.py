"""A program imports this before NumPy, whose other threads would only spin on our small arrays."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
