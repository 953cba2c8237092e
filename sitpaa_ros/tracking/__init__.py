"""Ranges, scans and radar spots -> who is where."""
