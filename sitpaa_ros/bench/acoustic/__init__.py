"""Benchmarks of the acoustic chain."""
