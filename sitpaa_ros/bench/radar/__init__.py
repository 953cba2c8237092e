"""The radar chain's benchmarks."""
