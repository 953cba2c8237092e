"""Homes to follow people through: generated from a seed, or read from a map."""
