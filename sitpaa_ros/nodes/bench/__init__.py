"""Benchmarks of the running graph: its speed against bare nodes, and its faults."""
