"""Ranges to the knees -> the person's position and leg state."""
