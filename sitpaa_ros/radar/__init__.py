"""Radar points -> spots -> posture and falls."""
