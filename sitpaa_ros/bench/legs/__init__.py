"""The benchmarks of the leg states."""
