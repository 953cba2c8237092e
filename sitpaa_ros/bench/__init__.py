"""Seeded benchmarks against the papers' methods and Nav2's follower."""
